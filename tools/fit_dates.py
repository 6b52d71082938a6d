"""Fit the weights of the date evidence, and write udfs/extract/dates/data/weights.json.

    python -m tools.fit_dates EVAL_DIR

The model is a choice among a page's dates and "none", which scores zero. Each weight is held to
its prior in udfs/extract/dates/evidence.py, and moves only as far as the pages insist.

Most labelled pages have metadata, and all have a date. So that visible text and "none" are learnt
too, each page is also shown without its metadata, and again without any mention of its own date.
"""

import argparse
import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from scipy.optimize import minimize

from udfs.extract.dates.evidence import EVIDENCE
from udfs.extract.dates.gather import gather
from udfs.extract.dates.mention import Mention
from udfs.extract.dates.ranking import compare
from udfs.extract.read import lay_out

FIT_SETS = ("dates-web", "dates-news", "text-mixed")
WEIGHTS_FILE = Path(__file__).parents[1] / "udfs/extract/dates/data/weights.json"

# The sets' fetch times, and some of their addresses, are stand-ins: nothing is learnt from them.
# Nor do they have the pages that the rest guard against.
FIXED = {
    *("url_day", "url_month", "agrees_url", "against_url", "header", "header_of_the_fetch"),
    *("fetch_day", "fetch_moment", "after_the_fetch", "before_the_web", "relative", "no_year"),
    *("sentence", "citation", "ld_other_thing", "many_of_its_kind", "placeholder"),
    *("ld_modified", "meta_modified", "in_url_month", "outside_url_month", "guessed_year"),
    *("fuller_date_given", "only_an_update", "list_of_links", "rule"),
}
# The inverse variance of a weight around its prior.
STIFFNESS = 2.0
# Some labels are wrong, or give the last update. One less likely than this loses its pull.
LABEL_NOISE = 0.02
ALTERED_PAGE_WEIGHT = 0.5
NAMES = list(EVIDENCE)
PRIORS = np.array([EVIDENCE[name][0] for name in NAMES])


@dataclass
class Example:
    page: str  # its URL
    kind: str  # "whole", "no metadata" or "undated"
    mentions: list[Mention]  # compared already
    days: set[date]  # the right answers; empty when it is "none"
    fetched_at: datetime | None


def labelled_pages(folder: Path) -> Iterator[tuple[dict[str, Any], set[date]]]:
    lines = (folder / "gold.jsonl").read_bytes().splitlines()
    gold = {row["url"]: row for row in map(json.loads, lines)}
    for batch in pq.ParquetFile(folder / "pages.parquet").iter_batches(64):
        for page in batch.to_pylist():
            labels = (gold.get(page["url"], {}).get(key) for key in ("published", "published_alt"))
            days = (label[:10] for label in labels if label)
            yield page, {date.fromisoformat(day) for day in days if day.count("-") == 2}


def examples_of(page: dict[str, Any], days: set[date]) -> Iterator[Example]:
    if not days:
        return
    url, fetched_at = page["url"], page["fetched_at"]
    layout = lay_out(page["html"], url, page["content_type"])
    whole = gather(layout, url, fetched_at)
    metadata = [mention for mention in whole if mention.source in ("json-ld", "meta")]
    yield _example(page, "whole", whole, days)
    bare = gather(layout, url, fetched_at, use_metadata=False)
    bare = [mention for mention in bare if mention.source not in ("url", "script")]
    if metadata and any(mention.day in days for mention in bare):
        yield _example(page, "no metadata", bare, days)
    own = days | {mention.day for mention in metadata}
    others = [
        mention
        for mention in gather(layout, url, fetched_at, use_metadata=False, stop_at_byline=False)
        if mention.source not in ("url", "script")
        and not mention.modified
        and mention.found.day
        and not mention.found.relative
        and "no_year" not in mention.evidence
        and all(abs((mention.day - day).days) > 1 for day in own)
    ]
    yield _example(page, "undated", others, set())


def _example(page: dict[str, Any], kind: str, mentions: list[Mention], days: set[date]) -> Example:
    mentions = copy.deepcopy(mentions)
    compare(mentions)
    return Example(page["url"], kind, mentions, days, page["fetched_at"])


def load_examples(folder: Path) -> dict[str, list[Example]]:
    return {
        name: [each for page in labelled_pages(folder / name) for each in examples_of(*page)]
        for name in FIT_SETS
    }


def fit(examples: list[Example]) -> dict[str, float]:
    rows, right, owners, importance = [], [], [], []
    for example in examples:
        hits = [bool(m.found.day) and m.day in example.days for m in example.mentions]
        if not example.mentions or (example.days and not any(hits)):
            continue
        rows += [[mention.evidence.count(name) for name in NAMES] for mention in example.mentions]
        rows.append([0] * len(NAMES))
        right += [*hits, not example.days]
        owners += [len(importance)] * (len(hits) + 1)
        importance.append(1.0 if example.kind == "whole" else ALTERED_PAGE_WEIGHT)
    features, is_right, owner = np.array(rows, float), np.array(right), np.array(owners)
    share = np.array(importance)
    free = np.array([name not in FIXED for name in NAMES])

    def loss(shift: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(features @ (PRIORS + shift * free), -40, 40))
        total, correct = np.bincount(owner, odds), np.bincount(owner, odds * is_right)
        chance = correct / total
        heeded = share * chance / (chance + LABEL_NOISE)
        pull = (odds / total[owner] - odds * is_right / correct[owner]) * heeded[owner]
        value = -share @ np.log(chance + LABEL_NOISE) + STIFFNESS / 2 * shift @ shift
        return value, (pull @ features) * free + STIFFNESS * shift

    shift = minimize(loss, np.zeros(len(NAMES)), jac=True, method="L-BFGS-B").x
    return {name: round(float(w), 2) for name, w in zip(NAMES, PRIORS + shift, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    sets = load_examples(parser.parse_args().eval_dir)
    weights = fit([example for examples in sets.values() for example in examples])
    fitted = {name: weight for name, weight in weights.items() if name not in FIXED}
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
    print(f"Wrote {len(fitted)} weights to {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
