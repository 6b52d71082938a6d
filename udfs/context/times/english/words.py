"""The English vocabulary of time."""

from collections.abc import Iterable


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


MONTHS = _numbered("jan feb mar apr may jun jul aug sep oct nov dec")
WEEKDAYS = _numbered("mon tue wed thu fri sat sun", 0)
SEASONS = {"spring": "SP", "summer": "SU", "autumn": "FA", "fall": "FA", "winter": "WI"}
DAY_PARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI"}
ONES = _numbered("one two three four five six seven eight nine")
TEENS = _numbered(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
NUMBERS = ONES | TEENS | TENS
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
)
DECADES = _numbered("twenties thirties forties fifties sixties seventies eighties nineties", 20, 10)
_SINGULAR = "second minute hour day week weekend fortnight month quarter year decade"
UNITS = {unit + plural: unit for unit in _SINGULAR.split() for plural in ("", "s")} | {
    "century": "century",
    "centuries": "century",
    "millennium": "millennium",
    "millennia": "millennium",
    "night": "day",
    "nights": "day",
    "hrs": "hour",
    "mins": "minute",
    "yrs": "year",
}

FULL_MONTH = (
    "(?:january|february|march|april|may|june|july|august|september|october|november|december)"
)
MONTH = rf"(?P<month>{FULL_MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
# Not the start of a longer number, a clock time or a share.
WHOLE = r"(?![.,:]\d|\d|%)"
YEAR = rf"(?:1\d|20)\d\d{WHOLE}"
SEASON = f"(?P<season>{any_of(SEASONS)})"
DAY_PART = f"(?P<part>{any_of(DAY_PARTS)})"
UNIT = any_of(UNITS)
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|{any_of(ORDINALS)})"
_BELOW_100 = rf"(?:{any_of(TENS)}(?:[-\s]{any_of(ONES)})?|{any_of(ONES | TEENS)})"
NUMBER = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,4}}(?:\.\d\d?| 1/2)?|{_BELOW_100}|an?)"
    r"(?: (?:hundred|thousand|million|billion|dozen))?"
)
VAGUE = "(?:(?:a )?few|several|many|some|(?:a )?couple(?: of)?|(?:tens|hundreds|thousands) of)"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}


def count_of(words: str | None) -> float | None:
    """Read a match of NUMBER. Anything else, such as "several", is None."""
    total = 0.0
    for word in (words or "").replace("-", " ").split() or [""]:
        if word == "1/2":
            total += 0.5
        elif word[:1].isdigit():
            total += float(word.replace(",", ""))
        elif word in _SCALES:
            total *= _SCALES[word]
        elif word in NUMBERS or word in ("a", "an"):
            total += NUMBERS.get(word, 1)
        else:
            return None
    return total


def ordinal_of(word: str) -> int:
    return ORDINALS.get(word) or int(word[:-2])
