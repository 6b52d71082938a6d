"""What is reported of a person or an organisation."""

from typing import NamedTuple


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
