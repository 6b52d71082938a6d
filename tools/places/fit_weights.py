"""Fit the place recognisers: python -m tools.places.fit_weights EVAL_DIR

They learn from the Universal NER sets, and English also from the names tagged in SemCor.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from tools.places.files import write_table
from udfs.context.places.chinese import chinese_spans
from udfs.context.places.english import english_spans
from udfs.context.places.scoring import Span
from udfs.context.places.spelling import simplified

_INVERSE_PENALTY = {"en": 0.5, "zh": 0.3}
# SemCor is far larger than the Universal NER set, and older and looser in what it calls a place.
_SEMCOR_WEIGHT = 0.4
_MIN_WEIGHT = 0.01


class Example(NamedTuple):
    spans: list[Span]
    places: set[tuple[int, int]]
    weight: float = 1.0


def read_set(folder: Path) -> list[dict[str, Any]]:
    with (folder / "gold.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def example(row: dict[str, Any], language: str) -> Example:
    text = row["text"]
    spans = english_spans(text) if language == "en" else chinese_spans(simplified(text))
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
        span._replace(features=[*span.features, "semcor"])
        for span in english_spans(text)
        if span[:2] not in unsure or "size=0" in span.features
    ]
    return Example(spans, places, _SEMCOR_WEIGHT)


def fit(examples: Iterable[Example], language: str) -> dict[str, float]:
    rows = [
        (span.features, span[:2] in example.places, example.weight)
        for example in examples
        for span in example.spans
    ]
    features, labels, weights = zip(*rows, strict=True)
    vectorizer = CountVectorizer(analyzer=list, min_df=2)
    model = LogisticRegression(
        C=_INVERSE_PENALTY[language], solver="liblinear", fit_intercept=False
    )
    model.fit(vectorizer.fit_transform(features), labels, sample_weight=weights)
    return {
        feature: round(float(weight), 2)
        for feature, weight in zip(vectorizer.get_feature_names_out(), model.coef_[0], strict=True)
        if abs(weight) >= _MIN_WEIGHT and feature != "semcor" and feature.isprintable()
    }


def main(eval_dir: Path) -> None:
    for language in ("en", "zh"):
        examples = [example(row, language) for row in read_set(eval_dir / f"places-{language}")]
        examples += semcor_examples(eval_dir) if language == "en" else []
        write_table(f"weights-{language}", sorted(fit(examples, language).items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
