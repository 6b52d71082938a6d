"""What resolves an incomplete time: the publish date, and the time that the text named last."""

from dataclasses import dataclass
from datetime import date, datetime
from re import Match

from udfs.context.times.rules import Grammar
from udfs.context.times.values import Time, year_of

# News looks back further than it looks ahead, unless it says 将 (will).
_MONTHS_AHEAD, _MONTHS_AHEAD_IN_A_PLAN = 3, 10
_CLAUSE = 12


@dataclass
class Story:
    text: str
    today: date | None
    clock: datetime | None
    latest: Time | None = None
    # Whether `latest` is in the sentence being read, and so supplies missing parts of a date.
    in_sentence: bool = False
    ends_range: bool = False

    @property
    def focus(self) -> date | None:
        """The day that 同年 (that year) and 次日 (the next day) count from."""
        return self.latest.earliest if self.latest else self.today

    @property
    def anchor(self) -> date | None:
        return self.focus if self.in_sentence else self.today

    def is_plan(self, match: Match[str]) -> bool:
        before = self.text[max(0, match.start() - _CLAUSE) : match.start()].rpartition("。")[2]
        after = self.text[match.end() : match.end() + 3]
        return "将" in after or any(cue in before for cue in ("将", "定于", "计划", "预计", "拟"))

    def year_for(self, month: int, match: Match[str]) -> int | None:
        if self.ends_range:
            return year_of(month, self.focus, 11)
        if self.in_sentence and self.focus:
            return self.focus.year
        ahead = _MONTHS_AHEAD_IN_A_PLAN if self.is_plan(match) else _MONTHS_AHEAD
        return year_of(month, self.today, ahead)


CHINESE: Grammar[Story] = Grammar(space=r"\x20?")
