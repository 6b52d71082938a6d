"""Stands in for the evaluation sets' scorer."""

import json


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def score(gold, events):
    return {"missing": sum(row["url"] not in events for row in gold)}
