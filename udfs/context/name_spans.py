"""What the tagger finds: a span of the text, and the kind of name that it is."""

from typing import NamedTuple

# Other names are those of products, works, events and peoples. They are not reported.
PERSON, ORGANISATION, PLACE, OTHER = range(4)
KINDS = ("person", "organisation", "place", "other")
MAX_CHANCE = 0.99
# In characters. A page's run of noise is no name, and a cache must not keep it alive.
MAX_NAME_LENGTH = 200


class Span(NamedTuple):
    start: int
    end: int
    kind: int
    chance: float  # that both ends and the kind are right
