"""What an English name of a place can mean, by itself and by the words beside it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from udfs.context.places.gazetteer import Candidate, candidates, table
from udfs.context.places.model import Found
from udfs.context.places.resolution import Named, within
from udfs.context.places.spelling import english_key

_COMPASS = frozenset(
    str.split(
        "north south east west northern southern eastern western central northeast northwest "
        "southeast southwest northeastern northwestern southeastern southwestern upper lower "
        "greater downtown"
    )
)
_DIVISIONS = frozenset(
    ["province", "state", "region", "district", "prefecture", "oblast", "county", "city"]
)
_ABBREVIATION_AFTER = re.compile(r" ?, ([A-Z]\.[A-Z][a-z]?\.|[A-Z]{2,3}\b|[A-Z][a-z]{1,4}(?=\.))")
_PART = "(?:town|city|village|suburb|neighbou?rhood|district|county|area|region|camp)"
_QUALIFIES = re.compile(
    rf"\.? ?, ?|,? (?:(?:is )?(?:an? )?(?:[a-z]+ )?{_PART} (?:in|of)|(?:located |situated )?in) "
    rf"(?:the )?(?:(?:{'|'.join(sorted(_COMPASS))}) )?"
)
_DIVISION_AFTER = re.compile(r" (?:[Ss]tate|[Gg]overnor|province|county|region|prefecture)\b")
_SAINTS = re.compile(r"(?:St\.?|Saint) \w+['’]s\b")
# Lake Chad is not Chad.
_BEFORE_A_NAMESAKE = re.compile(r"\b(?:lake|river|mount|port|cape|fort|new|little|old|of|de)$")
_DIVISION_BEFORE = ("state of ", "states of ", "province of ", "provinces of ")
_LISTS = (", ", " and ", ", and ", " or ")
_HEAVENLY_BODIES = frozenset(
    str.split("Sun Moon Earth Mercury Venus Mars Jupiter Saturn Uranus Neptune Pluto Ceres Titan")
)
_MAX_LENGTH = 60
# In units of prominence.
_WORLD_CITY, _SMALL_TOWN, _OBSCURE = 6.7, 5.5, 4.5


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
    if first == "the" or (first in _DIVISIONS and rest.startswith("of ")):
        return candidates("en", rest.removeprefix("of "))
    if last in _DIVISIONS and head not in _COMPASS:
        found = candidates("en", head)
        divisions = tuple(entry for entry in found if entry.place.kind.startswith("admin"))
        return found if last == "city" else divisions or found
    if first not in _COMPASS or len(key) > _MAX_LENGTH:
        return ()
    # "West Midlands" may be a name in itself, and is not in the Midlands of Zimbabwe.
    least = _SMALL_TOWN if name[0].islower() or not first.endswith(("th", "st")) else _WORLD_CITY
    return tuple(entry for entry in places_named(rest) if entry.prominence >= least)


def joined(text: str, spans: Sequence[Found]) -> list[Found]:
    """Make one place of Trinidad and Tobago, and of any other two that are listed as one."""
    places: list[Found] = []
    for span in spans:
        if places and text[places[-1].end : span.start] in (" and ", " of "):
            start, _, confidence = places[-1]
            if candidates("en", english_key(text[start : span.end])):
                places[-1] = Found(start, span.end, max(confidence, span.confidence))
                continue
        places.append(span)
    return places


def trimmed(text: str, span: Found) -> Found:
    """The tagger may take a firm's branch, "Acme Canada", for a place. Only its country is one."""
    name = text[span.start : span.end]
    before, _, last = name.rpartition(" ")
    if not before or places_named(name) or _BEFORE_A_NAMESAKE.search(before.lower()):
        return span
    is_a_country = any(at.place.kind == "country" for at in places_named(last)[:1])
    return span._replace(start=span.end - len(last)) if is_a_country else span


def with_abbreviated_regions(text: str, spans: Sequence[Found]) -> Iterator[Found]:
    """Add the "Ill" of "Springfield, Ill.", which alone would not pass for a place."""
    for index, (start, end, confidence) in enumerate(spans):
        yield spans[index]
        region = _ABBREVIATION_AFTER.match(text, end)
        if not region or (index + 1 < len(spans) and spans[index + 1].start < region.end()):
            continue
        towns, regions = places_named(text[start:end]), places_named(region[1])
        is_a_state = any(at.place.kind == "admin1" for at in regions)
        if within(towns, regions) or (is_a_state and not _is_large(towns)):
            yield Found(*region.span(1), confidence)


def on_earth(text: str, spans: Sequence[Found]) -> list[Found]:
    """Jupiter is the planet, and no place, unless the text has "Jupiter, Florida" somewhere."""
    names = [text[start:end] for start, end, _ in spans]
    planets = set(_HEAVENLY_BODIES.intersection(names))
    for at in range(len(spans) - 1) if planets else ():
        is_qualified = _QUALIFIES.fullmatch(text, spans[at].end, spans[at + 1].start)
        if is_qualified and within(places_named(names[at]), places_named(names[at + 1])):
            planets.discard(names[at])
    return [span for span, name in zip(spans, names, strict=True) if name not in planets]


def _is_large(found: tuple[Candidate, ...]) -> bool:
    return bool(found) and found[0].prominence >= _WORLD_CITY


def named_in(text: str, spans: Sequence[Found]) -> Iterator[Named]:
    for index, (start, end, _) in enumerate(spans):
        name, found = text[start:end], places_named(text[start:end])
        if _DIVISION_AFTER.match(text, end) or text.endswith(_DIVISION_BEFORE, 0, start):
            # Its own name, so that "Washington state" does not settle "Washington".
            divisions = tuple(at for at in found if at.place.kind in ("admin1", "admin2"))
            name, found = f"{name} state", divisions or found
        gap = text[spans[index - 1].end : start] if index else ""
        qualifies = _QUALIFIES.fullmatch(gap) is not None
        # Hospitals and schools are called "St George's" far more often than small towns are.
        least = _SMALL_TOWN if _SAINTS.match(text, start) else _needs_region_below(name)
        yield Named(name, found, qualifies, gap in _LISTS, least)


@lru_cache(maxsize=16384)
def _needs_region_below(name: str) -> float:
    """A name that is everyday words, or better known as a sea or river, is seldom a small town."""
    key = name.lower()
    directions = _COMPASS | {"centre"}
    if all("3" in word_class(word) or word in directions for word in key.split()):
        return _WORLD_CITY if key.rpartition(" ")[2] in directions else _SMALL_TOWN
    if "N" in (letters := word_class(key)):
        return _SMALL_TOWN
    return _OBSCURE if "1" in letters or "2" in letters else 0.0
