from collections.abc import Container

import numpy as np

from udfs.extract.choose.classifier import Lexicon
from udfs.extract.choose.cues import Cues
from udfs.extract.layout import Block, Layout
from udfs.extract.words import Floats, Ints

TREE_LEVELS: int

class Words:
    start: Ints
    slot: Ints
    def distinct(self) -> Ints: ...

class Outline:
    count: int
    name_count: int
    row_count: int
    words: Words
    name_parts: Words
    size: Floats
    link_share: Floats
    ends_sentence: np.ndarray
    first_copy: Ints
    row: Ints
    box_name: Ints
    inline_name: Ints
    def __init__(self, layout: Layout) -> None: ...

class FirstLook:
    page: Outline
    features: Floats
    def __init__(self, page: Outline, lexicon: Lexicon, cues: type[Cues]) -> None: ...

class SecondLook:
    open_cases: Ints
    asides: Floats
    features: Floats
    def __init__(
        self, seen: FirstLook, chances: Floats, types: Floats, lexicon: Lexicon
    ) -> None: ...

def headline_candidates(
    layout: Layout, heading_tags: Container[str], openings: set[str], length: int
) -> list[int]: ...
def prose_before(blocks: list[Block]) -> list[int]: ...
def word_slots(text: str) -> Ints: ...
def wordings(lines: list[str]) -> Words: ...
def page_shape(seen: FirstLook, chances: Floats, claims: list[float]) -> Floats: ...
def page_terms(page: Outline, chances: Floats) -> Ints: ...
def pulled_towards_peers(page: Outline, chances: Floats, pull: float) -> Floats: ...
def best_outcomes(page: Outline, chances: Floats) -> tuple[float, float]: ...
def mark_blocks(page: Outline, chances: Floats, threshold: float) -> None: ...
def as_chances(logits: Floats) -> Floats: ...
def sum_of_terms(terms: Ints, rows: np.ndarray, weights: Floats) -> tuple[Floats, int]: ...

class Layers:
    def __init__(self, layers: list[Floats]) -> None: ...
    def logits(self, rows: Floats) -> Floats: ...

class TreeWalker:
    def __init__(self, features: np.ndarray, thresholds: Floats, leaves: Floats) -> None: ...
    def sums(self, rows: Floats) -> Floats: ...
