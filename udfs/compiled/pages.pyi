from selectolax.lexbor import LexborHTMLParser, LexborNode

from udfs.extract.classifier import Lexicon
from udfs.extract.cues import Cues
from udfs.extract.layout import Layout
from udfs.extract.words import Floats, Ints

BOX_TAGS: frozenset[str]
TEXTLESS_TAGS: frozenset[str]

def holds_formulas(tree: LexborHTMLParser) -> bool: ...
def doubtful_spans(tree: LexborHTMLParser) -> list[LexborNode]: ...
def marked_elements(tree: LexborHTMLParser) -> tuple[list[LexborNode], list[LexborNode]]: ...
def tag_starts(markup: bytes) -> Ints: ...
def walk(tree: LexborHTMLParser) -> Layout: ...
def word_slots(text: str) -> Ints: ...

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
