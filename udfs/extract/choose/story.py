"""The main text as the rules see it."""

import re
from collections import defaultdict
from functools import cached_property

from udfs.extract.layout import IS_CODE, Block, Box, Layout
from udfs.extract.signs import declared_type

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# In UTF-8, outside links: a sentence.
MIN_PROSE = 60
# In characters. A longer line is the story's, whatever it mentions.
MAX_LABEL, MAX_ASIDE, MAX_NOTICE = 45, 350, 900
# So many blocks at either end of the story may be a notice, a prompt or a credit.
HEAD, TAIL = 4, 6
SENTENCE_ENDS = tuple('.!?。！？”"」')
_QUOTED_OR_LISTED = frozenset({"blockquote", "li", "dd", "th"})
_WITH_A_STORY = ("article", "forum", "documentation")
# A teaser has a title, a blurb and perhaps a label, an author and a date.
MAX_TEASER_BLOCKS, MAX_TEASER_LENGTH = 8, 700
# Groups of cards may nest, and each costs its size.
_MAX_GROUPS = 50
_FIRST_NAME = re.compile(r"\s*([^\s\d]*)")

Cards = list[Box]  # siblings made from one template
Lines = list[tuple[int, str]]  # the index of each block, and its text in lower case


def template(box: Box) -> tuple[str, str]:
    found = _FIRST_NAME.match(box.names, 0, 100)
    return box.tag, found[1] if found else ""


class Story:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.blocks, self.boxes = layout, layout.blocks, layout.boxes
        self._chosen = [index for index, block in enumerate(self.blocks) if block.kept]
        self.last = self._chosen[-1] if self._chosen else -1
        self.is_thread = layout.type_chances.get("forum", 0) > 0.5

    @property
    def kept(self) -> list[int]:
        """What the model chose, and no rule has dropped so far."""
        return [index for index in self._chosen if self.blocks[index].kept]

    @cached_property
    def opening(self) -> int:
        """The first block of prose, or -1 on a page with no story.

        On lists and shop pages, teasers are the main text and "Subscribe" may be what is sold.
        """
        layout = self.layout
        chance = sum(layout.type_chances.get(kind, 1) for kind in _WITH_A_STORY)
        if chance > 0.35 or layout.is_from_data or (chance > 0.1 and declared_type(layout)):
            return next(filter(self.is_prose, self.kept), -1)
        return -1

    @cached_property
    def margins(self) -> Lines:
        """The lines at either end."""
        kept = self.kept
        ends = sorted({*kept[:HEAD], *kept[-TAIL:]})
        return [(i, self.plain(i)) for i in ends if len(self.blocks[i].text) <= MAX_NOTICE]

    @cached_property
    def asides(self) -> Lines:
        """The lines that the site may have put in: at the ends, or unlike a paragraph."""
        lines = dict(self.margins)
        for index in self.kept:
            text = self.blocks[index].text
            if len(text) <= MAX_ASIDE and (
                self.blocks[index].linked
                or len(text) < 2 * MAX_LABEL
                or not text.endswith(SENTENCE_ENDS)
            ):
                lines[index] = self.plain(index)
        return [(index, text) for index, text in lines.items() if self.may_be_the_sites(index)]

    @cached_property
    def cards(self) -> list[Cards]:
        """Those after the opening. If it is itself in one, the page is a list or a thread."""
        opening, last = self.opening, self.last
        groups: dict[tuple[int, tuple[str, str]], Cards] = defaultdict(list)
        for box in self.boxes:
            if box.start > last + MAX_TEASER_BLOCKS:
                break
            if box.end > opening and box.end - box.start > 1 and box.tag not in ("tr", "td", "p"):
                groups[box.parent, template(box)].append(box)
        later = (cards for cards in groups.values() if opening < cards[0].start <= last)
        return [cards for cards in later if len(cards) > 1][:_MAX_GROUPS]

    def plain(self, index: int) -> str:
        return self.blocks[index].text[:MAX_NOTICE].lower().replace("’", "'")

    def is_prose(self, index: int) -> bool:
        block, headline = self.blocks[index], self.layout.headline
        is_long = len(block.text[:MIN_PROSE].encode()) >= MIN_PROSE
        return is_long and not block.is_mostly_links and (headline is None or index > headline)

    def is_heading(self, block: Block) -> bool:
        return self.boxes[block.box].tag in HEADINGS

    def leads_on_site(self, block: Block) -> bool:
        if not (block.anchors and block.is_mostly_links):
            return False
        return self.layout.addresses.is_on_site(block.anchors[0].href)

    def may_be_the_sites(self, index: int) -> bool:
        """Code, quotations and the items of a list or a table may say anything."""
        block = self.blocks[index]
        box = self.boxes[block.box]
        if box.tag in _QUOTED_OR_LISTED or self.boxes[box.parent].tag in _QUOTED_OR_LISTED:
            return False
        return not block.marks & IS_CODE and (box.tag != "td" or box.end - box.start > 1)
