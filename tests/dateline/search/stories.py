"""Warehouses of made-up stories, published without Spark."""

from datetime import UTC, date, datetime
from urllib.parse import urlsplit

import pyarrow as pa

from jobs.stages.index.shards import shard_rows
from jobs.warehouse.manifest import StageState
from jobs.warehouse.publisher import writing
from schemas.articles import ARTICLES, STORIES
from schemas.context import CONTEXT
from schemas.events import EVENT_STORIES, EVENTS
from schemas.search import INDEXED
from udfs.events.summary import event_stories
from udfs.index.names import with_name_terms
from udfs.index.senses import with_sense_terms
from udfs.urls import article_id, site_of, url_key

FRUIT, TREE = "07739125-n", "12633994-n"
CHENGDU = {"name": "Chengdu", "geonames_id": 1815286, "country": "CN", "admin1": "Sichuan"}
HOSTILE = '=SUM(A1) <script>alert("x")</script> & "quoted" \x1b[31m title:(a OR b)*'


def article(url, title, text, day=None, hour=None, language="en", **more):
    day = day and date.fromisoformat(day)
    return {
        "article_id": article_id(url_key(url)),
        "url": url,
        "url_key": url_key(url),
        "site": site_of(url),
        "host": urlsplit(url).hostname,
        "outlet": site_of(url),
        "title": title,
        "text": text,
        "language": language,
        "authors": None,
        "aliases": None,
        "published_date": day,
        "published_at": hour and datetime(day.year, day.month, day.day, hour, tzinfo=UTC),
        "published_offset": None,
        "published_precision": day and ("minute" if hour else "day"),
        "published_earliest": day,
        "published_latest": day,
        "published_method": "page" if day else "unknown",
        "date_evidence": [{"kind": "page", "url": url, "date": day}] if day else [],
        "published_year": day.year if day else 0,
    } | more


def story(origin, *copies, senses=(), times=(), places=(), names=(), **more):
    """As the index takes it. A sense is a lemma, a synset (None for a name), and perhaps a span."""
    story_id = min(member["article_id"] for member in (origin, *copies))
    members = [m | {"story_id": story_id, "is_origin": m is origin} for m in (origin, *copies)]
    senses = [
        {"lemma": word, "synset_id": synset, "is_name": synset is None}
        | dict(zip(("start", "end"), place, strict=False))
        for word, synset, *place in senses
    ]
    context = pa.Table.from_pylist([{"senses": senses, "names": names}], CONTEXT.arrow)
    return (
        dict.fromkeys(STORIES.names)
        | with_name_terms(with_sense_terms(context.select(["senses", "names"]))).to_pylist()[0]
        | origin
        | {
            "story_id": story_id,
            "origin_id": origin["article_id"],
            "origin_url": origin["url"],
            "copies": len(members),
            "sites": len({member["site"] for member in members}),
            "members": members,
            "fullest": max((member["text"] for member in members), key=len),
            "fingerprint": 0,
            "senses": senses,
            "times": list(times),
            "places": list(places),
            "names": list(names),
            "origin_certainty": "certain" if copies else "likely",
            "origin_reason": "earlier_time" if copies else "only_copy",
            "credited_source": None,
        }
        | more
    )


def span(text, words, **more):
    return {"start": text.index(words), "end": text.index(words) + len(words), "text": words} | more


def write_tables(publisher, stories):
    members = [member for story in stories for member in story["members"]]
    for table, rows in ((ARTICLES, members), (STORIES, stories), (CONTEXT, stories)):
        publisher.drop(table, publisher.snapshot.files(table))
        publisher.write(table, sorted(rows, key=lambda row: row["story_id"]))


def publish(warehouse, stories, shards=None):
    """Replace the tables, and add a shard for each list in `shards`: by default, one of all."""
    with writing(str(warehouse)) as publisher:
        write_tables(publisher, stories)
        for shard in [stories] if shards is None else shards:
            for table, rows in shard_rows(shard):
                publisher.write(table, rows or [])
            seen = {name: publisher.draft.table(name).revision for name in ("stories", "articles")}
            publisher.draft.stages["index"] = StageState(2, {}, seen, [])
        publisher.publish()
    return warehouse


def publish_events(warehouse, *events):
    """Each is a list of stories, and then more columns of `events`."""
    rows = []
    for *stories, columns in events:
        days = sorted(filter(None, (story["published_date"] for story in stories))) or [None]
        rows.append(
            {
                "event_id": stories[0]["story_id"],
                "title": stories[0]["title"],
                "first_date": days[0],
                "last_date": days[-1],
                "stories": len(stories),
                "articles": sum(story["copies"] for story in stories),
                "sites": len({copy["site"] for story in stories for copy in story["members"]}),
                "languages": list(dict.fromkeys(story["language"] for story in stories)),
                "names": [],
                "places": [],
                "story_ids": [story["story_id"] for story in stories],
            }
            | columns
        )
    table = pa.Table.from_pylist(rows, EVENTS.arrow).sort_by("event_id")
    with writing(str(warehouse)) as publisher:
        publisher.write(EVENTS, table)
        publisher.write(EVENT_STORIES, event_stories(table).sort_by("story_id"))
        publisher.draft.stages["events"] = StageState(1, {}, {}, [])
        publisher.publish()
    return warehouse


def delete(warehouse, *stories):
    """From the index alone."""
    ids = {story["story_id"] for story in stories}
    with writing(str(warehouse)) as publisher:
        entries = publisher.snapshot.dataset(INDEXED).to_table().to_pylist()
        publisher.drop(INDEXED, publisher.snapshot.files(INDEXED))
        ids |= {entry["story_id"] for entry in entries if entry["is_deleted"]}
        publisher.write(INDEXED, [e | {"is_deleted": e["story_id"] in ids} for e in entries])
        publisher.publish()


def exclude(warehouse, prefix):
    with writing(str(warehouse)) as publisher:
        publisher.draft.exclusions.append(prefix)
        publisher.publish()


_HARVEST = "The apple harvest near Chengdu is the best since May 2008.\nGrowers are pleased."
HARVEST = story(
    article("https://herald.example/harvest", "A record harvest", _HARVEST, "2021-03-02", 9),
    article(
        "https://gazette.example/news/1",
        "Orchards rejoice",
        _HARVEST.replace("pleased", "delighted"),
        "2021-03-02",
        12,
        copy_kind="edited",
        similarity=0.93,
        authors=["Ada Quill"],
    ),
    article("https://mirror.example/p/7", "A record harvest", _HARVEST),
    senses=[("apple", FRUIT)],
    times=[
        span(_HARVEST, "May 2008", value="2008-05")
        | {"earliest": date(2008, 5, 1), "latest": date(2008, 5, 31)}
    ],
    places=[span(_HARVEST, "Chengdu", **CHENGDU)],
)
PHONE = story(
    article("https://tech.example/phone", "A new phone", "Apple sells it.", "2021-03-02", 7),
    senses=[("Apple", None)],
)
PRUNING = story(
    article("https://garden.example/pruning", "Pruning", "Prune apples in winter.", "2019-11-30"),
    senses=[("apple", TREE)],
)
RECIPE = story(article("https://garden.example/pie", "Pie", "Slice an apple."))
BRIDGE = story(
    article("https://ribao.example/1", "大桥通车", "产品和服务过桥。", "2022-01-05", language="zh")
)
ODD = story(
    article('https://odd.example/a?b="><i>', HOSTILE, HOSTILE, "2023-06-01"),
    article("https://odd.example/again", HOSTILE, f"{HOSTILE} <b>more</b>", "2023-06-02"),
)
ALL = [HARVEST, PHONE, PRUNING, RECIPE, BRIDGE, ODD]
