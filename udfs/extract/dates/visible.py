"""Dates in the body of a page, each with the evidence of its words and its place."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from selectolax.lexbor import LexborNode

from udfs.compiled.pages import dated_lines, may_have_date
from udfs.extract.dates.elements import element_mentions
from udfs.extract.dates.evidence import LIKELY, prior
from udfs.extract.dates.found import FoundDate
from udfs.extract.dates.labels import read_labels
from udfs.extract.dates.mention import Mention
from udfs.extract.dates.position import LONGEST_LINE, Positions
from udfs.extract.dates.spellings import find_dates

# Where to look: around the headline, which is enough to check the page's metadata; in the article
# if its byline has a date, and else on the whole page; or on the whole page in any case.
Reach = Literal["byline", "as_needed", "page"]

_DIGITS = re.compile(r"\d+")

_PROSE = {"sentence", "long_line", "dateline"}
_DATES_A_PARAGRAPH = {"dateline", "label_published", "about_itself"}
_LABELS = {"label_published", "label_modified"}
_MARKS_OF_A_DATE = {
    *(*_LABELS, "byline", "has_clock"),
    *("named_published", "named_date", "named_byline"),
}

# In characters. A paragraph is read only where it opens.
_OPENING, _LONGEST_BYLINE, _LONGEST_RELATIVE_LINE = 100, 160, 70
# Blocks before and after the headline or the ends of the body, where bylines are.
_BEFORE, _AFTER_HEADLINE, _INTO_BODY, _AFTER_BODY = 6, 14, 5, 8
# A page with more is a list, and only those nearest to the article can matter.
_MAX_LINES, _MAX_IN_A_LINE = 60, 4
_LONG_LIST = 4


def body_mentions(
    positions: Positions,
    elements: list[LexborNode],
    language: str | None,
    fetched_at: datetime | None,
    reach: Reach,
) -> list[Mention]:
    near = {
        index
        for start, after in ((positions.headline, _AFTER_HEADLINE), (positions.first, _INTO_BODY))
        if start is not None
        for index in range(max(0, start - _BEFORE), min(len(positions.blocks), start + after))
    }
    only = near if reach == "byline" else None
    mentions = list(element_mentions(positions, elements, language, only))
    marked = {(each.block, each.found.month, each.found.day) for each in mentions}
    for mention in _in_text(positions, near, language, fetched_at, reach):
        if (mention.block, mention.found.month, mention.found.day) in marked:
            mention.evidence.append("marked_up")
        mentions.append(mention)

    places = {index: positions.describe(index) for index in {each.block for each in mentions}}
    for mention in mentions:
        mention.modified = _is_an_update(mention.evidence)
        # A page that speaks of itself may do so anywhere, and wikis do in their footers.
        if "about_itself" in mention.evidence and "in_comments" not in places[mention.block]:
            continue
        mention.evidence += places[mention.block]
    _mark_lists(positions, mentions)
    return mentions


def _in_text(
    positions: Positions,
    near: set[int],
    language: str | None,
    fetched_at: datetime | None,
    reach: Reach,
) -> list[Mention]:
    """In reading order. `near` are the blocks where a byline may be."""
    if reach == "byline":
        short = (i for i in sorted(near) if len(positions.texts[i]) <= _LONGEST_BYLINE)
        dated = [index for index in short if may_have_date(positions.texts[index])]
        return [each for index in dated for each in _in_line(positions, index, language, None)]
    # "3 hours ago" is worth reading only in a byline, and when the page gives nothing better.
    mentions = [each for index in near for each in _in_line(positions, index, language, fetched_at)]
    is_dated = reach != "page" and any(_is_a_dated_byline(positions, each) for each in mentions)
    for index in _dated(positions, near, in_article_only=is_dated):
        mentions += _in_line(positions, index, language, None)
    return sorted(mentions, key=lambda mention: mention.block)


def _is_a_dated_byline(positions: Positions, mention: Mention) -> bool:
    """Whether it is a whole date of publication, and stands between the headline and the text."""
    found, headline = mention.found, positions.headline
    is_whole = found.year and found.day and not (found.relative or found.ambiguous)
    if not is_whole or headline is None or not headline < mention.block <= (positions.first or 0):
        return False
    evidence = mention.evidence + positions.describe(mention.block)
    return prior(evidence) >= LIKELY and not _is_an_update(evidence)


def _dated(positions: Positions, near: set[int], *, in_article_only: bool) -> list[int]:
    """The other lines that may have a date."""
    dated = dated_lines(positions.texts, LONGEST_LINE, _OPENING)
    if in_article_only:  # no teaser or comment could outweigh the byline
        start, end = positions.headline or 0, (positions.last or 0) + _AFTER_BODY
        dated = [index for index in dated if start < index < end]
    if len(dated) > _MAX_LINES:
        # A footer may say when the page was last edited.
        ends = (positions.start or 0, positions.last or 0, len(positions.blocks))
        dated.sort(key=lambda index: min(abs(index - end) for end in ends))
    return [index for index in dated[:_MAX_LINES] if index not in near]


def _in_line(
    positions: Positions, index: int, language: str | None, fetched_at: datetime | None
) -> Iterator[Mention]:
    text = positions.blocks[index].text
    is_a_paragraph = len(text) > LONGEST_LINE
    line = text[:_OPENING].rpartition(" ")[0] if is_a_paragraph else text
    fetched_at = fetched_at if len(text) <= _LONGEST_RELATIVE_LINE else None
    dates = find_dates(line, fetched_at=fetched_at, language=language)[:_MAX_IN_A_LINE]
    for order, found in enumerate(dates):
        floor = dates[order - 1].end if order else 0
        ceiling = dates[order + 1].start if order + 1 < len(dates) else LONGEST_LINE
        evidence = ["text", *read_labels(text, found.start, found.end, floor, ceiling)]
        if is_a_paragraph and _DATES_A_PARAGRAPH.isdisjoint(evidence):
            continue
        if len(dates) > 1 and "alone" in evidence:
            evidence.remove("alone")
        if order:
            evidence.append("second_in_line")
        elif found.start == 0 and "alone" in evidence:
            evidence += positions.label_above(index)
        evidence += positions.names_around(index) + _shape(found)
        if found.year is None and index == positions.headline:
            continue
        if not _is_incidental(found, text[found.start : found.end], evidence):
            shown = text[max(floor, found.start - 30) : found.end].strip()
            yield Mention("text", shown, found, evidence, block=index)


def _shape(found: FoundDate) -> list[str]:
    evidence = ["has_clock"] if found.clock is not None else []
    if found.relative:
        evidence.append("relative")
    elif found.year is None:
        evidence.append("no_year")
    elif found.day is not None and found.end - found.start <= len("31.12.99"):
        evidence.append("short_spelling")
    return evidence


def _is_incidental(found: FoundDate, spelt: str, evidence: list[str]) -> bool:
    """Prose often has "today" or "3 March". They count only if marked as a date."""
    if found.year and found.day and not found.relative:
        return False
    if not _PROSE.isdisjoint(evidence):
        return True
    if found.relative and found.precision == "day" and not _DIGITS.search(spelt):
        # A lone "Today" is as likely a menu item, a heading or part of a paper's name.
        is_labelled = not _LABELS.isdisjoint(evidence) and "byline" not in evidence
        return not (is_labelled or "alone" in evidence) or _MARKS_OF_A_DATE.isdisjoint(evidence)
    needs_more = found.day is None
    return _MARKS_OF_A_DATE.isdisjoint(evidence) and (needs_more or "alone" not in evidence)


def _is_an_update(evidence: list[str]) -> bool:
    if "itemprop_modified" in evidence or "label_modified" in evidence:
        return True
    return "named_modified" in evidence and not (
        "named_published" in evidence or "label_published" in evidence
    )


def _mark_lists(positions: Positions, mentions: list[Mention]) -> None:
    """Different dates in elements of one tag, class and depth are a list, such as of comments."""
    if len(mentions) < 2:
        return
    groups: defaultdict[tuple[object, ...], list[Mention]] = defaultdict(list)
    for each in mentions:
        if _PROSE.isdisjoint(each.evidence):
            box = positions.boxes[positions.blocks[each.block].box]
            names = _DIGITS.sub("", box.names)
            groups[each.source, box.tag, names, box.depth, each.modified].append(each)
    for members in groups.values():
        lines = len({each.block for each in members})
        if lines < 2 or len({(each.found.month, each.found.day) for each in members}) < 2:
            continue
        if _is_a_thread(positions, members):
            members[0].evidence.append("starts_thread")
        for each in members:
            first = each.block == members[0].block
            each.evidence.append("first_of_list" if first else "later_in_list")
            if "beside_link" in each.evidence and "starts_thread" not in each.evidence:
                each.evidence.append("list_of_links")
            if lines >= _LONG_LIST:
                each.evidence.append("long_list")


def _is_a_thread(positions: Positions, members: list[Mention]) -> bool:
    """Posts run forward in time from the top of the page. Teasers run back; comments start late."""
    first, second = members[0], next(each for each in members if each.block != members[0].block)
    if first.block < (positions.headline or 0) or "beside_link" in first.evidence:
        return False
    at_the_top = positions.first is None or first.block <= positions.first + 1
    days = [each.day for each in members]
    return at_the_top and second.block > first.block + 1 and days == sorted(days)
