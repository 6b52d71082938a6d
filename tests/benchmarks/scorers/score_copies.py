"""Stands in for the evaluation sets' scorer. Each figure is the share of pairs judged rightly."""

import json
from itertools import combinations

import pyarrow.parquet as pq


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def read_predictions(folder):
    return {row["url"]: row for row in pq.read_table(folder).to_pylist()}


def score(gold, stories):
    right = [
        (one["group"] == other["group"]) == (stories.get(one["url"]) == stories.get(other["url"]))
        for one, other in combinations(gold, 2)
    ]
    figures = dict.fromkeys(("precision", "recall", "f1"), sum(right) / len(right))
    return figures | {"missing": sum(row["url"] not in stories for row in gold)}


def score_dating(gold, articles):
    return {"dated": sum(bool(articles.get(row["url"], {}).get("published_date")) for row in gold)}
