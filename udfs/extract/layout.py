"""The result of a page's one parse, which the readers of text, dates and links share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

if TYPE_CHECKING:
    from udfs.hrefs import Addresses

Thing = dict[str, Any]  # an object of JSON-LD


# A page has hundreds of anchors, blocks and boxes. A Struct is made several times faster than a
# dataclass, and with no cycles among them the garbage collector need not follow them.
class Anchor(Struct, gc=False):
    """An `<a href>`, with its address as written."""

    href: str
    text: str
    node: LexborNode


class Block(Struct, gc=False):
    """A run of text that a browser would set apart: a paragraph, a heading, a menu item."""

    text: str
    node: LexborNode  # the nearest block-level element
    anchors: Sequence[Anchor] = ()
    kept: bool = False  # part of the main text
    box: int = 0  # index of `node` in `Layout.boxes`
    linked: int = 0  # characters inside links
    marks: int = 0  # a set of the flags below
    inline_names: str = ""  # tag and class of the inline element that the text starts in
    score: float = 0.0  # the chance that this is main text
    decided_by: str = "model"  # or the name of the rule that overruled it

    @property
    def is_mostly_links(self) -> bool:
        return 2 * self.linked > len(self.text)


STARTS_BOLD, STARTS_ITALIC, AFTER_IMAGE, AFTER_BREAK, AFTER_CONTROL, IS_CODE = 1, 2, 4, 8, 16, 32


class Box(Struct, gc=False):
    """A block-level element, which holds `blocks[start:end]`. Box 0 is <body>."""

    tag: str
    names: str  # class, id, role and itemprop
    parent: int
    depth: int
    start: int
    end: int = 0
    has_image: bool = False


class Row(Struct, gc=False):
    """A row of a table of data."""

    table: int  # index into `Layout.boxes`
    cells: list[range]  # the blocks in each column; none for an empty cell


@dataclass(slots=True)
class Selected:
    """What a site's rule picked out of a page."""

    matches: dict[str, int] = field(default_factory=dict)  # elements, by the rule's key
    title: str | None = None
    dates: list[str] = field(default_factory=list)  # texts that should hold the date
    body: set[int] = field(default_factory=set)  # the `mem_id` of each element


@dataclass(slots=True)
class Layout:
    """Every block of a page in reading order, menus and footers too."""

    tree: LexborHTMLParser  # still has its <meta>, <link>, <time> and JSON-LD elements
    blocks: list[Block]
    headline: int | None = None  # index into `blocks`
    language: str | None = None
    boxes: list[Box] = field(default_factory=list)
    title: str | None = None
    meta: dict[str, str] = field(default_factory=dict)  # first <meta> content by lower-case name
    schema_types: set[str] = field(default_factory=set)  # each `@type` in JSON-LD
    url: str = ""
    addresses: "Addresses" = field(init=False)  # where each `href` leads
    selected: Selected = field(default_factory=Selected)
    metas: list[tuple[str, str]] = field(default_factory=list)  # every name and content
    json_ld: list[str] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)  # what the JSON-LD describes
    dated: list[LexborNode] = field(default_factory=list)  # elements that may carry a date
    pointers: list[LexborNode] = field(default_factory=list)  # marked "prev" or "next"
    base: str | None = None  # the first <base href>
    type_chances: dict[str, float] = field(default_factory=dict)  # by page type
    # These three are set once the main text is final.
    texts: list[str] = field(default_factory=list)  # of every block
    kept: list[int] = field(default_factory=list)  # indexes of the main text's blocks
    text: str = ""  # the main text
    rows: list[Row] = field(default_factory=list)  # of the tables in the main text
    is_from_data: bool = False  # the main text is one that scripts would have shown
    headline_agreement: float = 0.0  # from 0 to 1: how far the titles in the head vouch for it
