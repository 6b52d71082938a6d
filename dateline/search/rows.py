"""Results as they are exported: each story with its capture, replay address and copies."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Any

from dateline.citations import Citations
from dateline.evidence import evidence_of
from dateline.search.copies import NARROW_COLUMNS, Article, copies_of
from dateline.search.index import Story, StoryIndex
from schemas.articles import STORIES
from udfs.index.published import Published

Row = dict[str, Any]

_CITED = ("capture_id", "captured_at", "replay")
_OF_THE_ORIGIN = ("published_earliest", "published_latest", "authors", *_CITED)
ROW_KEYS = (*STORIES.names, "published", "published_zone", *_OF_THE_ORIGIN, "evidence", "articles")
_OF_A_COPY = (
    *("article_id", "url", "site", "outlet", "title", "authors", "is_origin"),
    *("credited_source", "credited_outlet"),
    *("copy_kind", "similarity", "gone_by", "published_method"),
    *("published_earliest", "published_latest"),
)
_STORIES_AT_ONCE = 1000


def story_rows(index: StoryIndex, stories: Iterator[Story], server: str = "") -> Iterator[Row]:
    """With the ROW_KEYS, and dates and times in ISO 8601. `server` begins each replay address."""
    while some := list(islice(stories, _STORIES_AT_ONCE)):
        articles = copies_of(index, some, [*NARROW_COLUMNS, "date_evidence", "date_chains"])
        citations = Citations(index.snapshot, (article["url"] for article in articles))
        copies, origins = defaultdict(list), {}
        for article in articles:
            copy = _copy(article, citations, server)
            copies[article["story_id"]].append(copy)
            origins[article["article_id"]] = article, copy
        for story in some:
            article, origin = origins.get(story["origin_id"], ({}, {}))
            row = {name: story[name] for name in STORIES.names} | _published(story)
            row |= {name: origin.get(name) for name in _OF_THE_ORIGIN}
            row["evidence"] = evidence_of(article, index.snapshot) if article else []
            yield _in_iso(row | {"articles": copies[story["story_id"]]})


def _copy(article: Article, citations: Citations, server: str) -> Row:
    cited = citations.of_article(article)
    values = (cited.capture_id, cited.fetched_at, server + cited.path) if cited else (None,) * 3
    row = {name: article[name] for name in _OF_A_COPY} | _published(article)
    return row | dict(zip(_CITED, values, strict=True))


def _published(row: Row) -> Row:
    published = Published.of(row)
    return {
        "published": published.isoformat(),
        "published_zone": published.zone,
        "published_precision": row["published_precision"],
    }


def _in_iso(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _in_iso(part) for name, part in value.items()}
    if isinstance(value, list):
        return list(map(_in_iso, value))
    return value.isoformat() if isinstance(value, date) else value
