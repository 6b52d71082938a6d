from numpy import ndarray

from udfs.context.name_spans import Span

KINDS: int
LABELS: int
POSITIONS: int
ROWS: int
BEGINS: int
INSIDE: int
ENDS: int
ALONE: int
AS_PERSON: int
AS_ORGANISATION: int

def name_key(name: str) -> int: ...
def word_key(word: str) -> int: ...

class Lexicon:
    def __init__(self, keys: ndarray, rows: ndarray) -> None: ...

class Units:
    spans: ndarray
    features: ndarray
    follows: ndarray
    def __len__(self) -> int: ...

def english_units(
    text: str, starts: ndarray, ends: ndarray, words: Lexicon, names: Lexicon
) -> Units: ...
def chinese_units(segments: list[tuple[str, str]], words: Lexicon, names: Lexicon) -> Units: ...
def add_scores(scores: ndarray, features: ndarray, weights: ndarray, scale: float) -> None: ...

class Lattice:
    chances: ndarray
    def __init__(self, units: Units, scores: ndarray, allowed: ndarray | None = None) -> None: ...
    def names(self, least: float) -> list[tuple[int, int, int, float]]: ...
    def spans(self, least: float, least_of_any: float) -> list[Span]: ...
    def echo_features(self) -> ndarray: ...

def descend(
    weights: ndarray, squares: ndarray, features: ndarray, gradient: ndarray, rate: float
) -> None: ...
