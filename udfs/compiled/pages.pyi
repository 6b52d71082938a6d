from collections.abc import Container, Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from udfs.extract.layout import Block, Box, Layout
from udfs.hrefs import Addresses

MAX_URL_LENGTH: int
BOX_TAGS: frozenset[str]
TEXTLESS_TAGS: frozenset[str]

class TagSurvey:
    tags: int
    openings: int
    maybe_unclosed: int
    copied_bytes: int
    in_long_gaps: int
    most_attributes: int
    def __init__(self, markup: bytes, long_gap: int) -> None: ...

class Nesting:
    depth: int
    most_attributes: int
    copies: int
    copied_bytes: int
    names: set[bytes]
    def __init__(self, markup: bytes, most_names: int) -> None: ...

class StyledElements:
    spans: list[LexborNode]
    heading_links: list[LexborNode]
    scripts: list[LexborNode]
    icons: list[LexborNode]
    initials: list[LexborNode]
    has_formulas: bool
    has_code: bool
    has_shadow_root: bool
    def __init__(self, tree: LexborHTMLParser) -> None: ...

def squeezed(text: str) -> str: ...
def marked_elements(tree: LexborHTMLParser) -> tuple[list[LexborNode], list[LexborNode]]: ...
def meta_fields(meta: LexborNode) -> tuple[str, str, bool]: ...
def elements_named(root: LexborNode, word: bytes) -> list[LexborNode]: ...
def plain_address(href: str, origin: str | None) -> str | None: ...
def link_targets(blocks: list[Block], addresses: Addresses) -> tuple[dict[str, str], set[str]]: ...
def linked_blocks(
    blocks: list[Block], boxes: list[Box], heading_tags: Container[str], heading_names: AnyWord
) -> tuple[list[int], list[int]]: ...
def may_have_date(text: str, reach: int = ...) -> bool: ...
def dated_lines(texts: list[str], longest: int, opening: int) -> list[int]: ...
def walk(tree: LexborHTMLParser) -> Layout: ...

class AnyWord:
    def __init__(
        self, words: Iterable[str], *, any_case: bool = ..., whole: bool = ...
    ) -> None: ...
    def is_in(self, text: str) -> bool: ...
    def among(
        self, texts: list[str], indexes: Iterable[int] | None = ..., longest: int = ...
    ) -> list[int]: ...
