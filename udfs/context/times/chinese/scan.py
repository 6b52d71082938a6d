"""Find Chinese times, left to right, and join the two ends of a range."""

import re
from datetime import date, datetime

from udfs.context.times.chinese import clock, dates, holidays, lengths, words
from udfs.context.times.chinese.story import CHINESE, Story
from udfs.context.times.values import Found, Time
from udfs.language.han import simplify, tag_words

# Importing these registers their rules.
_RULE_MODULES = (dates, holidays, lengths, clock)

# Every expression holds one of these, at most _REACH characters from its start.
# Each alternative starts with one fixed character, which lets `re` skip other text.
_KEY = re.compile(
    "|".join("年月日号天周时点秒季早晚晨夜午节旦夕")
    + "|星期|礼拜|世纪|分钟|钟头|目前|当前|现[在今]|如今|最近|近[期来]|中秋|将来|未来|今后"
    + "".join(f"|{digit}[-/.:~至到][0-9]" for digit in range(10))
    + "|19[0-9][0-9]|20[0-9][0-9]"
)
_REACH = 10
_START = re.compile(
    r"(?<![0-9.A-Za-z])[0-9]|(?<![零〇一二两三四五六七八九十百千万第])[零〇一二两三四五六七八九十廿]"
    "|[公大前去上今本明后同当该次翌第农阴旧元正腊下这昨周星礼年月春夏秋冬目现如最近日将未过之几数半每"
    f"凌清早中午傍晚深夜{''.join(era[0] for era in words.ERAS)}情妇劳儿国平圣除端重闰]"
)
# Characters to either side that the segmenter is shown.
_WORD_REACH = 4
# Longer runs of characters seldom spell a time by chance.
_SHORT = 2
_IN_A_TITLE = re.compile("[^《》\n]{0,20}》")
_LINK = re.compile(" ?(?:起?[至到]|-{1,2}|~|([和与]))(?: )?")
_SENTENCE_END = re.compile("[。!?\n]")


def chinese_times(text: str, today: date | None, now: datetime | None) -> list[Found]:
    story = Story(words.in_plain_forms(text), today, now)
    plain = story.text
    found: list[Found] = []
    position = 0
    while key := _KEY.search(plain, position):
        position = max(position, key.start() - _REACH)
        while opening := _START.search(plain, position, key.start() + 1):
            start, position = opening.span()
            done = found[-1][1] if found else 0
            latest = story.latest
            story.in_sentence = bool(story.latest) and _follows_a_date(plain, found, start)
            match = _read(story, start)
            if match and not _is_a_coincidence(text, done, start, match[0]):
                found.append(_as_range(story, start, *match, done))
                position = found[-1][1]
                break
            story.latest = latest
        else:
            position = key.start() + 1
    return found


def _is_a_coincidence(text: str, floor: int, start: int, end: int) -> bool:
    """Whether the characters belong to other words, as 次月 does in 一次月全食, or to a title."""
    if text[start].isdigit():
        return False
    if end - start <= _SHORT and _IN_A_TITLE.match(text, end):
        return True
    at = max(floor, start - _WORD_REACH)
    for word, _ in tag_words(simplify(text[at : end + _WORD_REACH]), guess=False):
        first, at = at, at + len(word)
        # A word that ends with the whole time, such as 大半年, still refers to it.
        if first < start < at != end and word[0] not in "从自":
            return True
    return False


def _follows_a_date(plain: str, found: list[Found], start: int) -> bool:
    _, end, time = found[-1]
    return (
        time.earliest is not None
        and start - end < 80
        and not _SENTENCE_END.search(plain, end, start)
    )


def _read(story: Story, start: int) -> tuple[int, Time] | None:
    for end, time in CHINESE.matches(story.text, start, story):
        if time.unit == "day":
            end, time = clock.with_clock_after(time, end, story.text)
        if time.earliest and time.unit not in ("decade", "century"):
            story.latest = time
        return end, time
    return None


def _as_range(story: Story, start: int, end: int, first: Time, floor: int) -> Found:
    """Read on from 5月 to 5月至10月, whose value is an ISO 8601 interval."""
    link = _LINK.match(story.text, end)
    if not link or first.kind not in ("date", "time") or not first.unit:
        return start, end, first
    latest = story.latest
    story.ends_range, story.in_sentence = True, first.earliest is not None
    match = _read(story, link.end())
    story.ends_range = False
    if match:
        range_end, last = match
        between = story.text.startswith(("之间", "间"), range_end)
        in_order = not (first.earliest and last.latest) or first.earliest <= last.latest
        if last.kind in ("date", "time") and last.unit and in_order and (between or not link[1]):
            start -= start > floor and story.text[start - 1] in "从自"
            days = (first.earliest, last.latest) if first.earliest and last.latest else (None, None)
            return start, range_end, Time("range", f"{first.value}/{last.value}", *days)
    story.latest = latest
    return start, end, first
