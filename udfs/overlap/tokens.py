"""A text as an array of hashed words, blind to case, accents, width and Chinese script."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from udfs.language.han import simplifier

Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]
Positions = NDArray[np.intp]

# Aligning two texts costs the product of their lengths, so long ones are judged by their start.
MAX_TOKENS = 16_000
# A first or last sentence as short as this is a date or a credit, which each copy has its own of.
MAX_CREDIT_WORDS = 7

# Scripts written without spaces: Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF))
_SENTENCE_ENDS = "\n.!?。।؟"
_GAP, _STOP, _LETTER, _DIGIT, _CHARACTER = range(5)
_LAST_CODE = 0xFFFF  # stands for all beyond it: emoji and very rare characters
_KEY_LETTERS = 5
# Arrays, since numpy would make one of a scalar at every use.
_ODD, _FIRST_SHIFT, _SECOND_SHIFT = (np.array(n, np.uint64) for n in (0x9E3779B97F4A7C15, 31, 29))


@dataclass(frozen=True)
class Tokens:
    """A token is a word, a number, or one character of a script without spaces."""

    folded: Hashes  # the text's characters, in lower case and simplified
    hashes: Hashes
    starts: Positions
    ends: Positions
    is_character: Flags
    is_number: Flags
    is_capitalised: Flags
    sentence: Positions

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """In words: a Chinese word has about two characters."""
        return np.where(self.is_character, 0.5, 1.0)

    @cached_property
    def size(self) -> float:
        """The sum of the weights."""
        return len(self.hashes) - 0.5 * int(np.count_nonzero(self.is_character))

    @cached_property
    def words(self) -> NDArray[np.int64]:
        """The hashes with a sign, as a table can hold them."""
        return self.hashes.view(np.int64)

    @cached_property
    def vocabulary(self) -> set[int]:
        return set(self.words.tolist())

    @cached_property
    def facts(self) -> Counter[int]:
        """Its numbers and capitalised words, by first mention, outside a closing credit."""
        is_fact = self.is_number | self.is_capitalised
        last = self.sentence.searchsorted(self.sentence[-1]) if len(is_fact) else 0
        if self.weights[last:].sum() <= MAX_CREDIT_WORDS:
            is_fact[last:] = False
        return Counter(self.words[is_fact].tolist())

    @cached_property
    def spelling(self) -> str:
        return self.folded.astype("<u4").tobytes().decode("utf-32-le", "replace")

    @cached_property
    def is_key(self) -> Flags:
        """Long words carry a text's subject, in any language and with no list of stop words."""
        return (self.ends - self.starts >= _KEY_LETTERS) | self.is_character | self.is_number

    @cached_property
    def shingles(self) -> Hashes:
        return shingles_of(self.hashes, self.is_character)

    @cached_property
    def lone_shingles(self) -> tuple[Hashes, Positions]:
        """Those that occur once, sorted, and where each is."""
        order = self.shingles.argsort()
        values = self.shingles[order]
        differs = np.ones(len(values) + 1, bool)
        differs[1:-1] = values[1:] != values[:-1]
        is_lone = differs[1:] & differs[:-1]
        return values[is_lone], order[is_lone]


def tokenize(text: str) -> Tokens:
    """The first MAX_TOKENS tokens."""
    return tokenize_as_read(as_read(text))


def as_read(text: str) -> str:
    """The characters that a token's start and end count."""
    return unicodedata.normalize("NFC", text[: 20 * MAX_TOKENS])


def tokenize_as_read(text: str) -> Tokens:
    folds, kinds, capitals = _alphabet()
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "replace"), np.uint32)
    codes = codes.astype(np.intp)
    kind, folded = kinds.take(codes, mode="clip"), folds.take(codes, mode="clip")
    _join_numbers(kind, folded)

    # Runs of characters of one kind. The spaces around the text keep any token from its ends.
    begins = kind[1:] != kind[:-1]
    begins |= kind[1:] == _CHARACTER
    kind, folded = kind[1:], folded[1:]
    edges = begins.nonzero()[0]
    runs = kind[edges]
    token_runs = (runs >= _LETTER).nonzero()[0][:MAX_TOKENS]
    starts, ends, token_kinds = edges[token_runs], edges[1:][token_runs], runs[token_runs]
    return Tokens(
        folded=folded[:-1],
        hashes=scrambled(_sums(folded, starts, ends)),
        starts=starts,
        ends=ends,
        is_character=token_kinds == _CHARACTER,
        is_number=token_kinds == _DIGIT,
        is_capitalised=capitals.take(codes[1:][starts], mode="clip"),
        sentence=(runs == _STOP).astype(np.intp).cumsum()[token_runs],
    )


def scrambled(values: Hashes) -> Hashes:
    mixed = values >> _FIRST_SHIFT
    mixed ^= values
    mixed *= _ODD
    mixed ^= mixed >> _SECOND_SHIFT
    return mixed


def shingles_of(hashes: Hashes, is_character: Flags, texts: Positions | None = None) -> Hashes:
    """The four words, or eight characters, from each token on."""
    return widened(widened(widened(hashes, 1, None, texts), 2, None, texts), 4, is_character, texts)


def widened(
    hashes: Hashes, distance: int, where: Flags | None = None, texts: Positions | None = None
) -> Hashes:
    """Each hash joined with the one that is `distance` after it, if its text has one.

    `texts` gives the text of each hash, where there are several.
    """
    if where is not None and not np.count_nonzero(where):
        return hashes
    joined = hashes * _ODD
    followed, later = joined[:-distance], hashes[distance:]
    followed += later if texts is None else later * (texts[:-distance] == texts[distance:])
    joined = scrambled(joined)
    return joined if where is None else np.where(where, joined, hashes)


def _sums(folded: Hashes, starts: Positions, ends: Positions) -> Hashes:
    """Of each token's characters, each with a factor for its place in the token."""
    if not len(starts):
        return folded[:0]
    # What lies between two tokens is counted on from the first, and left out of its sum.
    first, lengths = starts[0], np.concatenate((starts[1:], ends[-1:])) - starts
    places = np.arange(first, ends[-1]) - starts.repeat(lengths)
    places &= 63
    terms = _place_factors()[places]
    terms *= folded[first : ends[-1]]
    totals = np.zeros(ends[-1] + 1, np.uint64)
    terms.cumsum(out=totals[first + 1 :])
    return totals[ends] - totals[starts]


def _join_numbers(kind: NDArray[np.uint8], folded: Hashes) -> None:
    """So that `1,200.5` is one token, and equals `1.200,5`."""
    digits = kind == _DIGIT
    marks = ((digits[:-2] & digits[2:]) > digits[1:-1]).nonzero()[0]
    if len(marks):
        marks += 1
        spelt = folded[marks]
        inner = marks[(spelt == ord(".")) | (spelt == ord(","))]
        kind[inner], folded[inner] = _DIGIT, 0


@cache
def _place_factors() -> Hashes:
    return scrambled(scrambled(np.arange(1, 65, dtype=np.uint64))) | np.uint64(1)


@cache
def _alphabet() -> tuple[Hashes, NDArray[np.uint8], Flags]:
    """For each character: what it folds to, its kind, and whether it is a capital."""
    characters = [chr(code) for code in range(_LAST_CODE + 1)]
    plain = [_plain(character) for character in characters]
    han = slice(0x3400, 0xA000)
    simplified = simplifier().convert("\n".join(plain[han])).split("\n")
    plain[han] = [character[0] for character in simplified]
    folds = np.array([ord(character) for character in plain], np.uint64)
    kinds = np.array([_kind(character) for character in plain], np.uint8)
    for low, high in _UNSPACED:
        kinds[(folds >= low) & (folds <= high) & (kinds == _LETTER)] = _CHARACTER
    return folds, kinds, np.array([character.isupper() for character in characters])


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    base = unicodedata.normalize("NFKD", character)[0]
    return (base if base < "\u0530" or character >= "\uf900" else character).casefold()[0]


def _kind(character: str) -> int:
    if character.isdecimal():
        return _DIGIT
    if unicodedata.category(character)[0] in "LM":
        return _LETTER
    return _STOP if character in _SENTENCE_ENDS else _GAP
