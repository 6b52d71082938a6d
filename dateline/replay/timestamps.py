"""Wayback's timestamps: UTC as up to 14 digits."""

import re
from calendar import monthrange
from datetime import UTC, datetime

# Where a timestamp belongs, for a capture whose dump gave no fetch time.
UNTIMED = "0"

_DIGITS = re.compile(r"[0-9]{4}(?:[0-9]{2}){0,5}")


def timestamp_of(moment: datetime | None) -> str:
    return f"{moment.year:04}{moment:%m%d%H%M%S}" if moment else UNTIMED


def read_timestamp(text: str, *, end: bool = False) -> datetime:
    """The first second of the period that `text` names, or with `end` its last."""
    try:
        if not _DIGITS.fullmatch(text):
            raise ValueError(text)
        given = [int(text[:4]), *(int(text[i : i + 2]) for i in range(4, len(text), 2))]
        rest = [0, 1, 1, 0, 0, 0]
        if end:
            rest = [0, 12, monthrange(given[0], [*given, 12][1])[1], 23, 59, 59]
        year, month, day, hour, minute, second = given + rest[len(given) :]
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        raise ValueError(
            f"{text!r} is no timestamp. Write YYYYMMDDhhmmss, or its start, such as 202403."
        ) from None
