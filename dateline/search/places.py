"""Places as a search names them, and as the pages label them."""

from dataclasses import dataclass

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
        return (PlaceFilter(text, int(text)),)
    found = tuple(PlaceFilter(p.name, p.geonames_id, _area(p)) for p in look_up(text))
    if not found:
        raise ValueError(text)
    return found


def place_name(geonames_id: int | None, language: str, otherwise: str = "") -> str:
    place = place_with_id(geonames_id) if geonames_id else None
    if place is None:
        return otherwise or str(geonames_id)
    return (language == "zh" and place.chinese_name) or place.name


def _area(place: Place) -> str | None:
    if place.kind in ("country", "admin1"):
        return area_term(place.country, place.admin1)
    return area_term(place.country, place.name) if place.geonames_id is None else None
