"""Places in running text, with GeoNames ids and coordinates chosen by context."""

from udfs.context.places import addresses, english
from udfs.context.places.english_context import named_in
from udfs.context.places.gazetteer import place_with_id
from udfs.context.places.model import Place, PlaceMention
from udfs.context.places.recognition import recognise
from udfs.context.places.resolution import Named, resolve, within
from udfs.context.places.scoring import shipped_weights
from udfs.context.places.spelling import HAN, simplified

__all__ = ["Place", "PlaceMention", "find_places", "look_up", "place_with_id"]


def find_places(text: str, language: str | None) -> list[PlaceMention]:
    """Find the places in English or Chinese text, in order and without overlaps."""
    language = (language or "")[:3].rstrip("-_").lower()
    if language == "en":
        spans = recognise(text, language, shipped_weights(language))
        names = list(named_in(text, spans))
    elif language == "zh":
        text_as_filed = simplified(text)
        spans = recognise(text_as_filed, language, shipped_weights(language))
        words = (text_as_filed[start:end] for start, end in spans)
        names = [Named(name, addresses.address_place(name)) for name in words]
    else:
        return []
    return [
        _mention(text, start, end, place)
        for (start, end), place in zip(spans, resolve(names), strict=True)
    ]


def look_up(name: str) -> list[Place]:
    """The places of a name in either language, best first. "Paris, Texas" narrows them."""
    if HAN.search(name):
        plain = simplified(name.strip()[:40])
        found = () if addresses.address_parts(plain)[1] else addresses.address_place(plain)
    else:
        town, *regions = name[:200].split(",")
        found = english.places_named(town)
        for region in regions:
            found = within(found, english.places_named(region))
    return [candidate.place for candidate in found]


def _mention(text: str, start: int, end: int, place: Place | None) -> PlaceMention:
    if place is None:
        return PlaceMention(start, end, text[start:end])
    return PlaceMention(
        start,
        end,
        text[start:end],
        place.name,
        place.geonames_id,
        place.country,
        place.admin1,
        place.latitude,
        place.longitude,
    )
