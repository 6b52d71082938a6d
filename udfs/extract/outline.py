"""Layouts as arrays, so that every block of several pages is measured at once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from struct import pack

import numpy as np

from udfs.extract.layout import Block, Layout
from udfs.extract.signs import claims
from udfs.extract.spans import Spans
from udfs.extract.words import ASK, COMMA, HAN, STOP, Floats, Ints, Strings, Words

TAG_GROUPS = (
    "p", "h1", "h2", "h3 h4 h5 h6", "li dt", "td th", "pre", "blockquote", "figure figcaption",
    "article", "main", "header", "footer", "nav", "aside", "form button", "section",
)  # fmt: skip
_GROUP_OF_TAG = {tag: number for number, tags in enumerate(TAG_GROUPS) for tag in tags.split()}
_OTHER_TAG = len(TAG_GROUPS)
# A Chinese character says about as much as three Latin ones.
HAN_WEIGHT = 3
# A block's opening shows what it is; reading less of it bounds the cost of long pages.
SAMPLE = 160


def _ints(values: list[int]) -> Ints:
    """Packing is three times as fast as numpy's own reading of a list."""
    return np.frombuffer(pack(f"{len(values)}n", *values), np.intp)


class Outline:
    """Arrays with an item for each block, or for each box where the name says so.

    A page is so small that calling numpy costs more than the arithmetic, so pages lie end to end
    and share the calls. Indexes run on from page to page, and every page must have a block.
    """

    def __init__(self, *layouts: Layout) -> None:
        blocks = [block for layout in layouts for block in layout.blocks]
        boxes = [box for layout in layouts for box in layout.boxes]
        self.blocks = Spans([len(layout.blocks) for layout in layouts])
        self.boxes = Spans([len(layout.boxes) for layout in layouts])
        self.count = len(blocks)
        self.order = np.arange(self.count)
        # These two have an item for each page. With no headline, the first block stands in.
        self.is_headless = np.array([layout.headline is None for layout in layouts])
        self.headlines = self.blocks.starts + [layout.headline or 0 for layout in layouts]
        self.past_headline = self.order - self.blocks.spread(self.headlines)  # in blocks
        self._measure_text(layouts, blocks)
        self.marks = _ints([block.marks for block in blocks])
        self.anchors = _ints([len(block.anchors) for block in blocks])
        self.box = _ints([block.box for block in blocks]) + self.blocks.spread(self.boxes.starts)
        self.box_parent = _ints([box.parent for box in boxes]) + self.boxes.start
        self.box_depth = _ints([box.depth for box in boxes])
        first_block = self.boxes.spread(self.blocks.starts)
        self.box_start = _ints([box.start for box in boxes]) + first_block
        self.box_end = _ints([box.end for box in boxes]) + first_block
        self.box_tag = _ints([_GROUP_OF_TAG.get(box.tag, _OTHER_TAG) for box in boxes])
        self.tag, self.depth = self.box_tag[self.box], self.box_depth[self.box]
        self._read_names(layouts)
        self.holders = self._holders()
        self.claims = np.array([claims(layout) for layout in layouts], np.float32)

    def _read_names(self, layouts: Sequence[Layout]) -> None:
        """Pages repeat their class names, so each distinct string of a page is read once."""
        names: list[str] = []
        of_boxes: list[int] = []
        of_blocks: list[int] = []
        counts = []
        for layout in layouts:
            numbers: dict[str, int] = defaultdict(count(len(names)).__next__)
            of_boxes += [numbers[f"{box.tag} {box.names[:120]}"] for box in layout.boxes]
            of_blocks += [numbers[block.inline_names] for block in layout.blocks]
            names += numbers
            counts.append(len(numbers))
        self.box_name, self.inline_name = _ints(of_boxes), _ints(of_blocks)
        self.name_count = len(names)
        self.name_page = np.arange(len(layouts)).repeat(counts)
        self.name_parts = Strings(names).name_parts()

    def _measure_text(self, layouts: Sequence[Layout], blocks: list[Block]) -> None:
        texts = [block.text for block in blocks]
        length = _ints(list(map(len, texts)))
        samples = texts.copy()
        for index in (length > SAMPLE).nonzero()[0].tolist():
            samples[index] = texts[index][: SAMPLE - 2] + texts[index][-2:]
        # The titles go last, as hashing them apart would cost half as much again.
        titles = [(layout.title or "")[:SAMPLE] for layout in layouts]
        lengths = np.concatenate([np.minimum(length, SAMPLE), list(map(len, titles))])
        strings = Strings(samples + titles, lengths)
        words = strings.words()
        in_title = words.owner >= self.count
        self.subject = Words(words.owner[in_title] - self.count, words.slot[in_title])  # by page
        self.words = Words(words.owner[~in_title], words.slot[~in_title])
        self.word_page = self.blocks.page.take(self.words.owner)
        self.described = np.zeros(self.count)
        first_copies: list[int] = []
        for layout, span in zip(layouts, self.blocks.slices, strict=True):
            self._find_summary(layout, strings, span)
            places: dict[str, int] = {}
            first_copies += map(places.setdefault, texts[span], count(span.start))
        self.first_copy = _ints(first_copies)
        self.kind_share = (strings.kind_counts() / np.maximum(lengths, 1))[:, : self.count]
        self.size = length * (1 + (HAN_WEIGHT - 1) * self.kind_share[HAN])
        last = strings.ends[: self.count] - 1
        self.last_kind, before_last = strings.kinds[last], strings.kinds[last - 1]
        self.ends_sentence = (self.last_kind == STOP) | (self.last_kind == ASK)
        self.ends_sentence |= (before_last == STOP) & (self.last_kind > ASK)
        self.punctuation = (self.kind_share[STOP] + self.kind_share[COMMA]) * length
        linked = _ints([block.linked for block in blocks])
        self.link_share = np.minimum(linked / np.maximum(length, 1), 1)
        self.unlinked = self.size * (1 - self.link_share)
        self.prose = np.maximum(self.unlinked - 30, 0) * np.where(self.punctuation > 0, 1, 0.4)

    def _find_summary(self, layout: Layout, strings: Strings, span: slice) -> None:
        """A page's description is often cut from its first paragraph, and shares its subject."""
        meta = layout.meta
        summary = (meta.get("og:description") or meta.get("description") or "")[: 2 * SAMPLE]
        length = 30 if summary.isascii() else 16
        ends = strings.ends[span]
        page_start = strings.ends[span.start - 1] if span.start else 0
        after = page_start if layout.headline is None else ends[layout.headline]
        for start in (0, length, 2 * length):
            probe = summary[start : start + length]
            if len(probe) < length or probe in (layout.title or ""):
                continue
            if (found := strings.joined.find(probe, after, ends[-1] + 1)) >= 0:
                self.described[span.start + ends.searchsorted(found)] = 1

    def _holders(self) -> Ints:
        """For each block, the three smallest boxes that add other blocks to it."""
        held = self.box_end - self.box_start
        parent = self.box_parent
        outermost = np.where(held[parent] == held, parent, np.arange(len(held)))
        for _ in range(int(self.box_depth.max()).bit_length()):
            outermost = outermost[outermost]
        larger = parent[outermost]
        first = np.where(held[self.box] > 1, self.box, larger[self.box])
        second = larger[first]
        return np.array([first, second, larger[second]])

    def in_boxes(self, values: Floats) -> Floats:
        """Sum each row of block values over each box."""
        running = self._running(values)
        return running.take(self.box_end, axis=1) - running.take(self.box_start, axis=1)

    def over_ancestors(self, boxes: Ints, rows: Ints, values: Floats, height: int) -> Floats:
        """Add each value, in its row, to every block inside its box."""
        width = self.count + 1
        rows = rows * width
        steps = np.bincount(rows + self.box_start[boxes], values, height * width)
        steps -= np.bincount(rows + self.box_end[boxes], values, height * width)
        return steps.reshape(height, width).cumsum(axis=1)[:, :-1]

    def beside(self, values: Floats) -> tuple[Floats, Floats]:
        """Each row's values for the block before, and the block after, each block."""
        padded = np.zeros((len(values), self.count + 2), np.float32)
        padded[:, 1:-1] = values
        before, after = padded[:, :-2].copy(), padded[:, 2:]
        before[:, self.blocks.starts] = after[:, self.blocks.starts - 1] = 0
        return before, after

    def around(self, values: Floats, *reaches: int) -> list[Floats]:
        """For each reach, the sums of each row over so many blocks before, and after, a block."""
        running = self._running(values)
        sums: list[Floats] = []
        for reach in reaches:
            start = np.maximum(self.order - reach, self.blocks.start)
            end = np.minimum(self.order + (reach + 1), self.blocks.end)
            sums.append(running[:, :-1] - running.take(start, axis=1))
            sums.append(running.take(end, axis=1) - running[:, 1:])
        return sums

    def _running(self, values: Floats) -> Floats:
        """Each row's sum over the blocks before each block, and lastly over them all."""
        running = np.zeros((len(values), self.count + 1))
        values.cumsum(axis=1, out=running[:, 1:])
        return running
