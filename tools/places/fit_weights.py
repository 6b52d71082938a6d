"""Fit the place recognisers: python -m tools.places.fit_weights EVAL_DIR

They learn from the Universal NER sets, and English also from the names tagged in SemCor.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction.text import CountVectorizer

from tools.places.files import write_table
from udfs.context.places.chinese import chinese_spans
from udfs.context.places.english import english_spans
from udfs.context.places.scoring import Rivals, Span, named
from udfs.context.prose import Prose, prose_of

_INVERSE_PENALTY = {"en": 0.5, "zh": 0.3}
# SemCor is far larger than the Universal NER set, and older and looser in what it calls a place.
_SEMCOR_WEIGHT = 0.4
_MIN_WEIGHT = 0.01
_STEPS = 60


class Example(NamedTuple):
    spans: list[Span]
    places: set[tuple[int, int]]
    weight: float = 1.0


def read_set(folder: Path) -> list[dict[str, Any]]:
    with (folder / "gold.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def example(row: dict[str, Any], language: str) -> Example:
    spans = (english_spans if language == "en" else chinese_spans)(prose_of(row["text"]))
    return Example(list(spans), {(span["start"], span["end"]) for span in row["spans"]})


def semcor_examples(eval_dir: Path) -> list[Example]:
    documents = defaultdict(list)
    with gzip.open(eval_dir / "wsd-train" / "gold.jsonl.gz", "rt", encoding="utf-8") as lines:
        for line in lines:
            sentence = json.loads(line)
            documents[sentence["doc"]] += [*sentence["tokens"], {"text": "\n"}]
    return [example for tokens in documents.values() if (example := _semcor_example(tokens))]


def _semcor_example(tokens: list[dict[str, Any]]) -> Example | None:
    text, places, unsure, nouns = "", set(), set(), 0
    for token in tokens:
        word, sense = token["text"], token.get("senses", [""])[0]
        text += " " if word[0].isalnum() and text[-1:] not in "\n(" else ""
        span = len(text), len(text) + len(word)
        text += word
        nouns += "%1:" in sense
        if word[0].isupper() and re.search("^location%|%1:1[57]:", sense):
            places.add(span)
        elif (
            word[0].isupper()
            and (not sense or sense.startswith("group%"))
            and token["pos"] == "NOUN"
        ):
            unsure.add(span)  # Untagged, or a country that acts, which we count as a place.
    if nouns < 100:  # Half of SemCor has only its verbs tagged.
        return None
    spans = [
        span._replace(aspects=[*span.aspects, (named, "semcor")])
        for span in english_spans(Prose(text))
        if span[:2] not in unsure or "size=0" in span.features
    ]
    return Example(spans, places, _SEMCOR_WEIGHT)


def fit(examples: Iterable[Example], language: str) -> dict[str, float]:
    """The weights under which the labelled places are likeliest among all readings."""
    examples = list(examples)
    vectorizer = CountVectorizer(analyzer=list, min_df=2, dtype=float)
    matrix = vectorizer.fit_transform(span.features for known in examples for span in known.spans)
    labels = np.array([span[:2] in known.places for known in examples for span in known.spans])
    # Texts of one weight are laid end to end, as no span of one overlaps another's.
    groups: dict[float, list[tuple[int, tuple[int, int]]]] = defaultdict(list)
    numbers = count()
    for at, known in enumerate(examples):
        offset = at << 24
        groups[known.weight] += [
            (next(numbers), (offset + span.start, offset + span.end)) for span in known.spans
        ]
    parts = [
        (weight, np.array([row for row, _ in rows]), Rivals([span for _, span in rows]))
        for weight, rows in groups.items()
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, errors = matrix @ weights, np.zeros(len(labels))
        pull = weights / _INVERSE_PENALTY[language]
        total = weights @ pull / 2
        for weight, rows, rivals in parts:
            chances, log_total = rivals.weigh(scores[rows].tolist())
            total += weight * (log_total - scores[rows] @ labels[rows])
            errors[rows] = weight * (np.array(chances) - labels[rows])
        return total, matrix.T @ errors + pull

    start = np.zeros(matrix.shape[1])
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    return {
        feature: round(float(weight), 2)
        for feature, weight in zip(vectorizer.get_feature_names_out(), fitted, strict=True)
        if abs(weight) >= _MIN_WEIGHT and feature != "semcor" and feature.isprintable()
    }


def main(eval_dir: Path) -> None:
    for language in ("en", "zh"):
        examples = [example(row, language) for row in read_set(eval_dir / f"places-{language}")]
        examples += semcor_examples(eval_dir) if language == "en" else []
        write_table(f"weights-{language}", sorted(fit(examples, language).items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
