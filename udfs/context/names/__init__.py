"""The people and organisations that a text names."""

from collections.abc import Sequence

from udfs.context.names.model import NameMention
from udfs.context.places import PlaceMention
from udfs.context.senses.mentions import Sense
from udfs.context.words.chinese import COMPANY_ENDINGS

__all__ = ["NameMention", "names_among"]


def names_among(senses: Sequence[Sense], places: Sequence[PlaceMention]) -> list[NameMention]:
    """The names that are no places. Only their shape tells a person's from an organisation's."""
    taken = {at for place in places for at in range(place.start, place.end)}
    names = [sense for sense in senses if sense.is_name and sense.start not in taken]
    people = {s.lemma.rpartition(" ")[2]: s.lemma for s in names if _looks_personal(s.lemma)}
    return [
        NameMention(s.start, s.end, s.word, "person", people.get(s.lemma, s.lemma), 0.5)
        if s.lemma in people or _looks_personal(s.lemma)
        else NameMention(s.start, s.end, s.word, "organisation", s.lemma, 0.5)
        for s in names
    ]


def _looks_personal(name: str) -> bool:
    if name.isascii():
        return name.istitle() and name.count(" ") == 1
    return len(name) <= 3 and not name.endswith(COMPANY_ENDINGS)
