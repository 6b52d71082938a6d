"""Holidays, as days of the calendar."""

from re import Match

from udfs.context.times.chinese.dates import YEAR, has_year, lunar_date, year_in
from udfs.context.times.chinese.story import CHINESE, Story
from udfs.context.times.values import Time, calendar_date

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
_LUNAR_HOLIDAYS = {
    "春节": (1, 1),
    "除夕": (12, 30),
    "元宵节": (1, 15),
    "端午节": (5, 5),
    "中秋节": (8, 15),
    "重阳节": (9, 9),
}


@CHINESE.rule(rf"(?:{YEAR}的?)?(?P<name>{'|'.join(_HOLIDAYS | _LUNAR_HOLIDAYS)})")
def _holiday(match: Match[str], story: Story) -> Time:
    name = match["name"]
    month, day = (_HOLIDAYS | _LUNAR_HOLIDAYS)[name]
    year = year_in(match, story) if has_year(match) else story.year_for(month, match)
    if name in _HOLIDAYS:
        return calendar_date(year, month, day)
    # 2020年除夕 is the eve of 2020's new year.
    lunar = lunar_date(
        year - 1 if year and name == "除夕" and has_year(match) else year, month, day
    )
    return lunar._replace(
        value=f"{lunar.earliest.year:04}-XX-XX" if lunar.earliest else "XXXX-XX-XX"
    )
