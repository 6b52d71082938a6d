from collections.abc import Callable

from udfs.context.words.wordnet import WordNet

def fold(word: str) -> str: ...
def plain(folded: str) -> str: ...
def word_hash(text: str) -> int: ...

class Lemmatizer:
    def __init__(
        self, lexicon: WordNet, endings: tuple[tuple[tuple[str, str], ...], ...]
    ) -> None: ...
    def find_entry(self, folded: str, pos: int) -> int: ...

class FormTable:
    def __init__(
        self,
        lemmatizer: Lemmatizer,
        stopwords: frozenset[str],
        flags_of: Callable[[str, str, bool], int],
        capacity: int,
        max_length: int,
    ) -> None: ...
    def rows_of(self, words: list[str]) -> bytearray: ...
