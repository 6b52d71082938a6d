from collections.abc import Collection

from selectolax.lexbor import LexborHTMLParser, LexborNode

from udfs.extract.choose.classifier import Lexicon
from udfs.extract.choose.cues import Cues
from udfs.extract.layout import Layout
from udfs.extract.tag_survey import TagSurvey
from udfs.extract.words import Floats, Ints

HOPELESS: float
BOX_TAGS: frozenset[str]
TEXTLESS_TAGS: frozenset[str]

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
def survey_tags(markup: bytes, soon_closed: int, long_gap: int) -> TagSurvey: ...
def is_plain_link(href: str) -> bool: ...
def walk(tree: LexborHTMLParser) -> Layout: ...
def word_slots(text: str) -> Ints: ...

class AnyWord:
    def __init__(self, words: Collection[str]) -> None: ...
    def is_in(self, text: str) -> bool: ...
    def among(self, texts: list[str]) -> set[int]: ...

class Words:
    owner: Ints
    slot: Ints

class Outline:
    count: int
    name_count: int
    words: Words
    name_parts: Words
    size: Floats
    link_share: Floats
    first_copy: Ints
    role: Ints
    box_name: Ints
    inline_name: Ints
    def __init__(self, layout: Layout) -> None: ...

class Features:
    page: Outline
    first_round: Floats
    def __init__(self, page: Outline, lexicon: Lexicon, cues: Cues) -> None: ...

def among_peers(seen: Features, chance: Floats) -> Floats: ...
def whole_page(seen: Features, chance: Floats, claims: list[float]) -> Floats: ...
def second_round(seen: Features, chance: Floats, types: Floats) -> Floats: ...
