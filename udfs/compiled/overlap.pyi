from enum import IntEnum
from typing import Any

from numpy.typing import NDArray
from rapidfuzz.distance import MatchingBlock

from udfs.overlap.tokens import Flags, Hashes, Positions, Tokens

class Kind(IntEnum):
    GAP = 0
    STOP = 1
    LETTER = 2
    DIGIT = 3
    CHARACTER = 4

class Alphabet:
    def __init__(self, folds: NDArray, kinds: NDArray, capitals: Flags) -> None: ...
    def cut(self, text: str, limit: int) -> tuple[Any, ...]: ...

def paired(hashes: Hashes, is_character: Flags) -> Hashes: ...
def widened(values: Hashes, distance: int, texts: Positions) -> Hashes: ...
def least_values(tokens: Tokens, slots: int) -> list[int]: ...
def more_often(ours: Hashes, theirs: Hashes) -> list[int]: ...
def sentence_places(left: Tokens, right: Tokens) -> Positions | None: ...
def symbols(hashes: Hashes) -> str: ...
def dense_matches(
    blocks: list[MatchingBlock],
    is_character: Flags,
    order: Positions | None,
    max_gap: float,
    min_passage: float,
) -> Positions: ...
def in_shared_sentences(
    tokens: Tokens, matched: Positions, min_share: float, max_credit: float
) -> Flags: ...
