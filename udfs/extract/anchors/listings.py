"""Pairing the dates in a list of posts with the posts' links."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from udfs.compiled.pages import AnyWord, linked_blocks
from udfs.extract.anchors.stamps import HEADINGS
from udfs.extract.layout import Block, Box, Layout
from udfs.hrefs import Addresses

# Elements between a date and the entry that holds it. The limit keeps the work linear.
_MAX_CLIMB = 8
# An entry with no heading is a line or a few: a link, a date, a byline, a summary.
_MAX_PLAIN_ENTRY_BLOCKS = 8
# Blocks between a heading and its date, where no element holds the two together.
_MAX_DISTANCE = 6
_COMMENT_NAME = re.compile(r"(?<![\w-])comments?(?:-?(?:list|body|meta|item))?(?![\w-])")
# Every alternative opens with a slash, so that the search can skip from one to the next.
_NOT_A_POST = re.compile(
    r"/(?:(?:tags?|categor(?:y|ies)|authors?|users?|members?|people|profile|page|search|label)/"
    r"|(?:(?<=^http:/)|(?<=^https:/))/[^/]+/$|(?:sharer?|intent)\b"
    r"|(?:19|20)\d\d(?:/\d\d?){0,2}/?$)"
)
_NOT_A_POST_QUERY = re.compile(r"[?&](?:cat|tag|author|share)=")
# The date beside a link to a part of a page, such as `#comment-7` or `#forum`, is that part's.
# Other fragments are "#more", an application's route, or a tracker's.
_TO_A_PART = re.compile(r"#(?!more|top$|main|content)\w[^=/]*$")
_TITLE_NAMES = AnyWord(("title", "headline", "heading"), any_case=True)
_DAY_HEADINGS = HEADINGS | {"dt"}


class _Title(Struct, gc=False):
    block: int
    url: str
    weight: int  # how like a headline its text is
    href: str


class _BestLinks(dict[int, _Title | None]):
    """The best link of each block, by its index. Few are needed, so each is found on demand."""

    def __init__(self, blocks: list[Block], addresses: Addresses) -> None:
        self._blocks, self._addresses = blocks, addresses

    def __missing__(self, index: int) -> _Title | None:
        self[index] = best = _best_link(index, self._blocks[index], self._addresses)
        return best


class _Titles:
    """The best link in each of some blocks."""

    def __init__(self, indexes: list[int], best: _BestLinks) -> None:
        self.indexes, self._best = indexes, best

    def places(self, start: int, end: int) -> range:
        return range(bisect_left(self.indexes, start), bisect_left(self.indexes, end))

    def within(self, start: int, end: int) -> list[_Title]:
        indexes = self.indexes
        first = bisect_left(indexes, start)
        if first == len(indexes) or indexes[first] >= end:
            return []
        inside = indexes[first : bisect_left(indexes, end, first)]
        return list(filter(None, map(self._best.__getitem__, inside)))


def shown_dates(layout: Layout, stamps: dict[int, date]) -> dict[str, date]:
    """The date printed beside each address; the first, if there are several."""
    if not stamps:
        return {}
    entries = [
        entry
        for entry in _Listing(layout, stamps).entries()
        if not _TO_A_PART.search(entry[0].href)
    ]
    # One date beside one plain link is a byline or a remark, not a list.
    is_list = len({title.url for title, _, _ in entries}) > 1
    entries.sort(key=lambda entry: not entry[2])
    return {title.url: day for title, day, is_heading in reversed(entries) if is_heading or is_list}


class _Listing:
    def __init__(self, layout: Layout, stamps: dict[int, date]) -> None:
        self._layout, self._stamps, self._stamped = layout, stamps, list(stamps)
        blocks = layout.blocks
        best = _BestLinks(blocks, layout.addresses)
        linked, headings = linked_blocks(blocks, layout.boxes, HEADINGS, _TITLE_NAMES)
        self._links, self._headings = _Titles(linked, best), _Titles(headings, best)
        headline = layout.headline
        is_own = headline is not None and not self._links.within(headline, headline + 1)
        self._own_headline = headline if is_own and headline is not None else -1

    def entries(self) -> Iterator[tuple[_Title, date, bool]]:
        """Each link that has a date, and whether the link is a heading."""
        for place, index in enumerate(self._stamped):
            titles, are_headings = self._titles_of(place, index)
            for title in titles:
                yield title, self._stamps[index], are_headings

    def _titles_of(self, place: int, index: int) -> tuple[list[_Title], bool]:
        """Climb from the date through the elements that hold no other date."""
        boxes, stamped = self._layout.boxes, self._stamped
        box = boxes[self._layout.blocks[index].box]
        date_before = stamped[place - 1] if place else -1
        date_after = stamped[place + 1] if place + 1 < len(stamped) else len(self._layout.blocks)
        plain: list[_Title] = []
        for _ in range(_MAX_CLIMB):
            if "comment" in box.names and _COMMENT_NAME.search(box.names):
                return [], False
            holds_another = box.start <= date_before or date_after < box.end
            if holds_another and not self._holds_only_dates(box):
                return self._among_siblings(place, index, box, plain)
            if box.start <= self._own_headline < box.end:
                break
            if headings := self._headings.within(box.start, box.end):
                if len({title.url for title in headings}) == 1:
                    return headings[:1], True
                return (headings, False) if index == box.start and not plain else (plain, False)
            if not plain:
                plain = self._plain_titles(index, box.start, box.end)
            elif box.end - box.start <= _MAX_PLAIN_ENTRY_BLOCKS and len(plain) == 1:
                plain = [max(self._links.within(box.start, box.end), key=_weight)]
            if box.depth == 0:
                break
            box = boxes[box.parent]
        return plain, False

    def _among_siblings(
        self, place: int, index: int, box: Box, plain: list[_Title]
    ) -> tuple[list[_Title], bool]:
        """For entries with no element each. The first one shows if titles or dates come first."""
        dates = self._dates_in(box)
        start = self._stamped[place - 1] + 1 if place > dates.start else box.start
        end = self._stamped[place + 1] if place + 1 < dates.stop else box.end
        first_date = self._stamped[dates.start]
        headings = self._headings.places(box.start, box.end)
        if 3 * len(headings) >= len(dates) and (not plain or len(dates) <= 3 * len(headings) <= 3):
            if self._headings.indexes[headings.start] <= first_date:
                return self._headings.within(max(start, index - _MAX_DISTANCE), index + 1)[
                    -1:
                ], True
            return self._headings.within(index, end), True
        if plain or (plain := self._links.within(index, index + 1)):
            return plain, False
        if start <= self._own_headline <= index and index - self._own_headline <= 2:
            return [], False
        last_date = self._stamped[dates.stop - 1]
        if self._links.places(box.start, first_date) and not self._links.places(
            last_date, min(box.end, last_date + 2)
        ):
            return self._links.within(max(start, index - 2), index)[-1:], False
        return self._plain_titles(index, index, end), False

    def _plain_titles(self, index: int, start: int, end: int) -> list[_Title]:
        blocks, boxes = self._layout.blocks, self._layout.boxes
        heads_a_day = index == start and boxes[blocks[index].box].tag in _DAY_HEADINGS
        is_small = end - start <= _MAX_PLAIN_ENTRY_BLOCKS
        links = self._links.within(start, end) if is_small or heads_a_day else []
        if heads_a_day and links and links[0].block == index + 1:
            return [link for link in links if blocks[link.block].is_mostly_links]
        return [max(links, key=_weight)] if links and is_small else []

    def _holds_only_dates(self, box: Box) -> bool:
        """As when an entry has one date for wide screens and one for narrow."""
        return box.end - box.start <= 3 and not self._links.within(box.start, box.end)

    def _dates_in(self, box: Box) -> range:
        return range(bisect_left(self._stamped, box.start), bisect_left(self._stamped, box.end))


def _weight(title: _Title) -> int:
    return title.weight


def _best_link(index: int, block: Block, addresses: Addresses) -> _Title | None:
    best = None
    for anchor in block.anchors:
        url = addresses[anchor.href]
        if url and not (_NOT_A_POST.search(url) or ("=" in url and _NOT_A_POST_QUERY.search(url))):
            # A Chinese character says as much as a few letters, and takes three bytes.
            weight = len(anchor.text.encode()) * (3 if addresses.is_on_site(anchor.href) else 1)
            if best is None or weight > best.weight:
                best = _Title(index, url, weight, anchor.href)
    return best
