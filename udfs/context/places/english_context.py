"""What the words around an English name say of it, once the model has picked it out."""

import re
from collections.abc import Iterator

from udfs.context.places.english_names import REGION_AFTER, places_named, word_class
from udfs.context.places.gazetteer import Candidate
from udfs.context.places.resolution import Named, within
from udfs.context.places.scoring import Found
from udfs.context.places.vocabulary import COMPASS

_QUALIFIES = re.compile(r"\.? ?, ?| in |,? (?:is )?an? (?:\w+ )?(?:town|city|village) in ")
_ORGANISATION = re.compile(r"(?:(?:Bank|Council|Authority|Association|University) of|\bAir) $")
_DIVISION_AFTER = re.compile(r" (?:state|province|county|region|prefecture)\b")
_PLACE_BEFORE = re.compile(
    r"\b(?:in|near|outside|across|into|throughout|downtown|(?:city|town|village) of"
    r"|visit\w*|toward|towards|(?:north|south|east|west)\w*|central) $",
    re.IGNORECASE,
)
# These stand before people too, so they count only for a place of some size.
_PLACE_OR_PERSON_BEFORE = (" from ", " to ", " at ", " of ", " around ", " through ", " between ")
_PLACE_AFTER = re.compile(
    r"-based|-area| \(| -| —|(?:['’]s)? (?:police|city|area|residents?|mayor|airport"
    r"|suburbs?|streets?|schools?|hospital|hotel|office|population|man|woman|native)\b"
)
_DIRECTIONS = COMPASS | {"centre"}
# Above this prominence a name, such as Paris or Sydney, is a place before it is a person.
_WORLD_CITY = 6.7
# Below this one, a town is less well known than whatever shares its name, such as Obama in Japan.
_TOWN = 5.3
_SMALL_TOWN = 5.5


def with_abbreviated_regions(text: str, spans: list[Found]) -> Iterator[Found]:
    """Add the "Ill" of "Springfield, Ill.", which alone would not pass for a place."""
    for index, (start, end, score) in enumerate(spans):
        yield spans[index]
        region = REGION_AFTER.match(text, end)
        if not region or (index + 1 < len(spans) and spans[index + 1][0] < region.end()):
            continue
        is_short = region[1].isupper() or text.startswith(".", region.end())
        if is_short and within(places_named(text[start:end]), places_named(region[1])):
            yield Found(*region.span(1), score)


def without_organisations(text: str, spans: list[Found]) -> list[Found]:
    """Drop the end of a name such as Bank of Scotland or Air France."""
    return [s for s in spans if not _ORGANISATION.search(text, max(0, s.start - 16), s.start)]


def without_people(text: str, spans: list[Found]) -> list[Found]:
    """Keep a name such as Clinton or Charlotte only if the text once treats it as a place."""
    doubted = {name for start, end, _ in spans if _is_personal(name := text[start:end])}
    regions = {
        (found[0].place.country, found[0].place.admin1)
        for start, end, _ in spans
        if text[start:end] not in doubted and (found := places_named(text[start:end]))
    }
    believed = {
        name
        for name in doubted
        if any((at.place.country, at.place.admin1) in regions for at in places_named(name)[:1])
    }
    for index, (start, end, _) in enumerate(spans):
        name = text[start:end]
        if name not in doubted or name in believed:
            continue
        beside = [(spans[index - 1], spans[index - 1][1], start)] if index else []
        beside += [(other, end, other[0]) for other in spans[index + 1 : index + 2]]
        if (
            _PLACE_BEFORE.search(text, max(0, start - 16), start)
            or _PLACE_AFTER.match(text, end)
            or (text.endswith(_PLACE_OR_PERSON_BEFORE, 0, start) and not _is_small(name))
            or any(
                text[left:right].strip() in (",", "and", ", and")
                and (text[a:b] not in doubted or text[a:b] in believed)
                for (a, b, _), left, right in beside
            )
        ):
            believed.add(name)
    unbelieved = doubted - believed
    return [span for span in spans if text[span.start : span.end] not in unbelieved]


def _is_small(name: str) -> bool:
    return any(at.prominence < _TOWN for at in places_named(name)[:1])


def _is_personal(name: str) -> bool:
    classes = word_class(name.lower())
    is_obscure = " " not in name and _is_small(name) and not re.search("[PN]", classes)
    if not name.istitle() or not (is_obscure or re.search("[FSH]", classes)):
        return False
    return not any(
        at.place.kind == "country" or at.prominence >= _WORLD_CITY for at in places_named(name)[:1]
    )


def named_in(text: str, spans: list[Found]) -> Iterator[Named]:
    for index, (start, end, _) in enumerate(spans):
        name, found = text[start:end], places_named(text[start:end])
        if _DIVISION_AFTER.match(text, end) or text.endswith(
            ("state of ", "province of "), 0, start
        ):
            # Its own name, so that "Washington state" does not settle "Washington".
            name, found = f"{name} state", _divisions(found)
        qualifies = index > 0 and _QUALIFIES.fullmatch(text, spans[index - 1][1], start) is not None
        yield Named(name, found, qualifies, _needs_region_below(name))


def _needs_region_below(name: str) -> float:
    """A name that is everyday words, or better known as a sea or river, is seldom a small town."""
    key = name.lower()
    if all("3" in word_class(word) or word in _DIRECTIONS for word in key.split()):
        return _WORLD_CITY if key.rpartition(" ")[2] in _DIRECTIONS else _SMALL_TOWN
    return _SMALL_TOWN if "N" in word_class(key) else 0.0


def _divisions(found: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    return tuple(at for at in found if at.place.kind in ("admin1", "admin2")) or found
