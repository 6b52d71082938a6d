"""Times beside dateparser: python -m benchmarks.accuracy.times EVAL_DIR

Speed is CPU time on times-en, after the data has loaded.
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

from udfs.context.times import find_times

Row = dict[str, Any]
# dateparser is slow, so its speed is taken on a part of the set.
SPEED_DOCUMENTS = 40


def spans_of(mentions: list[Any]) -> list[Row]:
    return [{"start": found.start, "end": found.end, "value": found.value} for found in mentions]


def our_times(row: Row, language: str) -> list[Row]:
    published = datetime.fromisoformat(row["reference_time"])
    return spans_of(find_times(row["text"], language, published))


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


def read_set(folder: Path) -> list[Row]:
    with (folder / "gold.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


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

    news = read_set(eval_dir / "times-en")
    ours = words_a_second(news, lambda row: our_times(row, "en"))
    peer = words_a_second(news[:SPEED_DOCUMENTS], lambda row: dateparser_times(row, "en"))
    print(json.dumps({"words_a_second": {"dateline": ours, "dateparser": peer}}))

    for language in ("en", "zh"):
        rows = read_set(eval_dir / f"times-{language}")
        for system, read in (("dateline", our_times), ("dateparser", dateparser_times)):
            report(f"times-{language}", system, rows, {r["id"]: read(r, language) for r in rows})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
