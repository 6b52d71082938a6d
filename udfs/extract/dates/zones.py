"""Put the chosen date in the page's own zone, as precisely as the page allows."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from udfs.extract.dates.clocks import MAX_OFFSET
from udfs.extract.dates.found import FoundDate, Precision
from udfs.extract.dates.mention import Mention

# Hawaii's: hardly anything is published further west.
_MIN_OFFSET = -10 * 60
_PART_HOUR_OFFSETS = (-210, -150, 210, 270, 330, 345, 390, 570, 630)
_FINEST_FIRST = ("second", "minute", "hour", "day", "month", "year")


class Published(NamedTuple):
    day: date
    instant: datetime | None
    offset: int | None
    precision: Precision
    clock: time | None = None  # where the page gives one with no zone

    @property
    def local(self) -> datetime | None:
        """The time on the page's own clock."""
        if self.instant and self.offset is not None:
            return self.instant.replace(tzinfo=None) + timedelta(minutes=self.offset)
        return None if self.clock is None else datetime.combine(self.day, self.clock)


def refine(best: Mention, others: list[Mention]) -> Published:
    """The finest value that agrees with `best`, on the calendar of the page's own zone.

    Metadata is often in UTC while the byline and the address keep local time, so the two can name
    different days for one moment. The local one is the day of publication.
    """
    if best.modified:  # the clock of an update is not that of publication, on the same day either
        best = next((m for m in others if m.day == best.day and not m.modified), best)
    found = best.found
    if found.day is None:
        return Published(best.day, None, None, found.precision)
    usable = [m for m in (best, *others) if m is best or not (m.modified or m.found.relative)]
    timed = [m for m in usable if m.found.instant() and _is_same_event(best, m)]
    if not timed:
        return _without_a_zone(best.day, usable)
    stated = max(timed, key=lambda each: (not each.found.relative, bool(each.found.offset)))
    moment = stated.found
    precision = min(
        (m.found.precision for m in timed if m.found.instant() == moment.instant()),
        key=_FINEST_FIRST.index,
    )
    instant = moment.instant()
    if instant is None or moment.relative:
        return Published(stated.day, instant, None, precision)
    if moment.offset:
        if printed := _printed_earlier(stated, usable):
            instant, precision = printed.instant(), printed.precision
        return Published(stated.day, instant, moment.offset, precision)

    local = [m for m in usable if m.found.offset is None and m.found.day]
    for other in local:
        offset = _offset_of(other, instant)
        if offset is not None:
            return Published(
                (instant + timedelta(minutes=offset)).date(), instant, offset, precision
            )
    for other in sorted(local, key=lambda each: each.source not in ("text", "url")):
        if other.day == stated.day:
            break
        if _could_fall_on(instant, other.day):
            return Published(other.day, instant, None, precision)
    return Published(stated.day, instant, 0, precision)


def _printed_earlier(stated: Mention, usable: list[Mention]) -> FoundDate | None:
    """Some sites stamp their metadata anew at each edit, while the byline keeps the first time."""
    for mention in usable:
        found = mention.found
        if "under_headline" in mention.evidence and found.clock and mention.day == stated.day:
            printed = replace(found, offset=stated.found.offset)
            first, last = printed.instant(), stated.found.instant()
            minutes = (last - first) // timedelta(minutes=1) if first and last else 0
            # A whole number of quarter hours may be the same moment in another zone.
            return printed if found.offset is None and minutes > 0 and minutes % 15 else None
    return None


def _without_a_zone(day: date, usable: list[Mention]) -> Published:
    """The best clock time of the day, with its seconds if another mention has them."""
    clocks = [
        (m.found.clock, m.found.precision)
        for m in usable
        if m.day == day and m.found.clock is not None
    ]
    if not clocks:
        return Published(day, None, None, "day")
    minute = clocks[0][0].replace(second=0)
    clock, precision = min(
        (each for each in clocks if each[0].replace(second=0) == minute),
        key=lambda each: _FINEST_FIRST.index(each[1]),
    )
    return Published(day, None, None, precision, clock)


def _is_same_event(best: Mention, timed: Mention) -> bool:
    instant, other = best.found.instant(), timed.found.instant()
    if instant and other and not best.found.relative:
        return abs(instant - other) < timedelta(minutes=1)
    if other and timed.found.offset == 0:
        return _could_fall_on(other, best.day)
    return best.day == timed.day


def _could_fall_on(instant: datetime, day: date) -> bool:
    west, east = (instant + timedelta(minutes=offset) for offset in (_MIN_OFFSET, MAX_OFFSET))
    return west.date() <= day <= east.date()


def _offset_of(local: Mention, instant: datetime) -> int | None:
    """The zone in which the instant reads as this local time, if there is one."""
    if local.found.clock is None:
        return None
    wall = datetime.combine(local.day, local.found.clock.replace(second=0), UTC)
    offset = (wall - instant.replace(second=0)) // timedelta(minutes=1)
    is_a_zone = offset % 60 == 0 or offset in _PART_HOUR_OFFSETS
    return offset if is_a_zone and _MIN_OFFSET <= offset <= MAX_OFFSET else None
