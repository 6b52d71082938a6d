"""Dates, from centuries down to days, named outright or counted from the publish date."""

import re
from datetime import date, timedelta
from re import Match

from udfs.context.times import values
from udfs.context.times.chinese import words
from udfs.context.times.chinese.lunar import lunar_date, lunar_year
from udfs.context.times.chinese.story import CHINESE, Story
from udfs.context.times.chinese.words import SMALL, WEEK, whole
from udfs.context.times.values import Time, calendar_date, period

_DIGIT = "[零〇一二三四五六七八九]"
YEAR = (
    rf"(?:(?:公元)?(?P<year>[12]\d{{3}}|[一二]{_DIGIT}{{3}}|(?<=公元)\d{{1,3}}) 年度?"
    rf"|(?P<short>\d\d|{_DIGIT}{{2}})年"
    rf"|(?P<era>{'|'.join(words.ERAS)})(?P<era_year>元|\d{{1,3}}|{words.NUMERAL}{{1,4}})年"
    r"|(?P<step>大前|前|去|上|今|本|明|后|上一)年度?|(?P<told>[同当该次翌]|第二)年)"
)
_MONTH = r"(?P<month>1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九元正腊]) 月份?"
_DAY = (
    rf"(?:(?P<day>{SMALL}) [日号]|初(?P<early>[一二三四五六七八九十])"
    rf"|(?P<bare>[二三]?十{_DIGIT}?|廿{_DIGIT})(?![个人名万多余]))"
)
_STRETCH = "(?:[初底末中]|[上中下]旬)?"
_STEP = "(?P<steps>上{1,3}|下{1,3}|这|本)一?个?"


def year_in(match: Match[str], story: Story) -> int | None:
    if match["year"]:
        return whole(match["year"])
    if match["short"]:
        return values.full_year(whole(match["short"]), story.today)
    if match["era"]:
        return words.ERAS[match["era"]] + whole(match["era_year"]) - 1
    if match["told"]:
        return story.focus.year + (match["told"] not in "同当该") if story.focus else None
    return story.today.year + words.YEAR_STEPS.get(match["step"], 0) if story.today else None


def has_year(match: Match[str]) -> bool:
    return any(match[group] for group in ("year", "short", "era", "step", "told"))


@CHINESE.rule(rf"{YEAR}(?:年?[初底末]|年中)?")
def _lone_year(match: Match[str], story: Story) -> Time | None:
    if match["short"] and match["short"][0] not in "0零〇九":  # 30年 is a duration.
        return None
    if match["told"] == "当" and not story.in_sentence:  # "In those days".
        return Time("date", "PAST_REF")
    return calendar_date(year_in(match, story))


@CHINESE.rule(r"公元前 (\d{1,4}) 年")
def _year_before_era(match: Match[str], story: Story) -> Time:
    return Time("date", f"BC{int(match[1]):04}")


@CHINESE.rule(r"(?:19|20)\d\d(?= (?:[-~至到] (?:19|20)\d\d 年|$))")
def _year_in_digits(match: Match[str], story: Story) -> Time:
    return calendar_date(int(match[0]))


@CHINESE.rule(
    rf"(?:[农阴旧]历)?(?:{YEAR}的? )?(?:[农阴旧]历)?(?P<leap>闰)?{_MONTH}(?: {_DAY}|{_STRETCH})",
)
def _month_or_day(match: Match[str], story: Story) -> Time:
    month = 12 if match["month"] == "腊" else whole(match["month"])
    year = year_in(match, story) if has_year(match) else story.year_for(month, match)
    numeral = match["day"] or match["early"] or match["bare"]
    day = whole(numeral) if numeral else None
    old_era = match["era"] and match["era"] not in words.GREGORIAN_ERAS
    if old_era or match["early"] or re.search("[农阴旧]历|[正腊]月|闰", match[0]):
        month = -month if match["leap"] else month
        if not has_year(match):
            year = lunar_year(story, month, day, is_plan=story.is_plan(match))
        return lunar_date(year, month, day)
    if (month, day) == (2, 29) and not has_year(match) and year and year % 4:
        year = None
    return calendar_date(year, month, day)


@CHINESE.rule(r"([12]\d{3})([-/.])(\d\d?)\2(\d\d?)(?!\d|\.\d)")
def _year_first(match: Match[str], story: Story) -> Time:
    return calendar_date(int(match[1]), int(match[3]), int(match[4]))


@CHINESE.rule(r"(\d\d?)([-/])(\d\d?)\2([12]\d{3})(?!\d)")
def _year_last(match: Match[str], story: Story) -> Time:
    day, month = int(match[1]), int(match[3])
    return calendar_date(int(match[4]), *((month, day) if month <= 12 else (day, month)))


@CHINESE.rule(rf"(?:{_STEP}|(?P<told>[同当该次]))月(?:份?{_DAY}|{_STRETCH})")
def _near_month(match: Match[str], story: Story) -> Time:
    if match["told"]:
        month = period("month", story.focus, int(match["told"] == "次"))
    else:
        month = period("month", story.today, words.steps_of(match["steps"]))
    if not match["day"]:
        return month
    return _day_of(month.earliest, whole(match["day"]))


def _day_of(month: date | None, day: int) -> Time:
    return calendar_date(month.year, month.month, day) if month else calendar_date(None, None, day)


@CHINESE.rule(rf"(?P<day>{SMALL}) (?P<mark>[日号])(?![线楼机馆店内元游均])")
def _lone_day(match: Match[str], story: Story) -> Time | None:
    day = whole(match["day"])
    # 12号 is also a number on a door or a shirt, and 三日 is also three days.
    doubtful = match["mark"] == "号" or (not match["day"].isdigit() and day < 10)
    dated = re.match("[上下中]午|[早晚]|凌晨", story.text[match.end() : match.end() + 2])
    if doubtful and not (story.ends_range or dated):
        return None
    near = story.anchor
    if near and not story.in_sentence:
        if story.is_plan(match):
            near = values.shift(near, "month", int(day < near.day))
        elif day > near.day + 7:
            near = values.shift(near, "month", -1)
    return _day_of(near, day)


@CHINESE.rule(
    r"(?:(大前|大后|前|昨|今|本|明|后)|([同当次翌]|第二))(?:[天日]|(?<=[昨今明当前])(?=[早晚晨夜]))"
)
def _near_day(match: Match[str], story: Story) -> Time:
    if match[1]:
        return period("day", story.today, words.DAY_STEPS[match[1]])
    near = story.focus if story.latest and story.latest.unit == "day" else story.today
    return period("day", near, int(match[2] not in "同当"))


@CHINESE.rule(rf"(?:{_STEP})?{WEEK}(?:(?P<weekday>[一二三四五六日天])|(?P<end>末))?")
def _week(match: Match[str], story: Story) -> Time | None:
    steps = words.steps_of(match["steps"] or "")
    if not match["weekday"]:
        if not (match["steps"] or match["end"]):
            return None
        return period("weekend" if match["end"] else "week", story.today, steps)
    weekday = words.WEEKDAYS[match["weekday"]]
    if match["steps"]:
        return values.weekday_in_week(story.today, weekday, steps)
    ahead = 6 if story.is_plan(match) or story.ends_range else 0
    return values.nearest_weekday(story.anchor, weekday, ahead)


@CHINESE.rule(rf"{_STEP}(?P<unit>季度?|世纪)")
def _near_unit(match: Match[str], story: Story) -> Time:
    unit = "century" if match["unit"] == "世纪" else "quarter"
    return period(unit, story.today, words.steps_of(match["steps"]))


@CHINESE.rule("([年月])[初底末]")
def _edge_of_unit(match: Match[str], story: Story) -> Time:
    return period(words.UNITS[match[1]], story.anchor)


@CHINESE.rule(
    rf"(?:{YEAR}的? )?(?:第?(?P<quarter>[1-4一二三四])个?季度|(?P<half>[上下前后])个?半年"
    r"|(?P<season>[春夏秋冬])[季天])",
    rf"{YEAR}(?P<quarter>)(?P<half>)(?P<season>[春夏秋冬])(?![节运晚奥])",
)
def _part_of_year(match: Match[str], story: Story) -> Time | None:
    if match["quarter"] and "个" in match[0] and "第" not in match[0]:
        return None
    year = year_in(match, story) if has_year(match) else story.anchor.year if story.anchor else None
    if match["season"]:
        return values.season(year, words.SEASONS[match["season"]])
    if match["half"]:
        return values.part_of_year(year, "half", 1 if match["half"] in "上前" else 2)
    return values.part_of_year(year, "quarter", whole(match["quarter"]))


@CHINESE.rule(rf"{YEAR}的? (?P<side>第|前|头|最后) (?P<count>{SMALL}) 个?(?P<unit>月|{WEEK}|天)")
def _counted_in_year(match: Match[str], story: Story) -> Time:
    year, count, unit = year_in(match, story), whole(match["count"]), words.UNITS[match["unit"]]
    if year is None:
        return period(unit, None)
    if match["side"] == "第":
        # 4 January is always in the first ISO week.
        return period(unit, date(year, 1, 4 if unit == "week" else 1), count - 1)
    if match["side"] == "最后":
        last = date(year, 12, 31)
        first = values.shift(last + timedelta(days=1), unit, -count)
    else:
        first = date(year, 1, 1)
        last = values.shift(first, unit, count) - timedelta(days=1)
    if first > last:
        raise ValueError("an empty range")
    return Time("range", f"{first}/{last}", first, last)


@CHINESE.rule(
    rf"(?:(?P<century>{SMALL})|(?P<last>上)个?|本)世纪(?:(?P<tens>[1-9]0|[二三四五六七八九]十)年代)?{_STRETCH}",
    rf"(?P<century>1\d|20)?(?P<last>)(?P<tens>\d0|[二三四五六七八九]十) 年代{_STRETCH}",
)
def _century_or_decade(match: Match[str], story: Story) -> Time:
    unit = "decade" if match["tens"] else "century"
    if match["century"]:
        hundreds = whole(match["century"]) - ("世纪" in match[0])
    elif "世纪" not in match[0]:
        hundreds = 19
    elif story.today:
        hundreds = story.today.year // 100 - bool(match["last"])
    else:
        return period(unit, None)
    return period(unit, date(hundreds * 100 + whole(match["tens"] or "0") + 1, 1, 1))


@CHINESE.rule("(目前|现在|如今|当前|现今)|(最近|近日|日前|近期|近来|近年来?)|将来|未来|今后")
def _vague(match: Match[str], story: Story) -> Time:
    return Time("date", "PRESENT_REF" if match[1] else "PAST_REF" if match[2] else "FUTURE_REF")
