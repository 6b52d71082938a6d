"""The main text as the rules see it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from operator import attrgetter

from udfs.extract.layout import IS_CODE, Block, Box, Layout
from udfs.extract.signs import declared_type
from udfs.extract.vocabulary import any_of

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# In UTF-8, outside links: a sentence.
MIN_PROSE = 60
MAX_LABEL = 45  # in characters
MAX_LINKS = 40  # under one label
POINTER = any_of("phrases", "pointer", before=r"^[\W_]{0,4}")  # such as "Read more:", in lower case
SENTENCE_ENDS = tuple('.!?。！？”"」')
_QUOTED_OR_LISTED = frozenset({"blockquote", "li", "dd", "th"})
_WITH_A_STORY = ("article", "forum", "documentation")
# A teaser has a title, a blurb and perhaps a label, an author and a date.
MAX_TEASER_BLOCKS, MAX_TEASER_LENGTH = 8, 700
# Groups of cards may nest, and each costs its size.
_MAX_GROUPS = 50
_FIRST_NAME = re.compile(r"\s*([^\s\d]*)")
_START = attrgetter("start")

Cards = list[Box]  # siblings made from one template


def template(box: Box) -> tuple[str, str]:
    found = _FIRST_NAME.match(box.names, 0, 100)
    return box.tag, found[1] if found else ""


def is_a_label(block: Block) -> bool:
    return 0 < len(block.text) <= MAX_LABEL and not block.linked


class Story:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.blocks, self.boxes = layout, layout.blocks, layout.boxes
        # What the model chose, and no rule has dropped so far.
        self.kept = [index for index, block in enumerate(self.blocks) if block.kept]
        self.last = self.kept[-1] if self.kept else -1
        self.is_thread = layout.type_chances.get("forum", 0) > 0.5

    @cached_property
    def opening(self) -> int:
        """The first block of prose, or -1 on a page with no story.

        On lists and shop pages, teasers are the main text.
        """
        layout = self.layout
        chance = sum(layout.type_chances.get(kind, 1) for kind in _WITH_A_STORY)
        if chance > 0.35 or layout.is_from_data or (chance > 0.1 and declared_type(layout)):
            return next(filter(self.is_prose, self.kept), -1)
        return -1

    @cached_property
    def cards(self) -> list[Cards]:
        """Those after the opening. If it is itself in one, the page is a list or a thread."""
        if self._is_in_one_box():
            return []
        boxes, groups = self.boxes, defaultdict[tuple[int, tuple[str, str]], Cards](list)
        # Boxes are in the order of their starts.
        first = bisect_right(boxes, self.opening, key=_START)
        for box in boxes[first : bisect_right(boxes, self.last + MAX_TEASER_BLOCKS, key=_START)]:
            if box.end - box.start > 1 and box.tag not in ("tr", "td", "p"):
                groups[box.parent, template(box)].append(box)
        box = boxes[self.blocks[self.opening].box]
        while groups and box.depth:
            if box.end - box.start > 1:
                groups.pop((box.parent, template(box)), None)
            box = boxes[box.parent]
        runs = (cards for cards in groups.values() if len(cards) > 1)
        return [cards for cards in runs if cards[0].start <= self.last][:_MAX_GROUPS]

    def _is_in_one_box(self) -> bool:
        """Whether the story's blocks are all siblings, as they mostly are."""
        holders = set()
        for index in self.kept[bisect_left(self.kept, self.opening) :]:
            number = self.blocks[index].box
            box = self.boxes[number]
            holders.add(box.parent if box.end - box.start == 1 else number)
        return len(holders) == 1

    @cached_property
    def labels(self) -> list[int]:
        """The short headings from the opening to the last block, which may open a section."""
        blocks = enumerate(self.blocks[self.opening : self.last + 1], self.opening)
        return [index for index, block in blocks if self.is_heading(block) and is_a_label(block)]

    def plain(self, index: int) -> str:
        return self.blocks[index].text.lower().replace("’", "'")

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
