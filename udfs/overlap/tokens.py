"""A text as an array of hashed words, ignoring case, accents, width and Chinese script."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from udfs.compiled.overlap import Alphabet, Kind
from udfs.language.han import simplifier

Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]
Positions = NDArray[np.intp]

# Aligning two texts costs the product of their lengths, so long ones are judged by their start.
MAX_TOKENS = 16_000
# A first or last sentence this short is a date or a credit, which differs from copy to copy.
MAX_CREDIT_WORDS = 7

# Scripts written without spaces: Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF))
_SENTENCE_ENDS = "\n.!?。।؟"
_WEIGHTS = np.array([1.0, 0.5])


class Tokens:
    """A token is a word, a number, or one character of a script without spaces.

    Every array has an item for each token. `is_key` marks the "key words", which carry a text's
    subject: words of five or more letters, numbers and characters.
    """

    def __init__(self, text: str) -> None:
        self.spelling: str  # the text's characters, in lower case and simplified
        (
            self.spelling,
            self.hashes,
            self.starts,
            self.ends,
            self.sentence,
            self.is_character,
            self.is_number,
            self.is_capitalised,
            self.is_key,
        ) = _alphabet().cut(text, MAX_TOKENS)
        # In words: a Chinese word has about two characters.
        self.weights = _WEIGHTS.take(self.is_character)
        self.size: float = len(self.hashes) - 0.5 * int(np.count_nonzero(self.is_character))

    def __len__(self) -> int:
        return len(self.hashes)

    @property
    def words(self) -> NDArray[np.int64]:
        """The hashes as signed integers, which a table can store."""
        return self.hashes.view(np.int64)


def tokenize(text: str) -> Tokens:
    """The first MAX_TOKENS tokens."""
    return Tokens(unicodedata.normalize("NFC", text[: 20 * MAX_TOKENS]))


@cache
def _alphabet() -> Alphabet:
    characters = [chr(code) for code in range(0x10000)]
    plain = [_plain(character) for character in characters]
    han = slice(0x3400, 0xA000)
    simplified = simplifier().convert("\n".join(plain[han])).split("\n")
    plain[han] = [character[0] for character in simplified]
    folds = np.array([ord(character) for character in plain], np.uint32)
    kinds = np.array([_kind(character) for character in plain], np.uint8)
    for low, high in _UNSPACED:
        kinds[(folds >= low) & (folds <= high) & (kinds == Kind.LETTER)] = Kind.CHARACTER
    return Alphabet(folds, kinds, np.array([character.isupper() for character in characters]))


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    base = unicodedata.normalize("NFKD", character)[0]
    return (base if base < "\u0530" or character >= "\uf900" else character).casefold()[0]


def _kind(character: str) -> int:
    if character.isdecimal():
        return Kind.DIGIT
    if unicodedata.category(character)[0] in "LM":
        return Kind.LETTER
    return Kind.STOP if character in _SENTENCE_ENDS else Kind.GAP
