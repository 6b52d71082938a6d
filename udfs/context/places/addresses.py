"""Chinese names and addresses, which run from the largest place to the smallest."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from udfs.context.places.gazetteer import Candidate, candidates, table
from udfs.context.places.model import Found
from udfs.context.places.resolution import Named, within
from udfs.context.words.frequencies import zipf

_DIVISION_ENDS = "省州市县区镇郡府邦"
DIVISION = re.compile(f"(?<=..)(?:特别行政区|自治[区州县]|地区|市区|[{_DIVISION_ENDS}])$")
_STREET = re.compile("[东南西北中大]?[路街道]")
# Below this prominence, the 三元 of 三元桥 is a coincidence and not the town.
_LENDS_ITS_NAME = 6.5
_CHINESE_SPEAKING = ("CN", "TW", "HK", "MO")
# Many countries have a region of such a name.
_DIRECTION = re.compile("(?:[东南西北]{1,2}[部方]?|中[部央]|首都)(?:地?区)?")
_SMALL_TOWN, _VILLAGE = 5.0, 4.2
_MAX_LENGTH = 40
_EVERYDAY, _WELL_KNOWN, _FAMOUS = 4.0, 5.5, 7.0


@cache
def openings() -> frozenset[str]:
    """The first two characters of the gazetteer's names."""
    return frozenset(name[:2] for name, _ in table("names-zh").items())


@lru_cache(maxsize=16384)
def places_named(name: str) -> tuple[Candidate, ...]:
    """The places that a name may mean, with or without a word such as 省 or 市."""
    if found := _listed(name):
        return found
    found = _listed(DIVISION.sub("", name))
    return tuple(entry for entry in found if entry.place.kind != "country" or "地区" in name)


def _listed(name: str) -> tuple[Candidate, ...]:
    """The places of a name, unless it is an everyday word: 文化 and 大桥 are small towns too."""
    found, letters = candidates("zh", name), table("words-zh").get(name)
    if found and _DIRECTION.fullmatch(name):
        return ()
    if found and "P" not in letters and ("c" in letters or zipf(name) > _EVERYDAY):
        # The dictionary has 旧金山 as a name, though it does not say of what.
        least = _WELL_KNOWN if letters == "O" else _FAMOUS
        return tuple(at for at in found if at.prominence >= least)
    return found


def _is_a_place(name: str) -> bool:
    may_be = name in table("names-zh") or name[-1] in _DIVISION_ENDS
    return may_be and bool(places_named(name))


def address_parts(name: str) -> tuple[list[tuple[Candidate, ...]], str]:
    """Split 四川省成都市春熙路 into the known places that it starts with, and the rest."""
    parts: list[tuple[Candidate, ...]] = []
    start = 0
    while True:
        ends = range(len(name), start + 1, -1) if name[start : start + 2] in openings() else ()
        end = next((end for end in ends if _is_a_place(name[start:end])), None)
        if end is None:
            # 南京路 is a street that is named after Nanjing, in some other city.
            return parts[:-1] if _STREET.match(name, start) else parts, name[start:]
        parts.append(places_named(name[start:end]))
        start = end


@lru_cache(maxsize=16384)
def address_place(name: str) -> tuple[Candidate, ...]:
    """An address stands for the smallest known place in it."""
    parts, rest = address_parts(name)
    if not parts or (len(name) == 3 and rest and parts[0][0].prominence < _LENDS_ITS_NAME):
        return ()
    first, *others = parts
    if (rest or others) and first[0].prominence < _LENDS_ITS_NAME:
        # 康宁医院 is not in Corning: a small town abroad does not lend its name.
        first = tuple(at for at in first if at.place.country in _CHINESE_SPEAKING)
    for part in others:
        first = _inside(part, first) or first
    return first


def named(name: str) -> Named:
    """A short name such as 东门 is a small town abroad only if the text has its region."""
    found = address_place(name)
    is_abroad = all(at.place.country not in _CHINESE_SPEAKING for at in found)
    least = _SMALL_TOWN if len(name) < 3 else _VILLAGE if name in table("names-zh") else 0
    return Named(name, found, needs_region_below=least * is_abroad)


def _inside(inner: tuple[Candidate, ...], outer: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    """The gazetteer has no level between a province and a town, so sharing a province will do."""
    if any(at.place.kind == "country" and at.place.country == "CN" for at in outer[:1]):
        # GeoNames files Hong Kong, Macao and Taiwan apart, but 中国香港 means Hong Kong.
        return tuple(at for at in inner if at.place.country in _CHINESE_SPEAKING)
    areas = {(at.place.country, at.place.admin1) for at in outer[:1] if at.place.kind != "country"}
    return within(inner, outer) or tuple(
        at for at in inner if (at.place.country, at.place.admin1) in areas
    )


def joined(text: str, spans: Iterable[Found]) -> list[Found]:
    """Make one address of 加拿大 and 温哥华 side by side, but not of 中国 and 美国."""
    addresses: list[Found] = []
    for span in spans:
        if addresses and (last := addresses[-1]).end == span.start:
            outer, inner = (address_place(text[start:end]) for start, end, _ in (last, span))
            is_short = span.end - last.start <= _MAX_LENGTH
            if is_short and outer and (not inner or _inside(inner, outer)):
                addresses[-1] = Found(last.start, span.end, min(last.confidence, span.confidence))
                continue
        addresses.append(span)
    return addresses


def split_at_counties(text: str, spans: Iterable[Found]) -> Iterator[Found]:
    """Part 四川省 from 汶川县: the county has no GeoNames id, and the province's would be lost."""
    for start, end, confidence in spans:
        found = address_place(text[start:end])
        if found and found[0].place.geonames_id is None and found[0].place.chinese_name:
            county = text.find(found[0].place.chinese_name[:2], start + 2, end)
            if county > 0:
                yield Found(start, county, confidence)
                start = county
        yield Found(start, end, confidence)
