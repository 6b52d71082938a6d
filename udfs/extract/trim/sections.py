"""What follows the story and reads like more of it: other stories, teasers and comments."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, takewhile

from udfs.extract.dates.spellings import find_dates
from udfs.extract.layout import IS_CODE, Block, Box, Layout
from udfs.extract.signs import claims_to_be_a_thread, declared_type
from udfs.extract.trim.asides import HEADINGS, MAX_LABEL, MAX_LINKS, is_link, leads_on_site, plain
from udfs.extract.trim.phrases import COMMENTS_LABEL, OF_A_COMMENT, POINTER

_CUT_SHORT = re.compile(
    r"(?:\.\.\.|…|read more|continue reading|[阅閱][读讀]全文|[详詳][细細情])\W{0,3}$", re.I
)
_ROUND_UP = re.compile(r"^(?:the )?\d\d?\b|\b(?:best|top \d+)\b", re.I)
_FIRST_NAME = re.compile(r"\s*([^\s\d]*)")
# A teaser has a title, a blurb and perhaps a label, an author and a date.
MAX_TEASER_BLOCKS, MAX_TEASER_LENGTH = 8, 700
# In UTF-8. A shorter link is a tag, or "More".
MIN_TITLE = 10
# Cards that score under this share of the story need no label to be teasers.
DOUBTED = 0.85
# Blocks between a headline and its date, or between a label and what it leads.
_NEAR = 4
# Groups of cards may nest, and each costs its size.
_MAX_GROUPS = 50

_Cards = list[Box]  # siblings made from one template


def later_sections(layout: Layout, opening: int, last: int) -> Iterator[int]:
    """`opening` is the story's first block of prose, and `last` the last kept block."""
    is_thread = layout.type_chances.get("forum", 0) > 0.5
    if is_thread and (claims_to_be_a_thread(layout) or not _has_comments_label(layout, opening)):
        return
    # The first post of a list has a linked title above it, which the page's title lacks.
    above = layout.blocks[max(opening - _NEAR, 0) : opening]
    is_titled = any(_is_heading(layout, block) and _is_title(layout, block) for block in above)
    if is_titled and layout.headline_agreement < 0.6:
        return
    if layout.headline_agreement > 0.6 and "LiveBlogPosting" not in layout.schema_types:
        yield from _appended_stories(layout, opening, last)
    labels = {
        index: plain(block)
        for index, block in enumerate(layout.blocks[opening : last + 1], opening)
        if 0 < len(block.text) <= MAX_LABEL and not block.linked
    }
    story_score = _story_score(layout, opening)
    for cards in islice(_repeated(layout, opening, last), _MAX_GROUPS):
        before = range(cards[0].start - 1, cards[0].start - _NEAR, -1)
        label = next((index for index in before if index in labels), None)
        text = "" if label is None else labels[label]
        says_comments, says_more = COMMENTS_LABEL.fullmatch(text), POINTER.match(text)
        is_doubted = _best_score(layout, cards[0].start, cards[-1].end) < DOUBTED * story_score
        are_teasers = _are_teasers(layout, cards, bool(says_more) or is_doubted)
        if are_teasers or _are_comments(layout, cards, bool(says_comments)):
            yield from [label] if label and (says_comments or says_more) else []
            yield from (index for card in cards for index in range(card.start, card.end))
            if are_teasers and is_doubted:  # what lies among them is advertising
                yield from range(cards[0].start, cards[-1].end)
    for index, text in labels.items():
        if _is_heading(layout, layout.blocks[index]):
            if (found := COMMENTS_LABEL.fullmatch(text)) and found["sure"]:
                yield from _section(layout, index, opening)
                return
            elif POINTER.match(text):
                yield from _teasers_under(layout, index)


def _story_score(layout: Layout, opening: int) -> float:
    """On a list or in a round-up the cards are the main text, however they score."""
    score = _best_score(layout, opening, opening + _NEAR)
    if score < 0.7 or _ROUND_UP.search(layout.title or ""):
        return 0
    says_article = declared_type(layout) == "article" and layout.headline_agreement > 0.9
    return score if says_article else score * layout.type_chances.get("article", 0) ** 2


def _best_score(layout: Layout, start: int, end: int) -> float:
    return max(block.score for block in layout.blocks[start:end])


def _is_heading(layout: Layout, block: Block) -> bool:
    return layout.boxes[block.box].tag in HEADINGS


def _has_comments_label(layout: Layout, opening: int) -> bool:
    """A thread has replies or answers, where a story has comments from its readers."""
    headings = (plain(block) for block in layout.blocks[opening:] if _is_heading(layout, block))
    return any(
        (found := COMMENTS_LABEL.fullmatch(text)) and found["sure"] and "repl" not in text
        for text in headings
    )


def _section(layout: Layout, heading: int, opening: int) -> Iterator[int]:
    """All after a heading, unless it came early and what follows is likelier to be the story."""
    end = len(layout.blocks)
    if _best_score(layout, opening, heading + 1) > 0.9 * _best_score(layout, heading, end):
        yield from range(heading, end)


def _template(box: Box) -> tuple[str, str]:
    found = _FIRST_NAME.match(box.names, 0, 100)
    return box.tag, found[1] if found else ""


def _appended_stories(layout: Layout, opening: int, last: int) -> Iterator[int]:
    """An endless page goes on with other stories, each set out like the first."""
    blocks, boxes = layout.blocks, layout.boxes
    if layout.headline is None:
        return
    headline = own = boxes[blocks[layout.headline].box]
    while own.depth and own.tag != "article":
        own = boxes[own.parent]
    if own.depth and opening < own.end <= last:
        end = own.end
        for box in boxes:
            if box.start >= end and box.tag == own.tag and _template(box) == _template(own):
                heads = blocks[box.start : min(box.start + _NEAR, box.end)]
                if any(_is_heading(layout, block) for block in heads):
                    yield from range(box.start, end := box.end)
    # Sections may be headed like the story, but they are not dated like it.
    if headline.tag == "h1" or (headline.tag in HEADINGS and headline.names):
        for index in range(opening + 1, last):
            box = boxes[blocks[index].box]
            if box.tag == headline.tag and _template(box) == _template(headline):
                if _is_dated(layout, index) and _is_dated(layout, layout.headline):
                    yield from range(index, last + 1)
                return


def _is_dated(layout: Layout, heading: int) -> bool:
    lines = (block.text for block in layout.blocks[heading + 1 : heading + _NEAR])
    short = (line for line in lines if len(line) < 80 and not line.endswith((".", "。")))
    return any(date.day for line in short for date in find_dates(line))


def _repeated(layout: Layout, opening: int, last: int) -> Iterator[_Cards]:
    """Cards after the story. If its opening is itself in one, the page is a list or a thread."""
    groups: dict[tuple[int, tuple[str, str]], _Cards] = defaultdict(list)
    for box in takewhile(lambda box: box.start <= last + MAX_TEASER_BLOCKS, layout.boxes):
        if box.end > opening and box.end - box.start > 1 and box.tag not in ("tr", "td", "p"):
            groups[box.parent, _template(box)].append(box)
    for cards in groups.values():
        if len(cards) > 1 and opening < cards[0].start <= last:
            yield cards


def _are_comments(layout: Layout, cards: _Cards, is_labelled: bool) -> bool:
    blocks = layout.blocks
    if is_labelled:
        return not any(b.marks & IS_CODE for b in blocks[cards[0].start : cards[0].end][:3])
    signed = 0
    for card in cards:
        ends = blocks[card.start : card.start + 2] + blocks[card.end - 2 : card.end]
        signed += any(len(b.text) < 80 and OF_A_COMMENT.fullmatch(plain(b)) for b in ends)
    return signed >= max(2, 0.7 * len(cards))


def _are_teasers(layout: Layout, cards: _Cards, is_labelled: bool) -> bool:
    """A round-up also has linked titles, but it is neither cut short nor called "related"."""
    titled = cut_short = 0
    for card in cards:
        blocks = layout.blocks[card.start : min(card.end, card.start + MAX_TEASER_BLOCKS + 1)]
        length = sum(len(block.text) for block in blocks)
        if len(blocks) <= MAX_TEASER_BLOCKS and length <= MAX_TEASER_LENGTH:
            titled += any(_is_title(layout, block) for block in blocks)
            cut_short += any(_CUT_SHORT.search(block.text[-20:]) for block in blocks)
    return titled >= 0.6 * len(cards) and (is_labelled or 2 * cut_short >= len(cards))


def _is_title(layout: Layout, block: Block) -> bool:
    return len(block.text[:MIN_TITLE].encode()) >= MIN_TITLE and leads_on_site(layout, block)


def _teasers_under(layout: Layout, label: int) -> Iterator[int]:
    """Teasers with no box of their own: a linked title, then a blurb, two times or more."""
    blocks, end = layout.blocks, label + 1
    while end + 1 < min(len(blocks), label + 2 * MAX_LINKS) and _is_title(layout, blocks[end]):
        if is_link(blocks[end + 1]) or len(blocks[end + 1].text) > MAX_TEASER_LENGTH:
            break
        end += 2
    if end > label + 3:
        yield from range(label, end)
