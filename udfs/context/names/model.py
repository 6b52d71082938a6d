"""What the tagger finds, and what is reported of a person or an organisation."""

from typing import NamedTuple

# Other names are those of products, works, events and peoples. They are not reported.
PERSON, ORGANISATION, PLACE, OTHER = range(4)
KINDS = ("person", "organisation", "place", "other")
MAX_CHANCE = 0.99


class Span(NamedTuple):
    start: int
    end: int
    kind: int
    chance: float  # that both ends and the kind are right


class NameMention(NamedTuple):
    """A person or an organisation that a text names. `start` and `end` count code points.

    `name` is the fullest form that the text gives, in English where that is known.
    `confidence` is about how likely the span and its kind are to be right, from 0 to 1.
    """

    start: int
    end: int
    text: str
    kind: str  # "person" or "organisation"
    name: str
    confidence: float
