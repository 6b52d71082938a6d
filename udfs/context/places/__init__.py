"""Which place a name means: GeoNames ids and coordinates, chosen by the text's other places."""

from collections.abc import Sequence

from udfs.context.places import addresses, chinese_edges, english_names
from udfs.context.places.gazetteer import place_with_id
from udfs.context.places.model import Found, Place, PlaceMention
from udfs.context.places.resolution import resolve, surroundings, within
from udfs.context.places.spelling import HAN, simplified
from udfs.context.prose import Prose

__all__ = ["Found", "Place", "PlaceMention", "look_up", "place_with_id", "places_at"]


def places_at(spans: Sequence[Found], prose: Prose, language: str) -> list[PlaceMention]:
    """`spans` are those that the tagger took for places, in order."""
    if language == "en":
        spans = [english_names.trimmed(prose.text, span) for span in spans]
        spans = english_names.joined(prose.text, spans)
        spans = list(english_names.with_abbreviated_regions(prose.text, spans))
        spans = english_names.on_earth(prose.text, spans)
        names = list(english_names.named_in(prose.text, spans))
    else:
        text = prose.simplified
        spans = addresses.joined(text, chinese_edges.mended(text, spans))
        spans = list(addresses.split_at_counties(text, spans))
        names = list(chinese_edges.named_in(text, spans))
    places = resolve(names)
    around = surroundings(names, places)
    return [
        _mention(prose.text, span, place, around.get(named.name))
        for span, named, place in zip(spans, names, places, strict=True)
    ]


def look_up(name: str) -> list[Place]:
    """The places of a name in either language, best first. "Paris, Texas" narrows them."""
    if HAN.search(name):
        plain = simplified(name.strip()[:40])
        found = () if addresses.address_parts(plain)[1] else addresses.address_place(plain)
    else:
        town, *regions = name[:200].split(",")
        found = english_names.places_named(town)
        for region in regions:
            found = within(found, english_names.places_named(region))
    return [candidate.place for candidate in found]


def _mention(text: str, span: Found, place: Place | None, around: Place | None) -> PlaceMention:
    start, end, confidence = span
    where = place or around
    if where is None:
        return PlaceMention(start, end, text[start:end], confidence=confidence)
    return PlaceMention(
        start,
        end,
        text[start:end],
        place.name if place else None,
        place.geonames_id if place else None,
        where.country,
        where.admin1,
        where.latitude,
        where.longitude,
        confidence,
    )
