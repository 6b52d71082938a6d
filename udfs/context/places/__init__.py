"""Places in running text, with GeoNames ids and coordinates chosen by context."""

from udfs.context.places import addresses, english_names
from udfs.context.places.chinese import chinese_spans
from udfs.context.places.confidence import confidences
from udfs.context.places.english import english_spans
from udfs.context.places.english_context import (
    named_in,
    with_abbreviated_regions,
    without_organisations,
    without_people,
)
from udfs.context.places.gazetteer import place_with_id
from udfs.context.places.model import Place, PlaceMention
from udfs.context.places.resolution import Named, resolve, within
from udfs.context.places.scoring import MIN_PROBABILITY, Weights, best_spans, shipped_weights
from udfs.context.places.spelling import HAN, simplified
from udfs.context.prose import Prose, prose_of

__all__ = ["Place", "PlaceMention", "find_places", "look_up", "place_with_id", "places_in"]


def find_places(text: str, language: str | None) -> list[PlaceMention]:
    """Find the places in English or Chinese text, in order and without overlaps."""
    language = (language or "")[:3].rstrip("-_").lower()
    return places_in(prose_of(text), language) if language in ("en", "zh") else []


def places_in(prose: Prose, language: str, weights: Weights | None = None) -> list[PlaceMention]:
    """Candidates, the model's choice among them, the rules, and last which namesake is meant."""
    weights = shipped_weights(language) if weights is None else weights
    least = MIN_PROBABILITY[language]
    if language == "en":
        text = prose.text
        spans = best_spans(english_spans(prose), weights, least)
        spans = list(with_abbreviated_regions(text, without_organisations(text, spans)))
        spans = without_people(text, spans)
        names = list(named_in(text, spans))
    else:
        text = prose.simplified
        spans = list(
            addresses.split_at_counties(text, best_spans(chinese_spans(prose), weights, least))
        )
        words = (text[start:end] for start, end, _ in spans)
        names = [Named(name, addresses.address_place(name)) for name in words]
    places = resolve(names)
    beliefs = confidences(prose, spans, names, places)
    return [
        _mention(prose.text, start, end, place, belief)
        for (start, end, _), place, belief in zip(spans, places, beliefs, strict=True)
        if belief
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


def _mention(
    text: str, start: int, end: int, place: Place | None, confidence: float
) -> PlaceMention:
    if place is None:
        return PlaceMention(start, end, text[start:end], confidence=confidence)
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
        confidence,
    )
