"""Wayback's timestamps: UTC as up to 14 digits."""

import re
from calendar import monthrange
from datetime import UTC, datetime

# Where a timestamp belongs, for a capture whose dump gave no fetch time.
UNTIMED = "0"

_DIGITS = re.compile(r"[0-9]{1,14}")
# Where each field ends, and its least and greatest value.
_FIELDS = ((4, 1, 9999), (6, 1, 12), (8, 1, 31), (10, 0, 23), (12, 0, 59), (14, 0, 59))


def timestamp_of(moment: datetime | None) -> str:
    return f"{moment.year:04}{moment:%m%d%H%M%S}" if moment else UNTIMED


def read_timestamp(text: str, *, end: bool = False) -> datetime:
    """The first second whose timestamp begins with `text`, or with `end` the last."""
    if _DIGITS.fullmatch(text):
        moment = _completed(text.ljust(14, "9" if end else "0"))
        if timestamp_of(moment).startswith(text):
            return moment
    raise ValueError(
        f"{text!r} is no timestamp. Write YYYYMMDDhhmmss, or its start, such as 202403."
    )


def _completed(digits: str) -> datetime:
    """With each field brought within its range."""
    values, start = [], 0
    for stop, least, greatest in _FIELDS:
        values.append(min(max(int(digits[start:stop]), least), greatest))
        start = stop
    year, month, day, hour, minute, second = values
    day = min(day, monthrange(year, month)[1])
    return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
