"""When an article or story was published, no finer than is known, and in one zone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Any

OWN_METHODS = ("page", "url")  # the date was read off the page, not inferred
_ISO_LENGTHS = {"year": 4, "month": 7}
_DOUBT = {
    "year": timedelta(days=366),
    "month": timedelta(days=62),
    "hour": timedelta(hours=1),
    "minute": timedelta(minutes=1),
}


@dataclass(frozen=True)
class Published:
    day: date | None
    precision: str | None = None
    clock: datetime | None = None  # on `day`, in the page's zone; naive if that is unknown
    zone_is_inferred: bool = False
    is_estimate: bool = False  # a month or year that the page does not give itself

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Published":
        """From a row of `articles` or `stories`. Its day is always the row's `published_date`."""
        published = cls.day_of(row)
        if published.day is None or published.is_coarse:
            return published
        stated, inferred = row.get("published_offset"), row.get("inferred_offset")
        if moment := row["published_at"]:
            clock = moment.astimezone(_zone(stated if stated is not None else inferred or 0))
            is_inferred = False  # the moment is sure, in whatever zone it is shown
        elif local := row.get("published_local"):
            is_inferred = inferred is not None
            clock = local.replace(tzinfo=None if inferred is None else _zone(inferred))
        else:
            return published
        if clock.date() != published.day:  # the page's day is in a zone that nothing tells
            return published
        precision = row["published_precision"]
        precision = precision if precision in ("hour", "second") else "minute"
        return cls(published.day, precision, clock, is_inferred)

    @classmethod
    def day_of(cls, row: Mapping[str, Any]) -> "Published":
        """The day, month or year alone."""
        day, precision = row["published_date"], row["published_precision"]
        if day is None:
            return cls(None)
        if precision in _ISO_LENGTHS:
            return cls(day, precision, is_estimate=row["published_method"] not in OWN_METHODS)
        return cls(day, "day")

    @property
    def period(self) -> str | None:
        """2021, 2021-03 or 2021-03-09."""
        return self.day.isoformat()[: _ISO_LENGTHS.get(self.precision or "")] if self.day else None

    @property
    def is_coarse(self) -> bool:
        return self.precision in _ISO_LENGTHS

    @property
    def instant(self) -> datetime | None:
        return self.clock if self.clock and self.clock.tzinfo else None

    @property
    def zone(self) -> str | None:
        """How the clock's zone is known."""
        if self.clock is None:
            return None
        return "inferred" if self.zone_is_inferred else "stated" if self.instant else "unknown"

    @property
    def seconds(self) -> float:
        """For ordering alone: a clock with no zone counts as UTC, and a day as its noon."""
        if self.day is None:
            return float("inf")
        moment = self.clock or datetime.combine(self.day, time(12))
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

    def in_zone_of(self, other: "Published") -> "Published":
        """In UTC, if the other has no zone. A day, or a clock with no zone, stays as it is."""
        if self.instant is None:
            return self
        clock = self.instant.astimezone(other.instant.tzinfo if other.instant else UTC)
        return replace(self, day=clock.date(), clock=clock)

    def is_before(self, other: "Published") -> bool:
        """Whether it is the earlier by more than the precision of either leaves open."""
        if not (self.day and other.day):
            return False
        if self.instant and other.instant:
            gap = other.instant - self.instant
            return gap > timedelta(0) and gap >= _DOUBT.get(self.precision or "", gap)
        doubts = (_DOUBT[one.precision or ""] for one in (self, other) if one.is_coarse)
        return other.day - self.day > max(doubts, default=timedelta(0))

    def isoformat(self) -> str | None:
        """2021, 2021-03, 2021-03-09, 2021-03-09T14:05 or 2021-03-09T14:05+08:00."""
        if self.clock:
            return self.clock.isoformat(timespec=f"{self.precision}s")
        return self.period


def _zone(minutes_east: int) -> timezone:
    return timezone(timedelta(minutes=minutes_east)) if minutes_east else UTC
