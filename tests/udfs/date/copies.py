"""Rows as the date stage hands them to `story_rows`."""

from datetime import UTC, date, datetime, timedelta

from udfs.date.stories import story_rows
from udfs.urls import url_key


def copy(site, /, published=None, fetched="2024-06-01 12:00", **more):
    """`published` is a day, a clock time, or a clock time with its zone."""
    moment = published and datetime.fromisoformat(published)
    day, has_clock = moment and moment.date(), len(published or "") > 10
    is_stated = has_clock and moment.tzinfo
    fetch = datetime.fromisoformat(fetched).replace(tzinfo=UTC)
    nothing = ("zone", "feed", "feed_offset", "sitemap", "site_name", "credited_source")
    return {
        **dict.fromkeys((*nothing, "canonical_url", "authors", "move", "aliases")),
        "story_id": "story",
        "article_id": site,
        "url": f"https://{site}.example/{site}/{day}",
        "url_key": url_key(f"https://{site}.example/{site}/{day}"),
        "site": f"{site}.example",
        "outlet": more.get("site", f"{site}.example"),
        "title": f"Title on {site}",
        "text": "The same words on every site.",
        "language": "en",
        "first_fetched_at": fetch,
        "fetched": fetch.date(),
        "published_date": day,
        "published_year": day.year if day else 0,
        "published_earliest": day,
        "published_latest": day or fetch.date(),
        "published_at": moment.astimezone(UTC) if is_stated else None,
        "published_offset": moment.utcoffset() // timedelta(minutes=1) if is_stated else None,
        "published_local": moment.replace(tzinfo=None) if has_clock else None,
        "published_precision": day and ("minute" if has_clock else "day"),
        "published_method": "page" if day else "unknown",
        "date_evidence": [],
        "date_chains": [],
        "is_clock_wrong": False,
    } | more


def rows_of_story(*copies):
    return list(story_rows(sorted(copies, key=lambda row: row["published_latest"] or date.max)))


def story_of(*copies):
    return rows_of_story(*copies)[-1]["story"]
