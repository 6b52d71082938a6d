"""What a date's place on the page says about it."""

import re
from functools import lru_cache

from udfs.extract.dates.labels import label_in
from udfs.extract.layout import Block, Layout

_REGIONS = {
    "in_comments": re.compile("comment|kommentar|reply|replies|respon[ds]e?s?\\b|disqus|pinglun"),
    "in_teasers": re.compile(
        "related|recommend|teaser|recent|popular|latest|trending|similar|pagina|carousel|ticker"
        "|tweet|twitter|calendar|(?<![a-z])(?:more|next|prev|archiv|card|slide|rank|hot|event)"
    ),
    "in_sidebar": re.compile("^aside|^nav|side-?bar|widget|menu|complementary"),
    "in_site_frame": re.compile("footer|copyright|masthead|top-?bar|banner|site-?head|contentinfo"),
    "in_figure": re.compile("^fig|caption|^blockquote|^pre|credit"),
}
_OWN_NAMES = {
    "named_published": re.compile(
        "publish|pub_?-?(?:date|time)|posted|(?:entry|post)[-_]?date|creat"
    ),
    "named_modified": re.compile("updated?|modif|edited|lastmod"),
    "named_date": re.compile("(?<!up)dat[eu]|time|fecha"),
    "named_byline": re.compile("byline|meta|author|info|source|submitted"),
    "named_today": re.compile("today|current|clock|heute"),
}
# A longer line is a paragraph.
LONGEST_LINE = 260
_LONGEST_LABEL = 24
# The name of a larger box says nothing about one date in it.
_BYLINE_BLOCKS = 8
# In characters of text between the date and the headline or the body.
_NEXT_TO, _NEAR = 120, 500
# A run of short lines, as in a menu, sets things apart too, so each counts for so many more.
_LINE_BREAK = 6
# A kept line that is longer than this is a paragraph, and no byline.
_PARAGRAPH = 80
# A teaser is a link, a date and perhaps a summary and a few tags.
_TEASER_BLOCKS = 6
_MIN_TITLE = 18
_NOT_A_POST = re.compile(
    r"author|autor|/tags?/|categor|kategor|user|profil|people|person|member|staff|/by/|topics?/"
    r"|#(?<=^#)|#comment|#respond|mailto:|javascript:|share|twitter\.com|github\.com/[^/]+/?$"
)
# The ancestors beyond these are the page's columns, whose names say little.
_MAX_CLIMB = 12
# Names are cached, so their length is bounded.
_MAX_NAMES = 300


@lru_cache(maxsize=4096)
def _regions(tag: str, names: str) -> tuple[str, ...]:
    names = f"{tag} {names}".lower()
    return tuple(region for region, words in _REGIONS.items() if words.search(names))


@lru_cache(maxsize=4096)
def _read_names(names: str) -> tuple[str, ...]:
    """Evidence from the class and id of the elements right around a date."""
    names = names.lower()
    return tuple(name for name, words in _OWN_NAMES.items() if words.search(names))


def _is_as_long_as_a_title(text: str) -> bool:
    if text.isascii() and len(text) < _MIN_TITLE:
        return False
    return len("".join(filter(str.isalpha, text[:80])).encode()) >= _MIN_TITLE


class Positions:
    """Where blocks lie relative to the headline and the main text.

    `first` and `last` are the main text's first and last paragraphs, and `start` is the headline,
    or else `first`. All are indexes of blocks.
    """

    def __init__(self, layout: Layout) -> None:
        self.blocks, self.boxes, self.texts = layout.blocks, layout.boxes, layout.texts
        self.headline, self.url = layout.headline, layout.url
        prose = [index for index in layout.kept if len(self.texts[index]) > _PARAGRAPH]
        prose = prose or layout.kept
        self.first = prose[0] if prose else None
        self.last = prose[-1] if prose else None
        self.start = self.headline if self.headline is not None else self.first

    def describe(self, index: int) -> list[str]:
        evidence = self._distance(index)
        block = self.blocks[index]
        regions: set[str] = set()
        box, climbed = block.box, 0
        while box and climbed < _MAX_CLIMB and not self._holds_the_article(box):
            regions.update(_regions(self.boxes[box].tag, self.boxes[box].names[:_MAX_NAMES]))
            box, climbed = self.boxes[box].parent, climbed + 1
        evidence += sorted(regions)
        if self._shares_the_articles_box(box):
            evidence.append("in_article")
        if self._beside_a_link(index):
            # A byline links to sections and authors, whose names can be as long as titles.
            is_a_byline = "under_headline" in evidence and "in_teasers" not in regions
            evidence.append("byline_with_link" if is_a_byline else "beside_link")
        tag = self.boxes[block.box].tag
        if tag in ("td", "th"):
            evidence.append("in_cell")
        elif tag in ("h1", "h2", "h3", "h4"):
            evidence.append("in_heading")
        return evidence

    def names_around(self, index: int, own_names: str = "") -> list[str]:
        block = self.blocks[index]
        box = self.boxes[block.box]
        evidence = {*_read_names((own_names or block.inline_names)[:_MAX_NAMES])}
        for each in (box, self.boxes[box.parent]):
            if each.end - each.start <= _BYLINE_BLOCKS:
                evidence.update(_read_names(each.names[:_MAX_NAMES]))
        return sorted(evidence)

    def label_above(self, index: int) -> list[str]:
        """A label may have a cell or a line of its own."""
        if index == 0 or index - 1 == self.headline:
            return []
        above = self.blocks[index - 1].text
        if len(above) > _LONGEST_LABEL or any(map(str.isdigit, above)):
            return []
        label = label_in(above.lower())
        return [label] if label else []

    def _between(self, one: int, other: int) -> int:
        """In characters, and exact only up to `_NEAR`."""
        low, high = (one, other) if one < other else (other, one)
        breaks = _LINE_BREAK * (high - low)
        return breaks if breaks > _NEAR else breaks + sum(map(len, self.texts[low + 1 : high]))

    def _distance(self, index: int) -> list[str]:
        if index == self.headline:
            return ["in_headline"]
        evidence = []
        nearest = _NEAR + 1
        if self.headline is not None:
            nearest = gap = self._between(index, self.headline)
            if index > self.headline and gap <= _NEAR:
                evidence.append("under_headline" if gap <= _NEXT_TO else "near_headline")
            elif index < self.headline:
                evidence.append("over_headline" if gap <= _NEXT_TO // 2 else "before_headline")
        if self.first is not None and self.last is not None:
            if index <= self.first:
                gap = self._between(index, self.first)
                evidence += ["opens_body"] if gap <= _NEXT_TO else []
            elif index >= self.last:
                gap = self._between(index, self.last)
                evidence += ["closes_body"] if gap <= 2 * _NEXT_TO else []
            else:
                gap = 0
                evidence.append("inside_body")
            nearest = min(nearest, gap)
        if nearest > _NEAR:
            evidence.append("far")
        return evidence

    def _holds_the_article(self, box: int) -> bool:
        start, end = self.boxes[box].start, self.boxes[box].end
        if self.headline is not None and start <= self.headline < end:
            return True
        if self.first is None or self.last is None:
            return False
        return start <= self.first and self.last < end

    def _shares_the_articles_box(self, box: int) -> bool:
        """Whether the box holds little but the article."""
        if not box or self.start is None:
            return False
        start, end = self.boxes[box].start, self.boxes[box].end
        last = max(self.start, self.last or 0)
        return self._between(start, self.start) <= _NEXT_TO and (
            end <= last or self._between(last, end - 1) <= _NEAR
        )

    def _beside_a_link(self, index: int) -> bool:
        """Whether the date's line, or the small box around it, links to another page by title."""
        start, end = index, index + 1
        box = self.blocks[index].box
        for _ in range(4):
            if not box or self._holds_the_article(box):
                break
            if self.boxes[box].end - self.boxes[box].start > _TEASER_BLOCKS:
                break
            start, end = self.boxes[box].start, self.boxes[box].end
            box = self.boxes[box].parent
        return any(self._links_by_title(block) for block in self.blocks[start:end])

    def _links_by_title(self, block: Block) -> bool:
        for anchor in block.anchors[:8]:
            if not _is_as_long_as_a_title(anchor.text) or _NOT_A_POST.search(anchor.href.lower()):
                continue
            attributes = anchor.node.attrs
            if _NOT_A_POST.search(f"{attributes.get('rel')} {attributes.get('class')}".lower()):
                continue
            if not self.url.rstrip("/").endswith(anchor.href.partition("#")[0].rstrip("/")):
                return True
        return False
