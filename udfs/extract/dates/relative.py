"""Dates counted back from the fetch: "3 hours ago", "vor 2 Tagen", "昨天 08:15"."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from udfs.compiled.pages import AnyWord
from udfs.extract.dates.clocks import CHINA_OFFSET, SURE_OFFSETS, clock_beside
from udfs.extract.dates.found import FoundDate, Precision, exists

Span = tuple[int, int]

# When "yesterday" began depends on the zone. These languages are mostly written in one, give or
# take summer time; the rest count in UTC.
_HOME_OFFSETS = {
    **SURE_OFFSETS,
    **{"ru": 180, "tr": 180, "ar": 180, "fa": 210, "hi": 330, "bn": 360},
    **dict.fromkeys(("th", "vi", "id"), 420),
    **dict.fromkeys(("fi", "el", "ro", "bg", "uk", "he"), 120),
    **dict.fromkeys(("de", "fr", "it", "nl", "pl", "sv", "da", "no", "cs", "hu"), 60),
}

_UNIT_NAMES = {
    "second": "s sec secs second seconds sekunde sekunden seconde secondes seconden segundo"
    " segundos secondi sekund sekundy секунд секунды секунду 秒 秒钟",
    "minute": "m min mins minute minutes minuten minuto minutos minuti minuut minut minuty"
    " minutę минут минуты минуту 分 分钟 分鐘",
    "hour": "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore uur godz"
    " godzin godziny godzinę час часа часов 小时 小時 時間",
    "day": "d day days tag tagen jour jours día días dia dias giorno giorni dag dagen dzień dni"
    " день дня дней 天 日",
    "week": "w week weeks woche wochen semaine semaines semana semanas settimana settimane weken"
    " tydzień tygodnie tygodni неделю недели недель 周 週 星期 週間",
    "month": "mo month months monat monaten mois mes meses mês mese mesi maand maanden miesiąc"
    " miesiące miesięcy месяц месяца месяцев 个月 個月 ヶ月 か月",
    "year": "y yr yrs year years jahr jahren an ans año años ano anos anno anni jaar rok lata lat"
    " год года лет 年",
}
_UNITS = {name: unit for unit, names in _UNIT_NAMES.items() for name in names.split()}
_COUNTS = {
    **dict.fromkeys(("a", "an", "one", "einer", "einem", "un", "une", "una", "um", "uma"), 1),
    **{"een": 1, "半": 0.5, "两": 2, "兩": 2},
    **{numeral: count for count, numeral in enumerate("一二三四五六七八九十", 1)},
}
_DAYS_BACK = {
    name: days
    for days, names in enumerate(
        (
            "today heute aujourd'hui aujourd’hui hoy hoje oggi vandaag dzisiaj dziś сегодня"
            " 今天 今日",
            "yesterday gestern hier ayer ontem ieri gisteren wczoraj вчера 昨天 昨日",
            "vorgestern avant-hier anteayer anteontem eergisteren przedwczoraj позавчера 前天",
        )
    )
    for name in names.split()
}
_JUST_NOW = ("just now", "gerade eben", "à l'instant", "刚刚", "剛剛")

_COUNT = rf"\d{{1,3}} ?|(?:{'|'.join(word for word in _COUNTS if word.isascii())})[ ']"
_WORD = r"[^\W\d_]{1,9}"
_HAN_UNITS = "|".join(name for name in _UNITS if name >= "\u3040")
_PHRASE = re.compile(
    rf"\b(?:vor|il y a|hace|há) (?P<count1>{_COUNT})(?P<unit1>{_WORD})"
    rf"|\b(?P<count2>{_COUNT})(?P<unit2>{_WORD})\.? (?:ago|fa|geleden|temu|назад|atrás)\b"
    rf"|(?<![\d月十])(?P<count3>\d{{1,3}} ?|[半两兩一二三四五六七八九十])"
    rf"(?P<unit3>{_HAN_UNITS})[以之]?前"
    rf"|(?<![a-zа-я])(?P<word>{'|'.join([*_DAYS_BACK, *_JUST_NOW])})(?![a-zа-я])",
    re.IGNORECASE,
)
# A cheap test on lower-case text that ends in a space, which nearly all text fails.
RELATIVE_HINT = AnyWord([
    *(" ago", "vor ", "il y a", "hace ", "há ", "geleden", "temu", "назад", "atrás", "前"),
    *(f" fa{mark}" for mark in " .,)"), *_DAYS_BACK, *_JUST_NOW,
])  # fmt: skip


def relative_dates(text: str, fetched_at: datetime, language: str | None) -> Iterator[FoundDate]:
    """Each relative date in the text, to the precision of its unit. Try `RELATIVE_HINT` first."""
    for match in _PHRASE.finditer(text):
        in_han = match[0][-1] >= "\u3040" and language != "ja"
        offset = CHINA_OFFSET if in_han else home_offset(language)
        span, word = match.span(), (match["word"] or "").lower()
        found = None
        if word in _JUST_NOW:
            found = count_back(span, fetched_at, offset, 0, "minute")
        # In German and Dutch "hier" means "here".
        elif word in _DAYS_BACK and (word != "hier" or language == "fr"):
            found = days_back(text, span, fetched_at, offset, _DAYS_BACK[word], language)
        elif not word:
            count, name = (part.lower().strip(" '") for part in match.groups() if part)
            amount = int(count) if count.isdecimal() else _COUNTS.get(count)
            if amount is not None and name in _UNITS:
                found = count_back(span, fetched_at, offset, amount, _UNITS[name])
        if found:
            yield found


def home_offset(language: str | None) -> int:
    return _HOME_OFFSETS.get(language or "", 0)


def days_back(
    text: str, span: Span, fetched_at: datetime, offset: int, days: int, language: str | None
) -> FoundDate:
    """A day with a name, such as "yesterday", and the clock time beside it."""
    day = (fetched_at + timedelta(days=-days, minutes=offset)).date()
    parts = (day.year, day.month, day.day)
    clock = clock_beside(text, *span, day, language, floor=span[0])
    if clock is None:
        return FoundDate(*span, *parts, relative=True)
    start, end, time, stated_offset, precision = clock
    return FoundDate(start, end, *parts, precision, time, stated_offset, relative=True)


def count_back(
    span: Span, fetched_at: datetime, offset: int, amount: float, unit: str
) -> FoundDate | None:
    start, end = span
    now = fetched_at + timedelta(minutes=offset)
    if unit in ("month", "year"):
        months = int(amount * 12 if unit == "year" else amount)
        year, month = divmod(now.year * 12 + now.month - 1 - months, 12)
        if not exists(year, month + 1, None):
            return None
        if unit == "year":
            return FoundDate(start, end, year, 1, None, "year", relative=True)
        return FoundDate(start, end, year, month + 1, None, "month", relative=True)
    then = now - timedelta(**{unit + "s": amount})
    parts = (then.year, then.month, then.day)
    if unit == "week":
        # "2 weeks ago" spans seven days, so the day is only a guess.
        return FoundDate(start, end, then.year, then.month, None, "month", relative=True)
    if unit == "day":
        return FoundDate(start, end, *parts, relative=True)
    precision: Precision = "hour" if unit == "hour" else "minute"
    clock = then.time().replace(second=0, microsecond=0)
    return FoundDate(start, end, *parts, precision, clock, offset, relative=True)
