"""Times in running text, with TIMEX-style values resolved against the publish time."""

from datetime import date, datetime

from udfs.context.times.chinese.scan import chinese_times
from udfs.context.times.english.scan import english_times
from udfs.context.times.mention import TimeMention

__all__ = ["TimeMention", "find_times"]

_FINDERS = {"en": english_times, "zh": chinese_times}


def find_times(
    text: str, language: str | None, published: datetime | date | None
) -> list[TimeMention]:
    """Find the times in English or Chinese text, in order and without overlaps.

    `published` is read as the writer's own calendar and clock, whatever its zone.
    """
    find = _FINDERS.get((language or "")[:3].rstrip("-_").lower())
    if find is None:
        return []
    clock = published if isinstance(published, datetime) else None
    today = clock.date() if clock else published
    return [
        TimeMention(start, end, text[start:end], time.kind, time.value, time.earliest, time.latest)
        for start, end, time in find(text, today, clock)
    ]
