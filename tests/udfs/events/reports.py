"""Reports as rows of `articles` and `context`, and their events without Spark."""

import random
from collections import Counter
from datetime import date, timedelta
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from schemas.context import CONTEXT
from udfs.events.days import cluster_parts, with_parts
from udfs.events.links import LINKED, STEPS, possible_leaders, with_leaders
from udfs.events.stories import MENTIONS, ORIGIN, read_stories, with_leads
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


def person(name):
    return {"start": 0, "text": name, "name": name, "kind": "person", "confidence": 0.9}


def about(story_id, day, *subjects, shared=24, **columns):
    """A report with `shared` of the 30 words of each subject, and a dozen words of its own."""
    chance, words = random.Random(story_id), invented_words(story_id, 12)
    for subject in subjects:
        vocabulary = invented_words(f"subject {subject}", 30)
        words += vocabulary[:4] + chance.sample(vocabulary, shared)
    names = [person(f"Mayor of {subject}") for subject in subjects]
    return report(story_id, day, " ".join(words), **{"names": names} | columns)


def reports_in(warehouse):
    """A warehouse's stories, as `report` gives them."""
    snapshot = Snapshot.open(str(warehouse))
    context = snapshot.dataset(CONTEXT).to_table(list(MENTIONS)).to_pylist()
    mentions = {row["story_id"]: row for row in context}
    origins = snapshot.dataset(ARTICLES).to_table([*ORIGIN, "is_origin"], pc.field("is_origin"))
    rows = origins.sort_by("story_id").to_pylist()
    return [row | mentions.get(row["story_id"], {}) for row in rows]


def moved_to(days, reports):
    """Each on a random one of `days`."""
    chance = random.Random(0)
    return [
        row | {"published_date": chance.choice(days), "published_precision": "day"}
        for row in reports
    ]


def as_tables(reports):
    return [pa.Table.from_pylist(reports, table.arrow) for table in (ARTICLES, CONTEXT)]


def event_table(articles, context):
    """The rows of `events`, by the steps of the stage."""
    origins = articles["is_origin"]
    leads = with_leads(articles.select(ORIGIN).filter(origins))
    stories = read_stories(leads, articles, context.filter(origins))
    by_day = Counter(filter(None, stories["day"].to_pylist()))
    clusters = cluster_parts(with_parts(by_day, stories))
    linked = clusters.select(LINKED)
    led = with_leaders(clusters, possible_leaders(linked, linked.slice(0, 0)))
    return event_rows(reduce(one_step_up, [led] * STEPS))


def events_of(reports):
    return sorted(event_table(*as_tables(reports)).to_pylist(), key=repr)


def groups_of(reports):
    return sorted(sorted(event["story_ids"]) for event in events_of(reports))
