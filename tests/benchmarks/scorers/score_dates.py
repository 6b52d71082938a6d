"""Stands in for the evaluation sets' scorer. Each figure is the share of days exactly right."""

import json


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def as_day(value):
    return str(value)[:10]


def score(gold, days):
    exact = sum(as_day(days.get(row["url"])) == row["published"] for row in gold) / len(gold)
    return dict.fromkeys(("exact", "within_one_day", "precision"), exact) | {"by_lang": {}}
