"""Invented reports as rows of `articles` and `context`, and their events without Spark."""

import random
from collections import Counter
from datetime import date, timedelta
from functools import reduce

import pyarrow as pa

from schemas.articles import ARTICLES
from schemas.context import CONTEXT
from udfs.events.days import cluster_parts, with_parts
from udfs.events.links import LINKED, STEPS, possible_leaders, with_leaders
from udfs.events.stories import read_stories
from udfs.events.summary import event_rows, one_step_up

FIRST_DAY = date(2024, 3, 1)


def report(story_id, day, text, **columns):
    """`day` counts from FIRST_DAY. `columns` may be those of either table."""
    published = None if day is None else FIRST_DAY + timedelta(day)
    return {
        "article_id": story_id,
        "story_id": story_id,
        "site": f"{story_id}.example",
        "title": None,
        "text": text,
        "language": "en",
        "is_origin": True,
        "published_date": published,
        "published_year": published.year if published else 0,
    } | columns


def invented_words(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices("bdfgkmpvz", k=8)) for _ in range(count)]


def about(story_id, day, *subjects, shared=24, **columns):
    """A report with `shared` of the 30 words of each subject, and a dozen words of its own."""
    chance, words = random.Random(story_id), invented_words(story_id, 12)
    for subject in subjects:
        vocabulary = invented_words(f"subject {subject}", 30)
        words += vocabulary[:4] + chance.sample(vocabulary, shared)
    return report(story_id, day, " ".join(words), **columns)


def events_of(reports):
    """The rows of `events`, by the steps of the stage."""
    articles, context = (pa.Table.from_pylist(reports, t.arrow) for t in (ARTICLES, CONTEXT))
    origins = articles["is_origin"]
    stories = read_stories(articles.filter(origins), articles, context.filter(origins))
    by_day = Counter(filter(None, stories["day"].to_pylist()))
    clusters = cluster_parts(with_parts(by_day, stories))
    linked = clusters.select(LINKED)
    led = with_leaders(clusters, possible_leaders(linked, linked.slice(0, 0)))
    followed = reduce(one_step_up, [led] * STEPS)
    return sorted(event_rows(followed).to_pylist(), key=repr)


def groups_of(reports):
    return sorted(sorted(event["story_ids"]) for event in events_of(reports))
