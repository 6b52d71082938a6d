"""Holidays, as days of the calendar."""

from re import Match

from udfs.context.times.chinese.dates import YEAR, has_year, year_in
from udfs.context.times.chinese.lunar import lunar_date, lunar_year, year_holding
from udfs.context.times.chinese.story import CHINESE, Story
from udfs.context.times.chinese.words import whole
from udfs.context.times.values import Time, calendar_date, period

_HOLIDAYS = {
    "元旦": (1, 1),
    "情人节": (2, 14),
    "妇女节": (3, 8),
    "劳动节": (5, 1),
    "儿童节": (6, 1),
    "国庆节": (10, 1),
    "平安夜": (12, 24),
    "圣诞节": (12, 25),
}
# A name comes before any shorter one that it starts with.
_LUNAR_HOLIDAYS = {
    **dict.fromkeys(("春节", "农历新年"), (1, 1)),
    **dict.fromkeys(("除夕夜", "除夕", "大年夜"), (12, 30)),
    "元宵节": (1, 15),
    **dict.fromkeys(("端午节", "端午"), (5, 5)),
    **dict.fromkeys(("七夕节", "七夕"), (7, 7)),
    "中元节": (7, 15),
    **dict.fromkeys(("中秋节", "中秋"), (8, 15)),
    "重阳节": (9, 9),
    "腊八节": (12, 8),
}


@CHINESE.rule(rf"(?:{YEAR}的?)?(?P<name>{'|'.join(_HOLIDAYS)})")
def _holiday(match: Match[str], story: Story) -> Time:
    month, day = _HOLIDAYS[match["name"]]
    year = year_in(match, story) if has_year(match) else story.year_for(month, match)
    return calendar_date(year, month, day)


@CHINESE.rule(
    rf"(?:{YEAR}的?)?(?:农历)?(?:(?P<name>{'|'.join(_LUNAR_HOLIDAYS)})"
    r"|大?年(?:初(?P<early>[一二三四五六七八九十])(?![个些度直线季次系])|(?P<late>三十|(?:二十|廿)[八九])(?![个余多万])))"
)
def _lunar_holiday(match: Match[str], story: Story) -> Time:
    if match["name"]:
        month, day = _LUNAR_HOLIDAYS[match["name"]]
    else:
        month, day = 1 if match["early"] else 12, whole(match["early"] or match["late"])
    if has_year(match):
        year = year_in(match, story)
        year = year and year_holding(year, month, day)
    else:
        year = lunar_year(story, month, day, is_plan=story.is_plan(match))
    return period("day", lunar_date(year, month, day).earliest)
