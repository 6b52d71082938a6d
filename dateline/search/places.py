"""Places as a search names them, and as the pages label them."""

from dataclasses import dataclass
from functools import lru_cache

from dateline.search.languages import country_name
from udfs.context.places import Place, look_up, place_with_id
from udfs.index.document import area_term

_MAX_ID_DIGITS = 12


@dataclass(frozen=True)
class PlaceFilter:
    label: str  # for a place that has no id
    geonames_id: int | None
    area: str | None = None  # the index term of the places that lie in it


def places_meant(text: str) -> tuple[PlaceFilter, ...]:
    """The places of a name, the most prominent first, or the one place that has an id."""
    if text.isdecimal() and len(text) <= _MAX_ID_DIGITS:
        return (place_filter(int(text)),)
    found = tuple(PlaceFilter(p.name, p.geonames_id, _area(p)) for p in look_up(text))
    if not found:
        raise ValueError(text)
    return found


@lru_cache(maxsize=1 << 12)
def place_filter(geonames_id: int) -> PlaceFilter:
    place = place_with_id(geonames_id)
    return PlaceFilter(str(geonames_id), geonames_id, _area(place) if place else None)


@lru_cache(maxsize=1 << 12)
def place_label(geonames_id: int, language: str) -> str:
    """Its name, and where it lies if the name alone would be taken for another place."""
    name, place = place_name(geonames_id, language), place_with_id(geonames_id)
    if place is None or [found.geonames_id for found in look_up(name)[:1]] in ([], [geonames_id]):
        return name
    is_in_province = place.admin1 and place.kind != "admin1" and language == "en"
    around = place.admin1 if is_in_province else country_name(place.country or "", language)
    return f"{name} ({around})" if around and place.kind != "country" else name


def place_name(geonames_id: int | None, language: str, otherwise: str = "") -> str:
    place = place_with_id(geonames_id) if geonames_id else None
    if place is None:
        return otherwise or str(geonames_id)
    return (language == "zh" and place.chinese_name) or place.name


def _area(place: Place) -> str | None:
    if place.kind in ("country", "admin1"):
        return area_term(place.country, place.admin1)
    return area_term(place.country, place.name) if place.geonames_id is None else None
