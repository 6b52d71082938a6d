"""What a word's spelling alone tells, as one row of integers that models gather from."""

import re
import struct
from functools import lru_cache
from itertools import product

import numpy as np
from xxhash import xxh32_intdigest

from udfs.context.words.lemmas import find_entry, fold
from udfs.context.words.wordnet import NO_ENTRY, OPEN_CLASSES, wordnet
from udfs.language.stopwords import ENGLISH

# Columns. ENTRY is followed by three more: an entry for each open class.
WORD, SUFFIX_3, SUFFIX_2, SHAPE, CLASSES, FLAGS, ENTRY = range(7)
COLUMNS = ENTRY + len(OPEN_CLASSES)
# Bits of FLAGS.
HAS_CAPITAL, HAS_LETTER, IS_STOPWORD, ENDS_SENTENCE, OPENS, CLOSES, IS_ABBREVIATION = (
    1 << bit for bit in range(7)
)
# About 25 MB when full, and enough for all but a few words in a hundred of news.
CACHED_FORMS = 100_000
# No entry is longer, and a cache must not keep a page's run of noise alive.
MAX_WORD_LENGTH = 80
# Odd, with well-mixed bits: multiplying by it spreads a key into the high bits.
MIXER = np.uint32(0x9E3779B1)

_ROW = struct.Struct(f"={COLUMNS}i")
_QUOTES = dict.fromkeys(("``", "''", "“", "”"), '"') | {"‘": "'", "—": "--", "–": "--"}
_SHAPES = {
    marks: "".join("ny"[mark] for mark in marks) for marks in product((False, True), repeat=5)
}
_REPEATS = re.compile(r"(.)\1+")
_DIGITS = re.compile(r"\d")


def word_hash(text: str) -> int:
    return xxh32_intdigest(text.encode(errors="replace")) >> 1


_shared_hash = lru_cache(20_000)(word_hash)


def plain(folded: str) -> str:
    """All numbers of one pattern look alike to a model."""
    return folded if folded.isalpha() else _REPEATS.sub(r"\1", _DIGITS.sub("0", folded))


def forms_of(words: list[str]) -> np.ndarray:
    if max(map(len, words), default=0) > MAX_WORD_LENGTH:
        words = [word[:MAX_WORD_LENGTH] for word in words]
    return np.frombuffer(b"".join(map(_form, words)), np.int32).reshape(-1, COLUMNS)


@lru_cache(CACHED_FORMS)
def _form(word: str) -> bytes:
    folded = _QUOTES.get(word) or fold(word)
    has_letter = word.isalpha() or any(map(str.isalpha, word))
    entries = [find_entry(folded, pos) if has_letter else NO_ENTRY for pos in OPEN_CLASSES]
    key = plain(folded)
    flags = (
        HAS_CAPITAL * (word != word.lower())
        | HAS_LETTER * has_letter
        | IS_STOPWORD * (folded in ENGLISH)
        | ENDS_SENTENCE * (word[:1] in (".", "!", "?", "…") and not word[-1].isdigit())
        | OPENS * (folded in ('"', "'", "`", "(", "[", ":", "--", "-", "•", "*", "|"))
        | CLOSES * (folded in ('"', "'", ")", "]"))
        | IS_ABBREVIATION * (has_letter and word.endswith("."))
    )
    shape = (word[:1].isupper(), word.isupper(), "0" in key, "-" in key, has_letter)
    classes = key if flags & IS_STOPWORD or not has_letter else _classes(folded, entries)
    shared = map(_shared_hash, (key[-3:], key[-2:], _SHAPES[shape], classes))
    return _ROW.pack(word_hash(key), *shared, flags, *entries)


def _classes(folded: str, entries: list[int]) -> str:
    """Which parts of speech the word can be, how often, and with what inflection."""
    lexicon = wordnet()
    counts = [0 if entry == NO_ENTRY else lexicon.entry_count.item(entry) + 1 for entry in entries]
    most = max(counts)
    shares = "".join(
        ["0" if not n else "3" if n == most else "2" if 5 * n > most else "1" for n in counts]
    )
    inflected = any(entry != NO_ENTRY and lexicon.lemmas[entry] != folded for entry in entries)
    return shares + (folded[-1] if folded[-1] in "sdgn" else "+") if inflected else shares
