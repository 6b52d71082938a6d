"""Choose the spans that are places, with a logistic model over each span's features."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat
from math import exp
from typing import NamedTuple

from udfs.context.places.gazetteer import table

# F1 peaks near half its own value, so a span need not be more likely than not.
MIN_PROBABILITY = 0.35


class Span(NamedTuple):
    start: int
    end: int
    features: list[str]
    # A well-known name stays whatever its score, unless a likelier span overlaps it.
    is_sure: bool = False


@cache
def shipped_weights(language: str) -> dict[str, float]:
    return {feature: float(weight) for feature, weight in table(f"weights-{language}").items()}


def best_spans(spans: Iterable[Span], weights: Mapping[str, float]) -> list[tuple[int, int]]:
    """The likely spans, in order. Of two that overlap, the likelier stays."""
    likely = []
    for start, end, features, is_sure in spans:
        score = sum(map(weights.get, features, repeat(0.0)))
        if is_sure or 1 / (1 + exp(-score)) >= MIN_PROBABILITY:
            likely.append((-score, start, end))
    taken: set[int] = set()
    chosen = []
    for _, start, end in sorted(likely):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen.append((start, end))
    return sorted(chosen)
