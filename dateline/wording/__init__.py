"""The interface's words, dates and durations in each language."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import Any

from udfs.index.published import Published

LANGUAGES = ("en", "zh")
# A unit is used from two of it upwards, so that rounding loses little.
_UNITS = (("years", 365 * 86400), ("months", 30 * 86400), ("days", 86400), ("hours", 3600))


@cache
def phrases(language: str) -> dict[str, str]:
    return tomllib.loads((files("dateline.wording") / f"{language}.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Wording:
    language: str

    @classmethod
    def preferred(cls, accept_language: str) -> "Wording":
        first = accept_language[:2].lower()
        return cls(first if first in LANGUAGES else "en")

    def say(self, key: str, **values: object) -> str:
        """A phrase with a bar has its singular before it, for when `n` is 1."""
        phrase = phrases(self.language)[key]
        if not values:
            return phrase
        return phrase.split("|")[0 if values.get("n") == 1 else -1].format_map(values)

    def name(self, kind: str, value: str | None) -> str:
        """The phrase for a value from a table, or the value itself if it has none."""
        return phrases(self.language).get(f"{kind}_{value or 'unknown'}", value or "")

    def day(self, day: date | None, precision: str | None = None) -> str:
        if day is None:
            return self.say("undated")
        month = self.say("month_names").split()[day.month - 1]
        unit = precision if precision in ("year", "month") else "day"
        return self.say(f"a_{unit}", year=day.year, month=month, day=day.day)

    def period(self, name: str) -> str:
        """For 2021, 2021-03 or 2021-03-09."""
        parts = [int(part) for part in name.split("-")]
        return self.day(date(*[*parts, 1, 1][:3]), ("year", "month", "day")[len(parts) - 1])

    def tick(self, name: str) -> tuple[str, ...]:
        """A period in two short lines, the year below."""
        year, *rest = map(int, name.split("-"))
        if not rest:
            return (self.period(name),)
        month = self.say("month_names").split()[rest[0] - 1]
        above = self.say("tick_day" if rest[1:] else "tick_month", month=month, day=rest[-1])
        return above, self.say("a_year", year=year)

    def day_of(self, published: Published) -> str:
        day = self.day(published.day, published.precision)
        return self.say("about", what=day) if published.is_estimate else day

    def time_of(self, published: Published) -> str:
        """In the zone of its day, or empty."""
        if published.clock is None:
            return ""
        clock = f"{published.clock:%H:%M}"
        if published.precision == "hour":
            clock = self.say("about", what=clock)
        return self.say(f"zone_{published.zone}", clock=clock, zone=published.clock.tzname())

    def when(self, published: Published) -> str:
        return f"{self.day_of(published)} {self.time_of(published)}".strip()

    def moment(self, moment: datetime | None) -> str:
        if moment is None:
            return self.say("no_time")
        moment = moment.astimezone(UTC)
        return f"{self.day(moment.date())} {moment:%H:%M} UTC"

    def share(self, share: float) -> str:
        """Rounded, but never to all or nothing."""
        return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"

    def byline(self, article: Mapping[str, Any]) -> str:
        source = article.get("credited_source")
        authors = [name for name in article.get("authors") or () if name != source]
        parts = [self.say("by", names=self.say("comma").join(authors))] if authors else []
        return " · ".join(parts + ([self.say("credits", source=source)] if source else []))

    def likeness(self, article: Mapping[str, Any]) -> str:
        """A copy's kind and its share of text in common, or empty where they are not known."""
        if not article["copy_kind"] or article["similarity"] is None:
            return ""
        kind = self.name("copy", article["copy_kind"])
        return self.say("likeness", kind=kind, share=self.share(article["similarity"]))

    def delay(self, delay: timedelta, *, by_clock: bool, is_rough: bool) -> str:
        seconds = abs(delay.total_seconds())
        if seconds < 60:
            return self.say("same_time" if by_clock else "same_day")
        fitting = (
            (unit, size)
            for unit, size in _UNITS
            if seconds >= 2 * size or (unit == "days" and not by_clock)
        )
        unit, size = next(fitting, ("minutes", 60))
        length = self.say(unit, n=round(seconds / size))
        length = self.say("about", what=length) if is_rough else length
        return self.say("later" if delay > timedelta(0) else "earlier", length=length)
