"""Choose the spans that are places, with a linear model over each span's features."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import repeat
from math import exp, log, log1p
from typing import Any, NamedTuple

from udfs.context.places.gazetteer import table

# F1 peaks near half its own value, so a span need not be more likely than not.
MIN_PROBABILITY = {"en": 0.28, "zh": 0.35}
_HOPELESS = -6.0
_CACHED_ASPECTS = 150_000  # about 25 MB

# A function that gives some of a span's features, and its arguments. Most recur from text to text.
Aspect = tuple[Callable[..., Iterable[str]], *tuple[Any, ...]]


class Span(NamedTuple):
    start: int
    end: int
    aspects: list[Aspect]
    # Log odds that the training data does not show: see `chinese._is_sure`.
    bonus: float = 0.0

    @property
    def features(self) -> list[str]:
        return [feature for describe, *given in self.aspects for feature in describe(*given)]


class Weights(dict[Aspect, float]):
    """The sum of the weights of each aspect's features."""

    def __init__(self, of_features: Mapping[str, float]) -> None:
        self._weight = of_features.get

    def __missing__(self, aspect: Aspect) -> float:
        if len(self) >= _CACHED_ASPECTS:
            self.clear()
        self[aspect] = total = sum(map(self._weight, aspect[0](*aspect[1:]), repeat(0.0)))
        return total


def named(*features: str) -> Iterable[str]:
    """The function of an aspect that lists its features outright."""
    return features


class Found(NamedTuple):
    start: int
    end: int
    score: float  # log odds


def probability(score: float) -> float:
    return 1 / (1 + exp(-score))


@cache
def shipped_weights(language: str) -> Weights:
    return Weights({name: float(weight) for name, weight in table(f"weights-{language}").items()})


def best_spans(spans: Iterable[Span], weights: Weights, least: float) -> list[Found]:
    """The likely spans, in order. Of two that overlap, the likelier stays."""
    scored = [
        (span, score)
        for span in spans
        if (score := sum(map(weights.__getitem__, span.aspects))) > _HOPELESS
    ]
    chances, _ = Rivals([span[:2] for span, _ in scored]).weigh([score for _, score in scored])
    taken: set[int] = set()
    chosen = []
    for chance, ((start, end, _, bonus), _) in sorted(zip(chances, scored, strict=True))[::-1]:
        score = log(max(chance, 1e-6) / max(1 - chance, 1e-6))
        if probability(score + bonus) >= least and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen.append(Found(start, end, score))
    return sorted(chosen)


class Rivals:
    """Spans of which any that do not overlap can be places together: a semi-Markov model."""

    def __init__(self, spans: Sequence[tuple[int, int]]) -> None:
        self._passes = [_in_order(spans), _in_order([(-end, -start) for start, end in spans])]

    def weigh(self, scores: Sequence[float]) -> tuple[list[float], float]:
        """Each span's chance over all readings, and the log of the readings' total weight."""
        logs = list(scores)
        for steps in self._passes:
            totals = [0.0]
            for at, clear in steps:
                logs[at] += totals[clear]
                without, with_it = totals[-1], totals[clear] + scores[at]
                totals.append(max(without, with_it) + log1p(exp(-abs(without - with_it))))
        return [exp(weight - totals[-1]) for weight in logs], totals[-1]


def _in_order(spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The spans' numbers by their ends, each with how many spans end before it starts."""
    order = sorted(range(len(spans)), key=lambda at: spans[at][1])
    ends = [spans[at][1] for at in order]
    return [(at, bisect_right(ends, spans[at][0])) for at in order]
