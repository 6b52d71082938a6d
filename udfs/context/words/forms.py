"""What a word's spelling alone tells, as one row of integers that models gather from."""

from functools import cache

import numpy as np

from udfs.compiled.spelling import FormTable, plain, word_hash
from udfs.context.words.lemmas import lemmatizer
from udfs.context.words.wordnet import OPEN_CLASSES
from udfs.language.stopwords import ENGLISH

__all__ = ["forms_of", "plain", "word_hash"]

# Columns. The first five are hashes; CLASSES tells which parts of speech the word can be. ENTRY is
# followed by three more: an entry for each open class.
WORD, SUFFIX_3, SUFFIX_2, SHAPE, CLASSES, FLAGS, ENTRY = range(7)
COLUMNS = ENTRY + len(OPEN_CLASSES)
# Bits of FLAGS.
HAS_CAPITAL, HAS_LETTER, IS_STOPWORD, ENDS_SENTENCE, OPENS, CLOSES, IS_ABBREVIATION = (
    1 << bit for bit in range(7)
)
# 6 MB, and enough for all but a few words in a hundred of news.
CACHED_FORMS = 1 << 17
# No entry is longer, so only so much of a word is looked at.
MAX_WORD_LENGTH = 80
# Odd, with well-mixed bits: multiplying by it spreads a key into the high bits.
MIXER = np.uint32(0x9E3779B1)


def forms_of(words: list[str]) -> np.ndarray:
    return np.frombuffer(_table().rows_of(words), np.int32).reshape(-1, COLUMNS)


@cache
def _table() -> FormTable:
    return FormTable(lemmatizer(), ENGLISH, CACHED_FORMS, MAX_WORD_LENGTH)
