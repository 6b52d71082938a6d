"""Whether one copy was out before another, and how sure that is.

Times are minutes since 1970, so that what is unbounded can be infinite.
"""

from datetime import UTC, date, datetime, time
from math import inf
from typing import NamedTuple

from udfs.batches import Row
from udfs.date.clocks import EASTERNMOST, WESTERNMOST, has_firm_day, site_offset
from udfs.date.waves import SAME_WAVE

HOUR, DAY = 60, 24 * 60
# Clocks drift, and publishing takes a moment, so a lead of fewer minutes does not count.
MIN_LEAD = 2
# The commonest mistake in a stated zone is summer time, so only a longer lead is certain.
SURE_LEAD = HOUR
# A day with no time counts as its noon, and must lead or trail a clock time by half a day. Between
# two such days, or with a zone unknown, the lead must be nearly a day.
HALF_A_DAY, NEARLY_A_DAY = 12 * HOUR, 20 * HOUR

_UNITS = {"second": 1 / 60, "minute": 1, "hour": HOUR}


class Finding(NamedTuple):
    certainty: str
    reason: str


class Timing(NamedTuple):
    """When a copy appeared, as far as its own evidence goes."""

    start: float  # on its own clock
    end: float
    is_firm: bool  # it has a day or a time, not just an estimate
    offset: int | None
    is_stated: bool  # the page states the offset, so it is not inferred
    fetched: float  # its first fetch, in UTC
    changed: float  # its last change by its sitemap, in UTC

    @property
    def has_clock(self) -> bool:
        return self.end - self.start < DAY

    @property
    def is_undated(self) -> bool:
        return self.start == -inf

    def out_by(self, usual_offset: int) -> float:
        """The latest that it can have appeared, in UTC. An estimate gets a day's leeway."""
        offset = usual_offset if self.offset is None else self.offset
        own = self.end - offset if self.is_firm else self.end + DAY
        return min(own, self.fetched, self.changed)


def timing_of(article: Row) -> Timing:
    fetch, sitemap = article["first_fetched_at"], article["sitemap"]
    fetched = _minutes(fetch) if fetch else inf
    if fetched % DAY == 0:  # a dump that keeps only the day of each fetch
        fetched += DAY
    if not has_firm_day(article):
        # Bounds that come from the other copies cannot rank it among them.
        first = article["published_method"] != "copies" and article["published_earliest"]
        last = article["published_latest"]
        start, end = _minutes(first) if first else -inf, _minutes(last) + DAY if last else inf
        return Timing(start, end, False, None, False, fetched, inf)

    instant, local = article["published_at"], article["published_local"]
    unit = _UNITS.get(article["published_precision"], 1)
    offset = site_offset(article)
    # Midnight is what a site writes when it keeps only the day.
    if (shown := local or instant) and shown.time() == time():
        instant = local = None
    is_on_another_day = article["zone"] and offset is None and article["published_offset"] is None
    if instant and not (article["is_clock_wrong"] or is_on_another_day):
        offset = article["published_offset"] or article["inferred_offset"] or 0
        start = _minutes(instant) + offset
        return Timing(start, start + unit, True, offset, True, fetched, inf)
    if local:
        return Timing(_minutes(local), _minutes(local) + unit, True, offset, False, fetched, inf)
    start = _minutes(article["published_date"])
    changed = _minutes(sitemap["at"]) if sitemap and sitemap["at"] else inf
    if changed < start - (EASTERNMOST if offset is None else offset):
        changed = inf  # that is before the page's own day, so one of the two is wrong
    return Timing(start, start + DAY, True, offset, False, fetched, changed)


def lead(first: Timing, other: Timing) -> Finding | None:
    """How it is known that `first` was out before `other`, if it is."""
    if other.is_undated:
        return None
    if first.is_firm and other.is_firm:
        gap = _surely_not_before(other) - _surely_out_by(first)
        # A very long lead is as often a misread date as a true one.
        if 0 <= gap <= SAME_WAVE.days * DAY:
            return Finding("certain", _why_surely_first(first, other, gap))
    if other.is_firm and first.fetched <= _surely_not_before(other):
        return Finding("certain", "fetched_first")
    reason = _likely_lead(first, other)
    return Finding("likely", reason) if reason else None


def why_tied(first: Timing, other: Timing) -> str:
    if first.is_undated or other.is_undated:
        return "undated_copy"
    if not (first.is_firm and other.is_firm):
        return "rough_date"
    if not (first.has_clock and other.has_clock):
        return "same_day"
    return "no_zone" if first.offset is None or other.offset is None else "same_time"


def lag_hours(origin: Timing, copy: Timing) -> float | None:
    """By their clocks where both have one with a zone, and otherwise in whole days."""
    if not (origin.is_firm and copy.is_firm):
        return None
    if origin.has_clock and copy.has_clock and None not in (origin.offset, copy.offset):
        lag = (copy.start - (copy.offset or 0)) - (origin.start - (origin.offset or 0))
    else:
        lag = (copy.start // DAY - origin.start // DAY) * DAY
    return lag / HOUR if lag >= 0 else None


def _why_surely_first(first: Timing, other: Timing, gap: float) -> str:
    if first.start // DAY < other.start // DAY and not (
        first.has_clock and other.has_clock and gap < DAY
    ):
        return "earlier_day"
    return "earlier_time" if first.is_stated and other.is_stated else "any_zone"


def _likely_lead(first: Timing, other: Timing) -> str | None:
    not_before = other.start - (EASTERNMOST if other.offset is None else other.offset)
    if not (first.is_firm and other.is_firm):
        if first.end <= other.start and not first.is_undated:
            return "earlier_day"
    elif first.offset is not None and other.offset is not None:
        if first.has_clock and other.has_clock:
            if max(first.start + MIN_LEAD, first.end) - first.offset <= not_before:
                return "earlier_time" if first.is_stated and other.is_stated else "inferred_zone"
        elif _gap(first, other) + first.offset - other.offset > (
            HALF_A_DAY if first.has_clock or other.has_clock else NEARLY_A_DAY
        ):
            return "earlier_day" if first.start // DAY < other.start // DAY else "inferred_zone"
    elif first.start // DAY < other.start // DAY and _gap(first, other) > NEARLY_A_DAY:
        return "earlier_day"
    if first.fetched <= not_before:
        return "fetched_first"
    if first.changed + MIN_LEAD <= not_before:
        return "sitemap_first"
    return "earlier_day" if first.end + DAY <= other.start else None


def _gap(first: Timing, other: Timing) -> float:
    """The minutes between the middles of their ranges, each on its own clock."""
    return (other.start + other.end - first.start - first.end) / 2


def _surely_out_by(timing: Timing) -> float:
    return timing.end - (timing.offset or 0 if timing.is_stated else WESTERNMOST)


def _surely_not_before(timing: Timing) -> float:
    return timing.start - ((timing.offset or 0) + SURE_LEAD if timing.is_stated else EASTERNMOST)


def _minutes(moment: date) -> float:
    """A time with no zone, or a day, is counted as if it were in UTC."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() / 60
