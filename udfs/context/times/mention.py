"""What `find_times` returns."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Kind = Literal["date", "time", "duration", "set", "range"]


@dataclass(frozen=True, slots=True)
class TimeMention:
    """A time that a text speaks of.

    `value` is in TIMEX style, with X for what is unknown. `earliest` and `latest` are the first
    and last day covered; durations, sets and unresolved times have neither.
    """

    start: int
    end: int
    text: str
    kind: Kind
    value: str
    earliest: date | None
    latest: date | None
