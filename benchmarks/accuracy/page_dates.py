"""Score the dates read from single pages, with weights fitted only on other sites.

    python -m benchmarks.accuracy.page_dates EVAL_DIR

Prints a JSON line for each set. reading.py runs the shipped weights beside htmldate.
"""

import argparse
import json
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from tools.fit_dates import Example, fit, labelled_pages, load_examples
from udfs.extract.dates.read import choose, read_dates
from udfs.extract.dates.spellings import find_dates
from udfs.extract.read import lay_out
from udfs.urls import site_of

FOLDS = 5


def fold_of(example: Example) -> int:
    return zlib.crc32((site_of(example.page) or "").encode()) % FOLDS


def is_right(example: Example, weights: dict[str, float]) -> bool:
    for mention in example.mentions:
        mention.score = sum(weights[name] for name in mention.evidence)
    ranked = sorted(example.mentions, key=lambda mention: -mention.score)
    day = choose(ranked, example.fetched_at).published_date
    return day in example.days if example.days else day is None


def cross_validate(sets: dict[str, list[Example]]) -> Iterator[dict[str, object]]:
    everything = [example for examples in sets.values() for example in examples]
    weights = [fit([e for e in everything if fold_of(e) != fold]) for fold in range(FOLDS)]
    for name, examples in sets.items():
        results = defaultdict(list)
        for example in examples:
            results[example.kind].append(is_right(example, weights[fold_of(example)]))
        for kind, right in sorted(results.items(), reverse=True):
            yield {"set": name, "shown": kind, "pages": len(right), "right": round(mean(right), 3)}


def score_shipped(folder: Path) -> Iterator[dict[str, object]]:
    """For the sets that no weight was fitted on. An undated page is right when it gets no date."""
    results = defaultdict(list)
    for page, days in labelled_pages(folder):
        if not days:
            continue
        layout = lay_out(page["html"], page["url"], page["content_type"])
        day = read_dates(layout, page["url"], fetched_at=page["fetched_at"]).published_date
        undated = folder.name == "sites-undated" or (
            folder.name.startswith("copies") and b"<time" not in page["html"]
        )
        results["undated" if undated else "whole"].append(day is None if undated else day in days)
    for kind, right in sorted(results.items(), reverse=True):
        share = round(mean(right), 3)
        yield {"set": folder.name, "shown": kind, "pages": len(right), "right": share}


def cpu_time(folder: Path) -> dict[str, object]:
    laying_out, dating = [], []
    for page, _ in labelled_pages(folder):
        start = time.process_time()
        layout = lay_out(page["html"], page["url"], page["content_type"])
        laying_out.append(time.process_time() - start)
        # A language's words load once in a process, so that is done off the clock.
        find_dates("2021", fetched_at=page["fetched_at"], language=layout.language)
        start = time.process_time()
        read_dates(layout, page["url"], fetched_at=page["fetched_at"])
        dating.append(time.process_time() - start)
    milliseconds = {"lay_out_ms": laying_out, "read_dates_ms": dating}
    return {"set": folder.name} | {k: round(1000 * mean(v), 2) for k, v in milliseconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    folder = parser.parse_args().eval_dir
    print(json.dumps(cpu_time(folder / "text-news")))
    for line in cross_validate(load_examples(folder)):
        print(json.dumps(line))
    for name in ("dates-zh", "sites", "sites-undated", "copies-en", "copies-zh"):
        for line in score_shipped(folder / name):
            print(json.dumps(line))


if __name__ == "__main__":
    main()
