"""How often origins are right, on a generated crawl of same-day copies.

    python -m benchmarks.accuracy.origins EVAL_DIR [--stories N] [--seed N] [--keep DIR]

Prints a JSON line, and fails if origins are less often right than their certainty promises.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.generated.same_day_crawl import Post, Story, generate
from dateline.cli import main as dateline
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES, STORIES

Row = dict[str, Any]

FLOORS = {"certain_right": 0.99, "certain_or_likely_right": 0.95, "sound_ties_tied": 0.9}
_FIRST = ("certain", "likely")


def score(truths: list[Story], articles: list[Row], stories: list[Row]) -> Row:
    """Calling a copy first is wrong in a tie, and when a copy credits a source not crawled."""
    by_url = {row["url"]: row for row in articles}
    by_id = {row["story_id"]: row for row in stories}
    said: Counter[str] = Counter()
    right: Counter[str] = Counter()
    ties, sound_ties, uncrawled = [], [], []
    for truth in truths:
        ids = {by_url[post.url]["story_id"] if post.url in by_url else None for post in truth.posts}
        if len(ids) > 1 or None in ids:
            said["not_grouped"] += 1
            continue
        story = by_id[ids.pop()]
        said[story["origin_certainty"]] += 1
        right[story["origin_certainty"]] += is_right(truth, story)
        if len(truth.first) > 1:
            ties.append(story["origin_certainty"])
            # A clock that is wrong by an hour makes a tie look just like a lead.
            if not any(post.site.fault for post in truth.first):
                sound_ties.append(story["origin_certainty"] not in _FIRST)
        if truth.credits_uncrawled:
            uncrawled.append(story["origin_reason"] == "uncrawled_source")
    posts = (post for truth in truths for post in truth.posts if post.url in by_url)
    zones = [
        offset == _true_offset(post)
        for post in posts
        if (offset := by_url[post.url]["inferred_offset"]) is not None
    ]
    return {
        "stories": dict(said.most_common()),
        "certain_right": _share(right["certain"], said["certain"]),
        "likely_right": _share(right["likely"], said["likely"]),
        "certain_or_likely_right": _share(*(sum(n[c] for c in _FIRST) for n in (right, said))),
        "ties": dict(Counter(ties)),
        "ties_not_called_first": _share(sum(each not in _FIRST for each in ties), len(ties)),
        "sound_ties_tied": _share(sum(sound_ties), len(sound_ties)),
        "uncrawled_sources_named": _share(sum(uncrawled), len(uncrawled)),
        "inferred_zones": len(zones),
        "inferred_zones_right": _share(sum(zones), len(zones)),
    }


def is_right(truth: Story, story: Row) -> bool:
    first = [post.url for post in truth.first]
    return first == [story["origin_url"]] and not truth.credits_uncrawled


def _true_offset(post: Post) -> float:
    offset = post.site.zone.utcoffset(post.shown.replace(tzinfo=None))
    return offset.total_seconds() / 60


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("--stories", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="keep the crawl and its warehouse here")
    args = parser.parse_args()
    pages, truths = generate(args.eval_dir, args.stories, args.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        crawl, warehouse = folder / "crawl.parquet", str(folder / "warehouse")
        pq.write_table(pa.Table.from_pylist(pages), crawl)
        if dateline(["run", str(crawl), "--warehouse", warehouse, "--until", "date"]):
            raise SystemExit("The run failed.")
        snapshot = Snapshot.open(warehouse)
        scores = score(
            truths, *(snapshot.dataset(t).to_table().to_pylist() for t in (ARTICLES, STORIES))
        )
    print(json.dumps(scores))
    if missed := [name for name, floor in FLOORS.items() if scores[name] < floor]:
        raise SystemExit(f"Too low: {', '.join(missed)}")


if __name__ == "__main__":
    main()
