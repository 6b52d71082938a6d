"""What follows the story and reads like more of it: other stories, teasers and comments."""

import re
from collections.abc import Iterator

from udfs.extract.choose.story import (
    HEADINGS,
    MAX_LINKS,
    MAX_TEASER_BLOCKS,
    MAX_TEASER_LENGTH,
    POINTER,
    Cards,
    Story,
    is_a_label,
    template,
)
from udfs.extract.dates.spellings import find_dates
from udfs.extract.layout import IS_CODE, Block, Box
from udfs.extract.signs import claims_to_be_a_thread, declared_type
from udfs.extract.vocabulary import any_of

# These take text in lower case. A bare "Comments" may also head a part of the story.
_READERS_COMMENTS = any_of("phrases", "readers_comments", before=r"\W{0,4}", after=r"[\W\d条條]*")
_COMMENTS = any_of("phrases", "comments", before=r"\W{0,4}", after=r"[\W\d条條]*")
_REPLY = any_of("phrases", "reply", before=r"\W{0,4}", after=r"\b.{0,20}")
_CUT_SHORT = re.compile(
    r"(?:\.\.\.|…|read more|continue reading|[阅閱][读讀]全文|[详詳][细細情])\W{0,3}$", re.I
)
_ROUND_UP = re.compile(r"^(?:the )?\d\d?\b|\b(?:best|top \d+)\b", re.I)
# In UTF-8. A shorter link is a tag, or "More".
MIN_TITLE = 10
# Cards that score under this share of the story need no label to be teasers.
DOUBTED = 0.85
# Blocks between a headline and its date, or between a label and what it leads.
_NEAR = 4


def _is_single(story: Story) -> bool:
    """As opposed to a thread, or to a list, whose first post has a linked title above it."""
    layout, opening = story.layout, story.opening
    if story.is_thread:
        return not claims_to_be_a_thread(layout) and any(
            _heads_comments(story, index) and "repl" not in story.plain(index)
            for index in story.labels
        )
    above = story.blocks[max(opening - _NEAR, 0) : opening]
    is_titled = any(story.is_heading(block) and _is_title(story, block) for block in above)
    return not is_titled or layout.headline_agreement >= 0.6


def _headline(story: Story) -> Box | None:
    layout = story.layout
    is_sure = layout.headline_agreement > 0.6 and "LiveBlogPosting" not in layout.schema_types
    if layout.headline is None or not is_sure or not _is_single(story):
        return None
    return story.boxes[story.blocks[layout.headline].box]


def appended_articles(story: Story) -> Iterator[int]:
    """An endless page goes on with other stories, each set out like the first."""
    own = _headline(story)
    while own and own.depth and own.tag != "article":
        own = story.boxes[own.parent]
    if own and own.depth and story.opening < own.end <= story.last:
        end = own.end
        for box in story.boxes:
            is_alike = box.start >= end and box.tag == own.tag and template(box) == template(own)
            heads = story.blocks[box.start : min(box.start + _NEAR, box.end)] if is_alike else ()
            if any(map(story.is_heading, heads)):
                yield from range(box.start, end := box.end)


def under_a_second_headline(story: Story) -> Iterator[int]:
    """Sections may be headed like the story, but they are not dated like it."""
    headline = _headline(story)
    if headline and (headline.tag == "h1" or (headline.tag in HEADINGS and headline.names)):
        for index in range(story.opening + 1, story.last):
            box = story.boxes[story.blocks[index].box]
            if box.tag == headline.tag and template(box) == template(headline):
                if _is_dated(story, index) and _is_dated(story, story.layout.headline or 0):
                    yield from range(index, story.last + 1)
                return


def _is_dated(story: Story, heading: int) -> bool:
    lines = (block.text for block in story.blocks[heading + 1 : heading + _NEAR])
    short = (line for line in lines if len(line) < 80 and not line.endswith((".", "。")))
    return any(date.day for line in short for date in find_dates(line))


def teaser_cards(story: Story) -> Iterator[int]:
    """A round-up also has linked titles, but it is neither cut short nor called "related"."""
    for cards, label in _cards(story):
        start, end = cards[0].start, cards[-1].end
        is_labelled = bool(label and POINTER.match(story.plain(label)))
        is_doubted = _best_score(story, start, end) < DOUBTED * _story_score(story)
        titled = cut_short = 0
        for card in cards:
            blocks = story.blocks[card.start : min(card.end, card.start + MAX_TEASER_BLOCKS + 1)]
            length = sum(len(block.text) for block in blocks)
            if len(blocks) <= MAX_TEASER_BLOCKS and length <= MAX_TEASER_LENGTH:
                titled += any(_is_title(story, block) for block in blocks)
                cut_short += any(_CUT_SHORT.search(block.text[-20:]) for block in blocks)
        if titled >= 0.6 * len(cards) and (
            is_labelled or is_doubted or 2 * cut_short >= len(cards)
        ):
            yield from [label] if is_labelled else []
            # What lies among doubted cards is advertising.
            yield from range(start, end) if is_doubted else _within(cards)


def comment_cards(story: Story) -> Iterator[int]:
    for cards, label in _cards(story):
        if label and any(
            each.fullmatch(story.plain(label)) for each in (_COMMENTS, _READERS_COMMENTS)
        ):
            if not any(b.marks & IS_CODE for b in story.blocks[cards[0].start : cards[0].end][:3]):
                yield from (label, *_within(cards))
            continue
        signed = 0
        for card in cards:
            ends = (card.start, card.start + 1, card.end - 2, card.end - 1)
            short = (story.plain(index) for index in ends if len(story.blocks[index].text) < 80)
            signed += any(map(_REPLY.fullmatch, short))
        if signed >= max(2, 0.7 * len(cards)):
            yield from _within(cards)


def under_a_comments_heading(story: Story) -> Iterator[int]:
    """All after it, unless it came early and what follows is likelier to be the story."""
    heading = next((index for index in story.labels if _heads_comments(story, index)), None)
    if heading is not None and _is_single(story):
        before = _best_score(story, story.opening, heading + 1)
        if before > 0.9 * _best_score(story, heading, story.last + 1):
            yield from range(heading, story.last + 1)


def under_a_pointer(story: Story) -> Iterator[int]:
    """Teasers with no box of their own: a linked title, then a blurb, two times or more."""
    blocks = story.blocks
    for label in story.labels:
        if POINTER.match(story.plain(label)) and _is_single(story):
            end, limit = label + 1, min(len(blocks), label + 2 * MAX_LINKS) - 1
            while end < limit and _is_title(story, blocks[end]):
                if blocks[end + 1].is_mostly_links or len(blocks[end + 1].text) > MAX_TEASER_LENGTH:
                    break
                end += 2
            if end > label + 3:
                yield from range(label, end)


def _heads_comments(story: Story, index: int) -> bool:
    return bool(_READERS_COMMENTS.fullmatch(story.plain(index)))


def _story_score(story: Story) -> float:
    """On a list or in a round-up the cards are the main text, however they score."""
    layout, score = story.layout, _best_score(story, story.opening, story.opening + _NEAR)
    if score < 0.7 or _ROUND_UP.search(layout.title or ""):
        return 0
    chance = layout.type_chances.get("article", 0)
    says_article = declared_type(layout) == "article" and layout.headline_agreement > 0.9
    return score if says_article and chance > 0.3 else score * chance**2


def _best_score(story: Story, start: int, end: int) -> float:
    return max(block.score for block in story.blocks[start:end])


def _cards(story: Story) -> Iterator[tuple[Cards, int]]:
    """Each group of cards, with the label above it or else 0."""
    for cards in story.cards if story.cards and _is_single(story) else ():
        before = range(cards[0].start - 1, max(cards[0].start - _NEAR, story.opening), -1)
        yield cards, next((index for index in before if is_a_label(story.blocks[index])), 0)


def _within(cards: Cards) -> Iterator[int]:
    return (index for card in cards for index in range(card.start, card.end))


def _is_title(story: Story, block: Block) -> bool:
    return len(block.text[:MIN_TITLE].encode()) >= MIN_TITLE and story.leads_on_site(block)
