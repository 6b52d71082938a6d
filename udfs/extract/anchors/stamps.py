"""Finding stamps: dates that a page prints as labels, and not in a sentence or a headline."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice

from msgspec.structs import replace

from udfs.compiled.pages import AnyWord, dated_lines
from udfs.extract.anchors.pieces import badge_date, machine_dates
from udfs.extract.choose.story import HEADINGS
from udfs.extract.dates.found import FoundDate
from udfs.extract.dates.spellings import find_dates
from udfs.extract.layout import IS_CODE, Anchor, Block, Layout

# Longer blocks are prose, though one may open with a date.
_MAX_LABEL_LENGTH = 200
_OPENING_LENGTH = 32
# "Posted by the editors on", "5 min read".
_MAX_OTHER_WORDS = 60
_RELATIVE_WORDS = AnyWord((" ago", "esterday", "前", "昨天", "今天"))
_DIGITS = AnyWord("0123456789")
# So short a text may be a day and a month in any language.
_MAX_BARE_DATE_LENGTH = 14
_YEAR_HEADING = re.compile(r"[^\d©]{0,16}+((?:199|20\d)\d)(?:\D{0,3}+\d{1,3})?\D{0,12}+")
_YEAR_IN_URL = re.compile(r"/((?:199|20\d)\d)(?:/|$)")
_WORDS_OF_CHANGE = [
    *("update", "updated", "modified", "edited", "revised", "last post", "last reply"),
    *("更新", "修改", "编辑", "編輯", "最后", "最後"),
]
_CHANGED_WORD = AnyWord(_WORDS_OF_CHANGE, any_case=True)
_CHANGED = re.compile(
    rf"(?:{'|'.join(_WORDS_OF_CHANGE)})(?: on| at|于|於|时间|時間|日期)?\W*$", re.IGNORECASE
)
_SEPARATORS = (" - ", " – ", " — ", " | ", " · ", "(", "[", "（")
_RUNS_ON = re.compile(r",? (?!by |in |at |on )[a-z]|[，,]?[一-鿿]")
_AROUND_A_DATE = re.compile(
    r"(?:\W|posted|published|on|at|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}+|发[布表]于|(?:星期|周).)*+",
    re.IGNORECASE,
)
_SENTENCE_END = tuple(".。!！?？")


def stamps(layout: Layout, fetched_at: datetime | None) -> dict[int, date]:
    """The day that each block is stamped with, by the block's index, in reading order."""
    in_url = _YEAR_IN_URL.search(layout.url)
    # A site in the far east is a day ahead of the crawler.
    today = fetched_at.date() + timedelta(days=1) if fetched_at else None
    found = dict(_stamps_and_years(layout, int(in_url[1]) if in_url else None, fetched_at))
    named = {i for i, (stamp, _) in found.items() if _is_at_edge_of_link(layout.blocks[i], stamp)}
    if 2 * len(named) <= len(found):
        found = {index: each for index, each in found.items() if index not in named}
    swap = any(stamp.ambiguous for stamp, _ in found.values()) and _order_is_mistaken(layout, found)
    days: dict[int, date] = {}
    for index, (stamp, year) in found.items():
        day = _day(stamp, year, today, swap)
        if day and (today is None or day <= today):
            days[index] = day
    return days


def _stamps_and_years(
    layout: Layout, year: int | None, fetched_at: datetime | None
) -> Iterator[tuple[int, tuple[FoundDate, int | None]]]:
    """Each stamp, with the year of the last heading before it."""
    machine = machine_dates(layout)
    badge, badge_end = None, 0
    relative = _RELATIVE_WORDS.among(layout.texts, longest=_MAX_LABEL_LENGTH) if fetched_at else []
    dated = dated_lines(layout.texts, _MAX_LABEL_LENGTH, _OPENING_LENGTH)
    for index in sorted({*dated, *relative, *machine}):
        block = layout.blocks[index]
        text = block.text
        if block.marks & IS_CODE:
            continue
        if len(text) > _MAX_LABEL_LENGTH or (block.kept and text.endswith(_SENTENCE_END)):
            text = text[:_OPENING_LENGTH]
        if len(text) <= _MAX_BARE_DATE_LENGTH and (piece_of := badge_date(layout, index)):
            if index > badge_end or piece_of != badge:
                yield index, (piece_of, year)
                badge, badge_end = piece_of, index + 2
            continue
        is_short = len(block.text) - block.linked <= _MAX_OTHER_WORDS
        stamp = _stamp(layout, block, text, fetched_at if is_short and _is_relative(text) else None)
        is_exact = stamp and stamp.year and not (stamp.relative or stamp.ambiguous)
        if index in machine and is_short and not is_exact and not _CHANGED_WORD.is_in(text):
            stamp = replace(machine[index], start=len(block.text), end=len(block.text))
        if stamp:
            yield index, (stamp, year)
        elif (heading := _YEAR_HEADING.fullmatch(text)) and _is_year_heading(layout, block):
            year = int(heading[1])


def _is_relative(text: str) -> bool:
    """With no number, as in "an hour ago" and "yesterday", the line must be short."""
    return _RELATIVE_WORDS.is_in(text) and (len(text) <= _OPENING_LENGTH or _DIGITS.is_in(text))


def _stamp(
    layout: Layout, block: Block, text: str, fetched_at: datetime | None
) -> FoundDate | None:
    for found in find_dates(text, fetched_at=fetched_at, language=layout.language):
        if found.day and _is_label(block, found):
            if _CHANGED_WORD.is_in(text) and _CHANGED.search(text, 0, found.start):
                continue
            return None if found.relative and _is_vague(text, found) else found
    return None


def _is_label(block: Block, found: FoundDate) -> bool:
    text, spelled = block.text, block.text[found.start : found.end]
    if block.anchors and (headline := _headline_around(block, spelled)):
        return _is_at_edge_of_link(block, found) or _has_own_element(headline, spelled)
    if found.start <= 1:
        is_last = len(text) - block.linked - len(spelled) < 8
        return is_last or not _RUNS_ON.match(text, found.end)
    others = len(text) - block.linked - len(spelled)
    if text.endswith(_SENTENCE_END):
        return others < _MAX_OTHER_WORDS // 3
    return others <= _MAX_OTHER_WORDS or found.end == len(text)


def _headline_around(block: Block, spelled: str) -> Anchor | None:
    """The link that has the date among other words, unless the block has it elsewhere too."""
    for anchor in block.anchors:
        if spelled in anchor.text and not _AROUND_A_DATE.fullmatch(
            anchor.text.replace(spelled, "")
        ):
            return anchor if block.text.count(spelled) == anchor.text.count(spelled) else None
    return None


def _has_own_element(headline: Anchor, spelled: str) -> bool:
    texts = (" ".join(node.text().split()) for node in islice(headline.node.traverse(), 1, 16))
    return any(
        spelled in text and len(text) <= len(spelled) + 12 and text != headline.text
        for text in texts
    )


def _is_at_edge_of_link(block: Block, found: FoundDate) -> bool:
    """As in "2020-03-04 Minutes". It is a stamp if most on the page are so, or else a title."""
    text = block.text
    if block.linked <= len(text) - 3:
        return False
    opens = found.start <= 1 and len(text) > found.end + 1 and not block.inline_names
    closes = found.end >= len(text) - 1 and text.endswith(_SEPARATORS, 0, found.start)
    is_whole = found.year is not None and not found.relative and found.start < found.end
    return is_whole and (opens or closes)


def _is_vague(text: str, found: FoundDate) -> bool:
    """Weeks or months ago is no particular day."""
    return bool(re.search("week|month|year|[周週月年]", text[found.start : found.end]))


def _is_year_heading(layout: Layout, block: Block) -> bool:
    box = layout.boxes[block.box]
    if block.linked:  # a menu of archives, or a headline
        return len(block.text) <= 8 and (box.tag in HEADINGS or "year" in box.names)
    return len(block.text) <= 14 or box.tag in HEADINGS


def _order_is_mistaken(layout: Layout, found: dict[int, tuple[FoundDate, int | None]]) -> bool:
    """Whether 25/03/2020 elsewhere on the page shows that 04/03/2020 was read the wrong way."""
    month_first: dict[bool, set[bool]] = {True: set(), False: set()}
    for index, (stamp, _) in found.items():
        numbers = re.match(r"(\d\d?)[-/.]\d\d?[-/.]", layout.blocks[index].text[stamp.start :])
        if numbers and stamp.day != stamp.month:
            month_first[stamp.ambiguous].add(int(numbers[1]) == stamp.month)
    return len(month_first[False]) == 1 and month_first[True].isdisjoint(month_first[False])


def _day(stamp: FoundDate, year: int | None, today: date | None, swap: bool) -> date | None:
    """With no year on the page, a list means the last such day."""
    month, day = stamp.month, stamp.day or 1
    if swap and stamp.ambiguous:
        month, day = day, month
    year = stamp.year or year
    if year is None and today:
        year = today.year - ((month, day) > (today.month, today.day))
    try:
        return date(year, month, day) if year else None
    except ValueError:
        return None
