"""Durations, offsets (三天前) and times that repeat."""

import re
from re import Match

from udfs.context.times import values
from udfs.context.times.chinese import words
from udfs.context.times.chinese.story import CHINESE, Story
from udfs.context.times.chinese.words import NUMBER, SMALL, WEEK
from udfs.context.times.values import Time, duration

_COUNT = rf"(?:[几数][十百千]?|十几|半|{NUMBER})"
_FIRST_UNIT = (
    rf"(?:个[半多]?(?:月|世纪|季度|钟头|小时|{WEEK})"
    rf"|年(?![级代]|一度)|{WEEK}(?![岁年])|天|日(?=内)|小时|分钟|秒钟?)"
)
_FIRST_PART = rf"{_COUNT} [多余]?{_FIRST_UNIT}"
_NEXT_PART = rf"[又零多余]?{NUMBER} (?:{_FIRST_UNIT}|时|分(?!之))"
_PART = re.compile(rf"({_COUNT}) ?[多余]?个?(半)?多?({'|'.join(words.UNITS)})")


@CHINESE.rule(
    rf"(?:过去|未来|最近|今后|近|之?[前后])?的? (?<!第)"
    rf"(?P<parts>{_FIRST_PART}(?:{_NEXT_PART}){{0,5}})"
    r"(?P<half>半)?多?(?:[之以]?(?P<side>[前后]))?"
)
def _length(match: Match[str], story: Story) -> Time | None:
    if match[0][0] in "的 " or re.match(r"[12]\d{3} ?年|[一二][零〇九八]..年", match["parts"]):
        return None
    parts = [
        (_count(count, half), words.UNITS[unit])
        for count, half, unit in _PART.findall(match["parts"])
    ]
    count, unit = parts[-1]
    if match["half"] and count is not None:
        parts[-1] = count, unit = count + 0.5, unit
    if not match["side"] or len(parts) > 1:
        return duration(parts)
    sign = -1 if match["side"] == "前" else 1
    if count is None:
        return Time("date", "PAST_REF" if sign < 0 else "FUTURE_REF")
    if sign > 0 and story.latest and not story.is_plan(match):
        return values.away(unit, count, story.focus, None)
    return values.away(unit, sign * count, story.today, story.clock)


def _count(numeral: str, half: str) -> float | None:
    if numeral == "半":
        return 0.5
    # 两三天 is "two or three days", not 23.
    if re.search("[几数]|[一二两三四五六七八九]{2}", numeral):
        return None
    return words.number_of(numeral) + (0.5 if half else 0)


@CHINESE.rule(
    rf"每隔?(?P<count>{NUMBER})?个?(?P<unit>年|季度|月|{WEEK}|天|日(?![邮郵电電新经經镜鏡])|小时|分钟|秒)"
)
def _every_unit(match: Match[str], story: Story) -> Time:
    return duration(
        [(_count(match["count"] or "1", ""), words.UNITS[match["unit"]])], "set"
    )._replace(unit="day" if match[0] in ("每天", "每日") else "")


@CHINESE.rule(rf"每个?逢?{WEEK}([一二三四五六日天])(?![次个])")
def _every_weekday(match: Match[str], story: Story) -> Time:
    return values.weekday_in_week(None, words.WEEKDAYS[match[1]])._replace(kind="set")


@CHINESE.rule(rf"每(?:年的?(?P<month>{SMALL})|个?)月(?:(?P<day>{SMALL})[日号])?")
def _every_date(match: Match[str], story: Story) -> Time:
    month, day = (words.whole(match[part]) if match[part] else None for part in ("month", "day"))
    return values.calendar_date(None, month, day)._replace(kind="set")
