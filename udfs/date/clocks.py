"""An article's clock time and zone, from its page, its feed and its site."""

from datetime import date, datetime, time, timedelta

from udfs.batches import Row
from udfs.date.model import Kind, Step
from udfs.date.zones import offset_at

WESTERNMOST, EASTERNMOST = -10 * 60, 14 * 60
MINUTE = timedelta(minutes=1)
_NO_CLOCK = dict.fromkeys(("published_at", "published_offset", "published_local"))


def feed_day(entry: Row, zone: str | None) -> date:
    """The entry's day in the site's own zone, since a feed is often in UTC."""
    if zone and entry["at"] and not entry["offset"]:
        return _day_at(entry["at"], offset_at(zone, entry["at"]))
    day: date = entry["day"]
    return day


def with_clock(article: Row) -> Row:
    """Adds `inferred_offset`, and the time in the site's feed where the page has none.

    A clock time is kept only on a day that is sure, and only if it can fall on that day.
    """
    if not has_firm_day(article):
        return article | _NO_CLOCK | {"inferred_offset": None}
    if _misses_its_day(article):
        article = article | _NO_CLOCK | {"published_precision": "day"}
    if article["published_at"] is None and (timed := _time_from_feed(article)):
        article = _with_feed_evidence(article) | timed
    is_stated = article["published_offset"] is not None
    return article | {"inferred_offset": None if is_stated else site_offset(article)}


def has_firm_day(article: Row) -> bool:
    day = article["published_date"]
    return day is not None and article["published_earliest"] == day == article["published_latest"]


def site_offset(article: Row) -> int | None:
    """The site's zone when the article appeared, unless its instant then falls on another day."""
    zone, day, instant = article["zone"], article["published_date"], article["published_at"]
    if zone is None:
        return None
    if local := article["published_local"]:
        return offset_at(zone, local)
    offset = offset_at(zone, instant or datetime.combine(day, time(12)))
    return offset if instant is None or _day_at(instant, offset) == day else None


def _misses_its_day(article: Row) -> bool:
    """Whether the clock time falls on another day than the article's date.

    That happens when a story of the 14th is put up again on the 15th, and prints the later time.
    """
    instant = article["published_at"]
    if instant is None or article["published_offset"] is not None or article["zone"] is None:
        return False
    return site_offset(article) is None and _day_at(instant, 0) != article["published_date"]


def _time_from_feed(article: Row) -> Row | None:
    feed, fetch = article["feed"], article["first_fetched_at"]
    if not feed or not feed["at"] or (fetch and feed["at"] > fetch):
        return None
    instant, day, local = feed["at"], article["published_date"], article["published_local"]
    usual = article["zone"] and offset_at(article["zone"], instant)
    if local:
        offset = article["feed_offset"]
        # Feeds write GMT after a local time so often that the site's zone is the better guide.
        if offset is None or (offset == 0 and usual):
            return None
    elif feed["offset"] or not usual:
        offset = feed["offset"] if _day_at(instant, feed["offset"]) == day else None
        is_in_reach = _day_at(instant, WESTERNMOST) <= day <= _day_at(instant, EASTERNMOST)
        if offset is None and (feed["offset"] or not is_in_reach):
            return None
    elif _day_at(instant, usual) == day:
        offset = None
    else:
        return None
    precision = "second" if instant.second else "minute"
    return {"published_at": instant, "published_offset": offset, "published_precision": precision}


def _with_feed_evidence(article: Row) -> Row:
    feed, evidence = article["feed"], article["date_evidence"]
    if any(piece["kind"] == Kind.FEED for piece in evidence):
        return article
    piece = Step(Kind.FEED, feed["url"], article["published_date"], "day")._asdict()
    redirect = Step(Kind.REDIRECT, feed["via"], None)._asdict()
    chain = [redirect, piece] if feed["via"] else []
    return article | {
        "date_evidence": [*evidence, piece],
        "date_chains": [*article["date_chains"], chain],
    }


def _day_at(instant: datetime, offset: int) -> date:
    return (instant + offset * MINUTE).date()
