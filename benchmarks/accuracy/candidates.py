"""Whether candidates stay selective in a crowd. Without Spark; each command prints JSON lines.

python -m benchmarks.accuracy.candidates spliced EVAL_DIR   pair F1 alone, and among spliced texts
python -m benchmarks.accuracy.candidates buckets EVAL_DIR   chance collisions, at a billion texts
"""

import argparse
import json
import random
import re
import runpy
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.accuracy.copies import cleaned
from tests.udfs.group import in_memory
from udfs.group.bands import WIDTHS, bands_by_width
from udfs.group.signatures import signature

Row = dict[str, Any]

TIMES_AS_MANY = 10
BILLION = 10**9
_WORD = re.compile(r"[\u4e00-\u9fff]{1,2}\W*|[^\s\u4e00-\u9fff]+\s*")


def spliced(folder: Path, scorer: Row) -> Iterator[Row]:
    """A pair of two spliced texts is counted but not compared, as it is no part of the score."""
    gold = scorer["read_jsonl"](folder / "gold.jsonl")
    urls, pages, texts = zip(*cleaned(folder), strict=True)
    real, proposed = set(texts), []

    def is_compared(left: str, right: str) -> bool:
        proposed.append(left in real or right in real)
        return proposed[-1]

    for others in ([], list(_of_phrases(texts))):
        proposed.clear()
        untitled = [("", None)] * len(others)
        found = in_memory.stories([*texts, *others], [*pages, *untitled], is_compared)
        score = scorer["score"](gold, dict(zip(urls, found, strict=False)))
        figures = {name: score[name] for name in ("precision", "recall", "f1")}
        yield {"spliced": len(others), "pairs": len(proposed), **figures}


def buckets(folder: Path, scorer: Row) -> Iterator[Row]:
    """Among one text of each true story, so that all who meet in a bucket are strangers."""
    story_of = {row["url"]: row["group"] for row in scorer["read_jsonl"](folder / "gold.jsonl")}
    signed = list(
        map(signature, {story_of[url]: text for url, _, text in cleaned(folder)}.values())
    )
    owners = np.arange(len(signed)).repeat([len(values) for values in signed])
    values = np.array([value for own in signed for value in own], np.int64).view(np.uint64)
    for width, (bands, _) in zip(WIDTHS, bands_by_width(values, owners), strict=True):
        _, bucket, sizes = np.unique(bands, return_inverse=True, return_counts=True)
        strangers = sizes[bucket] - 1
        yield {
            "width": width,
            "texts": len(signed),
            "share_of_bands_with_a_stranger": round(float(np.mean(strangers > 0)), 5),
            "mean_strangers_at_a_billion": round(strangers.mean() * BILLION / (len(signed) - 1)),
        }


def _of_phrases(texts: Sequence[str]) -> Iterator[str]:
    """Unrelated texts, about as long as the real ones, made of runs of 4 to 12 of their words."""
    chance = random.Random(0)
    words = [_WORD.findall(text) for text in texts]
    for model in words * TIMES_AS_MANY:
        made: list[str] = []
        while len(made) < len(model):
            source, length = chance.choice(words), chance.randint(4, 12)
            start = chance.randrange(max(1, len(source) - length))
            made += [*source[start : start + length], " "]
        yield "".join(made)


def main() -> None:
    measures = {measure.__name__: measure for measure in (spliced, buckets)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("eval_dir", type=Path)
    args = parser.parse_args()
    scorer = runpy.run_path(str(args.eval_dir / "score_copies.py"))
    for name in ("copies-en", "copies-zh"):
        for row in measures[args.measure](args.eval_dir / name, scorer):
            print(json.dumps({"set": name} | row), flush=True)


if __name__ == "__main__":
    main()
