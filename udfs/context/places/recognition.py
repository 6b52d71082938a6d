"""From text to the offsets of its places: candidates, the model's choice, then the rules."""

from collections.abc import Mapping

from udfs.context.places.addresses import split_at_counties
from udfs.context.places.chinese import chinese_spans
from udfs.context.places.english import english_spans
from udfs.context.places.english_context import with_abbreviated_regions, without_people
from udfs.context.places.scoring import best_spans


def recognise(text: str, language: str, weights: Mapping[str, float]) -> list[tuple[int, int]]:
    """Chinese text must be in simplified characters."""
    if language == "zh":
        return list(split_at_counties(text, best_spans(chinese_spans(text), weights)))
    spans = best_spans(english_spans(text), weights)
    return without_people(text, list(with_abbreviated_regions(text, spans)))
