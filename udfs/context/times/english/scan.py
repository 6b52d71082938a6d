"""Find English times: look for a word of time, then try the grammar just before it."""

import re
from datetime import date, datetime

from udfs.compiled.context import key_word_starts
from udfs.context.times import values
from udfs.context.times.english import clock, dates, holidays, lengths, relative, words
from udfs.context.times.english.ranges import with_ranges
from udfs.context.times.english.story import ENGLISH, Story
from udfs.context.times.values import Found, Time

# Importing these registers their rules.
_RULE_MODULES = (dates, holidays, relative, lengths, clock)

_PLAIN_FORMS = {"’": "'", "‘": "'", "–": "-", "—": "-", "‑": "-", "\xa0": " ", "\u202f": " "}
# Every expression holds one of these words, or a digit.
_KEY_WORDS = frozenset(
    [*words.UNITS, *words.SEASONS, *words.DAY_PARTS, *words.MONTHS, *words.DECADES]
    + re.findall("[a-z]+", words.FULL_MONTH)
    + [
        f"{day}day{s}"
        for day in ["mon", "tues", "wednes", "thurs", "fri", "satur", "sun"]
        for s in ("", "s")
    ]
    + str.split(
        "sept yesterday today tomorrow tonight overnight now nowadays currently current present "
        "moment recently formerly past time future noon midday midnight clock pm half hourly "
        "daily nightly weekly monthly quarterly yearly annually christmas halloween "
        "thanksgiving easter"
    )
)
# The words that may stand before the key word in an expression.
_LEADING_WORDS = frozenset(
    list(words.NUMBERS | words.ORDINALS | words.WEEKDAYS)
    + str.split(
        "the a an its this that these last next past coming following previous prior preceding "
        "same latest final latter recent few several many some couple of tens hundreds "
        "thousands hundred thousand million dozen and or to more full straight consecutive "
        "additional business trading working fiscal calendar every each per other right at near "
        "foreseeable immediate new good black cyber boxing memorial labor valentine s o ad "
        "tues thur thurs"
    )
)
_MAX_LEADING_WORDS, _MAX_LEADING_CHARACTERS = 6, 80
# Most numbers are amounts or counts, and need not go through the grammar.
_AMOUNT = re.compile(
    r"(?<=\$)\d|(?<=\d[.,])\d|[\d.,]{1,12}(?:%| (?:percent|cents|shares|people)\b)"
)
_SMALL_NUMBER = re.compile(r"(?<!')(?<!ad\s)(?<!a\.d\.\s)\d{1,3}(?: ([a-z]+)|[,.;)]\s)")
# The words that may follow a small number in an expression.
_AFTER_A_NUMBER = (_KEY_WORDS | _LEADING_WORDS) | set(str.split("am p bc bce b ce in billion"))
_LETTERS = re.compile("[a-z]+")
_WORDS_ONLY = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256))
_POINT_MODIFIER = re.compile(
    r"\b(?:(?:the\s)?(?:early|late|mid)[-\s]|(?:earlier|later|early|late)\s(?:in\s)?"
    r"|the\s(?:end|beginning|start|middle|rest)\sof\s)$"
)
_LENGTH_MODIFIER = re.compile(
    r"\b(?:about|almost|nearly|roughly|at\sleast|(?:more|less)\sthan|up\sto)\s$"
)
_LONGEST_MODIFIER = 20


def english_times(text: str, today: date | None, now: datetime | None) -> list[Found]:
    plain = text
    for character, replacement in _PLAIN_FORMS.items():
        plain = plain.replace(character, replacement)
    # Unlike str.lower, this keeps every offset.
    ascii_lower = plain.encode("ascii", "replace").lower()
    story = Story(text, ascii_lower.decode(), today, now)
    spaced = ascii_lower.translate(_WORDS_ONLY).decode()
    found: list[Found] = []
    done = 0
    for position in key_word_starts(spaced, _KEY_WORDS):
        if position < done or _is_no_time(story.lower, position):
            continue
        for start in _starts(spaced, position, done):
            if match := _read(story, start, position):
                end, time = match
                found.append((_with_modifier(story.lower, start, time, done), end, time))
                story.note(start, end, time)
                done = end
                break
    return with_ranges(found, story.lower)


def _is_no_time(lower: str, position: int) -> bool:
    if not lower[position].isdigit():
        return False
    if (number := _SMALL_NUMBER.match(lower, position)) and number[1] not in _AFTER_A_NUMBER:
        return True
    return _AMOUNT.match(lower, position) is not None


def _starts(spaced: str, position: int, floor: int) -> list[int]:
    """Where an expression that holds the word at `position` may start, leftmost first."""
    starts = [position]
    before = spaced[max(0, position - _MAX_LEADING_CHARACTERS) : position].split(" ")[:-1]
    for token in reversed(before[-_MAX_LEADING_WORDS:]):
        position -= len(token) + 1
        if position < floor or (token and token not in _LEADING_WORDS):
            break
        if token and token not in ("of", "and", "or", "to"):
            starts.append(position)
    return starts[::-1]


def _read(story: Story, start: int, key: int) -> tuple[int, Time] | None:
    text, lower = story.text, story.lower
    before = text[max(0, start - 2) : start]
    if before[-1:].isalpha() and not before[-1] > "\u2e80":  # The tail of an accented word.
        return None
    if before[-1:] in ("/", "_", "=", "@") or (before[:1].isdigit() and before[1:] in tuple(".,:")):
        return None  # Part of an address or of a longer number.
    # The words up to the key word recur from text to text, but whole numbers do not.
    word = _LETTERS.match(lower, key)
    prefix_length = (word.end() if word else key + 1) - start
    for end, time in ENGLISH.matches(lower, start, story, prefix_length):
        if end <= key:
            break
        if "\xc0" <= text[end : end + 1] <= "\u024f":
            continue
        if time.kind == "time":
            return _with_date_after(story, end, time)
        if time.unit == "day":
            return clock.with_clock_after(time, end, lower)
        return end, time
    return None


def _with_date_after(story: Story, end: int, time: Time) -> tuple[int, Time]:
    """Extend "9 p.m." to "9 p.m. on Friday", and "the night" to "the night of 3 May"."""
    if link := clock.TO_DATE.match(story.lower, end):
        for date_end, day in ENGLISH.matches(story.lower, link.end(), story):
            if day.unit == "day" and day.kind == "date":
                return date_end, values.at_clock(day, time.value.partition("T")[2])
    return end, time


def _with_modifier(lower: str, start: int, time: Time, floor: int) -> int:
    pattern = _LENGTH_MODIFIER if time.kind == "duration" else _POINT_MODIFIER
    modifier = pattern.search(lower, max(floor, start - _LONGEST_MODIFIER), start)
    return modifier.start() if modifier else start
