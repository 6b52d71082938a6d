"""What an English name can mean, whatever text it is in."""

import re
from functools import lru_cache

from udfs.context.places import vocabulary
from udfs.context.places.gazetteer import Candidate, candidates, table
from udfs.context.places.spelling import english_key

_CAPITAL = "A-ZÀ-ÖØ-ÞĀ-Ž"
# The look-behind comes second so that the engine can skip ahead to a capital.
WORD = (
    rf"[{_CAPITAL}](?<![\w@/].)(?:\.(?:[A-Z]\b\.?)+|(?<=[SMF])t\."
    r"|[^\W\d_]*(?:['’](?!s\b)[^\W\d_]+)?)"
)
REGION_AFTER = re.compile(rf" ?, ({WORD}(?: {WORD})?)")


@lru_cache(maxsize=16384)
def word_class(word: str) -> str:
    """Letters for what else a word is; tools/places/lexicon.py explains them."""
    return table("words-en").get(word)


@lru_cache(maxsize=16384)
def places_named(name: str) -> tuple[Candidate, ...]:
    """The places that a name may mean, through "northern Iraq" and "Hebei Province" too."""
    key = english_key(name)
    if len(key) == 2 and (found := candidates("en", f",{key}")):
        return candidates("en", key) + found
    if found := candidates("en", key):
        return found
    first, _, rest = key.partition(" ")
    head, _, last = key.rpartition(" ")
    if first == "the" or (first in vocabulary.DIVISIONS and rest.startswith("of ")):
        return candidates("en", rest.removeprefix("of "))
    if last in vocabulary.DIVISIONS and head not in vocabulary.COMPASS:
        found = candidates("en", head)
        divisions = tuple(entry for entry in found if entry.place.kind.startswith("admin"))
        return found if last == "city" else divisions or found
    found = candidates("en", rest) if first in vocabulary.COMPASS else ()
    return tuple(entry for entry in found if entry.prominence >= 5.5)
