"""Times and places beside dateparser: python -m benchmarks.accuracy.times_places EVAL_DIR

The place recognisers are fitted on places-en and places-zh, so those are scored in five folds by
document. Speed is CPU time on times-en, after the data has loaded: first with
empty caches of names, then with full ones. A worker on a crawl runs between the two.
"""

import json
import runpy
import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from dateparser.search import search_dates

from tools.places.fit_weights import example, fit, read_set, semcor_examples
from udfs.context.places import find_places, places_in
from udfs.context.places.scoring import Weights
from udfs.context.prose import prose_of
from udfs.context.times import find_times

Row = dict[str, Any]
FOLDS = 5
# dateparser is slow, so its speed is taken on a part of the set.
SPEED_DOCUMENTS = 40


def spans_of(mentions: list[Any]) -> list[Row]:
    return [{"start": found.start, "end": found.end, "value": found.value} for found in mentions]


def our_times(row: Row, language: str) -> list[Row]:
    published = datetime.fromisoformat(row["reference_time"])
    return spans_of(find_times(row["text"], language, published))


def times_and_places(row: Row) -> object:
    return our_times(row, "en"), find_places(row["text"], "en")


def dateparser_times(row: Row, language: str) -> list[Row]:
    """dateparser gives only instants, so each is cut to the precision of the right answer."""
    settings = {"RELATIVE_BASE": datetime.fromisoformat(row["reference_time"])}
    spans, position = [], 0
    for words, moment in search_dates(row["text"], languages=[language], settings=settings) or []:
        start = row["text"].find(words, position)
        if start >= 0:
            position = start + len(words)
            right = (
                gold for gold in row["spans"] if gold["start"] < position and start < gold["end"]
            )
            length = len(next(right, {}).get("value", "YYYY-MM-DD"))
            spans.append({"start": start, "end": position, "value": moment.isoformat()[:length]})
    return spans


def cross_validated(eval_dir: Path, rows: list[Row], language: str) -> dict[str, list[Row]]:
    examples = [example(row, language) for row in rows]
    extra = semcor_examples(eval_dir) if language == "en" else []
    answers = {}
    for fold in range(FOLDS):
        others = [known for index, known in enumerate(examples) if index % FOLDS != fold]
        weights = Weights(fit(others + extra, language))
        for row in rows[fold::FOLDS]:
            answers[row["id"]] = spans_of(places_in(prose_of(row["text"]), language, weights))
    return answers


def words_a_second(rows: list[Row], read: Callable[[Row], object]) -> int:
    read(rows[0])
    started = time.process_time()
    for row in rows[1:]:
        read(row)
    seconds = time.process_time() - started
    return round(sum(len(row["text"].split()) for row in rows[1:]) / seconds)


def main(eval_dir: Path) -> None:
    score = runpy.run_path(str(eval_dir / "score_language.py"))["score_spans"]

    def report(name: str, system: str, rows: list[Row], answers: dict[str, list[Row]]) -> None:
        print(json.dumps({"set": name, "system": system, **score(rows, answers)}), flush=True)

    # First, while no cache has seen the text.
    news = read_set(eval_dir / "times-en")
    cold, warm = (words_a_second(news, times_and_places) for _ in range(2))
    peer = words_a_second(news[:SPEED_DOCUMENTS], lambda row: dateparser_times(row, "en"))
    print(
        json.dumps(
            {"words_a_second": {"first pass": cold, "second pass": warm, "dateparser": peer}}
        )
    )

    for language in ("en", "zh"):
        rows = read_set(eval_dir / f"times-{language}")
        for system, read in (("dateline", our_times), ("dateparser", dateparser_times)):
            report(f"times-{language}", system, rows, {r["id"]: read(r, language) for r in rows})
        rows = read_set(eval_dir / f"places-{language}")
        report(f"places-{language}", "dateline", rows, cross_validated(eval_dir, rows, language))
    rows = read_set(eval_dir / "coords-en")
    answers = {row["id"]: spans_of(find_places(row["text"], "en")) for row in rows}
    report("coords-en", "dateline", rows, answers)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
