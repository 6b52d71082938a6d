"""Dates in other calendars and numerals, each as its Gregorian day."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from hijridate import Hijri

from udfs.extract.dates.found import Spelling

# The Gregorian year before each era's first.
_ERAS = {"民國": 1911, "民国": 1911, "令和": 2018, "平成": 1988, "R": 2018, "H": 1988}
_NUMERAL = "[〇○零一二三四五六七八九十百]"
_IN_HAN = re.compile(
    rf"(?:(?:中[華华])?(?P<era>民[國国]|令和|平成) ?(?P<count>\d{{1,3}}|元|{_NUMERAL}{{1,5}})"
    rf"|(?<![\d元前])(?P<minguo>1[0-3]\d)|(?P<year>[一二][〇○零一二三四五六七八九OО0]{{3}}))"
    rf" ?(?:年?[(（]\d{{4}}年?[)）]年?|年) ?(?P<month>\d\d?|{_NUMERAL}{{1,2}}) ?月"
    rf" ?(?P<day>\d\d?|{_NUMERAL}{{1,3}}) ?日"
)
_MAY_BE_IN_HAN = re.compile(r"年(?<!(?:19|20)\d\d年)|[)）]年")
# A further number would make it an IP address or a telephone number.
_THREE_NUMBERS = re.compile(r"(\d(?<![\d./-]\d)\d{0,3})([-/.])(\d\d?)\2(\d{1,4})(?!\d|[-/.]\d)")
_INITIAL = re.compile(r"(?<![A-Za-z])[RH]\Z|民[國国] ?\Z")

_BUDDHIST_ERA = 543
# Years that can only be of one calendar, given the page's language.
_MINGUO, _BUDDHIST = range(100, 140), range(2500, 2700)
_SOLAR, _LUNAR = range(1370, 1430), range(1411, 1500)
_SOLAR_MONTHS = (
    "فروردین/حمل اردیبهشت/ثور خرداد/جوزا تیر/سرطان مرداد/امرداد/اسد شهریور/سنبله مهر/میزان"
    " آبان/عقرب آذر/قوس دی/جدی بهمن/دلو اسفند/حوت"
)
_LUNAR_MONTHS = (
    "محرم صفر ربيع_الأول/ربيع_أول ربيع_الآخر/ربيع_الثاني جمادى_الأولى/جمادى_الأول"
    " جمادى_الآخرة/جمادى_الآخر/جمادى_الثانية/جمادى_الثاني رجب شعبان رمضان شوال ذو_القعدة/ذي_القعدة"
    " ذو_الحجة/ذي_الحجة"
)
# Writers use these letters for each other.
ARABIC_VARIANTS = str.maketrans("یىکأإآ", "ييكااا")
_DAY_NAME_YEAR = re.compile(
    r"(?<!\d)(\d\d?)[ /-]*(?:من )?([^\W\d]+(?: [^\W\d]+)?)[ ,،/-]*(1[34]\d\d)(?!\d)"
)
_SOLAR_NEW_YEAR_1375 = date(1996, 3, 20)


def _by_name(months: str) -> dict[str, int]:
    forms = enumerate(months.translate(ARABIC_VARIANTS).split(), 1)
    return {name.replace("_", " "): month for month, each in forms for name in each.split("/")}


_SOLAR_NAMES, _LUNAR_NAMES = _by_name(_SOLAR_MONTHS), _by_name(_LUNAR_MONTHS)


def in_other_calendars(text: str, language: str | None) -> Iterator[Spelling]:
    """Thai months are Gregorian, so `locales` reads those that are spelt out."""
    if "年" in text and _MAY_BE_IN_HAN.search(text):
        yield from _in_han(text, language)
    if language in ("fa", "ps", "ar", "ur"):
        yield from _with_a_hijri_month(text)
    if language in ("zh", "ja", "th", "fa", "ps", "ar"):
        for match in _THREE_NUMBERS.finditer(text):
            if spelling := _in_numbers(match, language):
                yield spelling


def _in_han(text: str, language: str | None) -> Iterator[Spelling]:
    """民國113年5月20日, 令和6年4月12日, and as notices are signed: 二〇二〇年一月十五日."""
    for match in _IN_HAN.finditer(text):
        if match["year"]:
            year = _han_number(match["year"])
        elif match["era"] or language == "zh":
            year = _ERAS[match["era"] or "民國"] + _han_number(match["count"] or match["minguo"])
        else:
            continue
        yield Spelling(*match.span(), year, _han_number(match["month"]), _han_number(match["day"]))


def _han_number(numerals: str) -> int:
    """Counted, as 一百一十三, or digit by digit, as 一一三. An era's first year is 元."""
    if numerals.isdecimal():
        return int(numerals)
    total = number = 0
    for numeral in numerals.replace("元", "一"):
        if unit := {"十": 10, "百": 100}.get(numeral):
            total, number = total + unit * (number or 1), 0
        else:
            number = 10 * number + "一二三四五六七八九".find(numeral) + 1
    return total + number


def _in_numbers(match: re.Match[str], language: str | None) -> Spelling | None:
    start, end = match.span()
    year, month, day = int(match[1]), int(match[3]), int(match[4])
    if language in ("zh", "ja"):
        era = _INITIAL.search(match.string, max(0, start - 3), start)
        if era and era[0].isascii() == (language == "ja"):
            return Spelling(era.start(), end, _ERAS[era[0].strip()] + year, month, day)
        is_minguo = language == "zh" and year in _MINGUO
        return Spelling(start, end, _ERAS["民國"] + year, month, day) if is_minguo else None
    if day > 31:
        year, day = day, year
    if language == "th":
        return Spelling(start, end, from_buddhist(year), month, day)
    convert = _from_lunar if language == "ar" else _from_solar
    return _spelling(match, convert(year, month, day))


def from_buddhist(year: int) -> int:
    """The Gregorian year of one that a Thai page writes in full or as its last two digits."""
    year += 2500 if 40 <= year < 100 else 0
    return year - _BUDDHIST_ERA if year in _BUDDHIST else year


def _with_a_hijri_month(text: str) -> Iterator[Spelling]:
    for match in _DAY_NAME_YEAR.finditer(text.translate(ARABIC_VARIANTS).replace("\u200c", " ")):
        day, name, year = int(match[1]), match[2].removesuffix("ماه").strip(), int(match[3])
        solar = _from_solar(year, _SOLAR_NAMES.get(name, 0), day)
        if spelling := _spelling(match, solar or _from_lunar(year, _LUNAR_NAMES.get(name, 0), day)):
            yield spelling


def _spelling(match: re.Match[str], day: date | None) -> Spelling | None:
    return Spelling(*match.span(), day.year, day.month, day.day) if day else None


def _from_solar(year: int, month: int, day: int) -> date | None:
    """Iran's and Afghanistan's calendar: in these years, 8 of every 33 are leap years."""
    if year not in _SOLAR or not 1 <= month <= 12 or not 1 <= day <= (31 if month <= 6 else 30):
        return None
    years = year - 1375
    days = 365 * years + (8 * years + 32) // 33 + 30 * (month - 1) + min(month - 1, 6) + day - 1
    return _SOLAR_NEW_YEAR_1375 + timedelta(days=days)


def _from_lunar(year: int, month: int, day: int) -> date | None:
    """The Islamic calendar as Saudi Arabia reckons it. Other countries can be a day apart."""
    with suppress(ValueError):
        if year in _LUNAR:
            return Hijri(year, month, day).to_gregorian()
    return None
