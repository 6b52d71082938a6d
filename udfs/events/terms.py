"""The terms of a story's headline and lead, and how much each says about its event.

A term's weight rests on the story and on bundled frequencies alone, so no other story changes it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import sqrt
from zlib import crc32

from udfs.context.empty_words import EMPTY, EVERYDAY
from udfs.context.words.frequencies import zipf
from udfs.events.translation import translations
from udfs.index.terms import HAN, analyzer
from udfs.language import stopwords
from udfs.language.han import cut_words, simplify

# A report says what happened first, and then gives background that other events share.
LEAD_LENGTH, CHINESE_LEAD_LENGTH = 2000, 600
MAX_TITLE_LENGTH, TITLE_USES = 300, 2
# On the Zipf scale. A word that is this common says nothing, and rarer than the other is no better.
COMMONEST, RAREST = 6.0, 2.5
NUMBER_RARITY = 3.0
_WORD = re.compile(r"[^\W\d_]{2,40}|\d[\d,.]{0,20}\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CACHED_WORDS = 100_000

Weights = dict[int, float]  # by a term's number
Term = tuple[int, float]  # its number and its rarity


def lead_length(language: str) -> int:
    return CHINESE_LEAD_LENGTH if language == "zh" else LEAD_LENGTH


def term_number(term: str, vocabulary: str) -> int:
    """A hash of 30 bits. The same term has another number in another vocabulary."""
    return crc32(f"{vocabulary}:{term}".encode()) >> 2


def story_terms(
    title: str, text: str, language: str, names: Iterable[str]
) -> tuple[Weights, Weights]:
    """The story's own terms, and for a Chinese story also English ones.

    `names` has a name for each mention of a person, an organisation or a place in the lead.
    """
    title, lead = title[:MAX_TITLE_LENGTH].lower(), text[: lead_length(language)].lower()
    if language != "zh":
        return _weighed(Counter(_WORD.findall(f"{title} " * TITLE_USES + lead)), language), {}
    words = Counter(cut_words(simplify(f"{title} " * TITLE_USES + lead)))
    english: Counter[str] = Counter(_WORD.findall(HAN.sub(" ", " ".join(names).lower())))
    for word, uses in words.items():
        for translation, likelihood in _in_english(word):
            english[translation] += uses * likelihood
    return _weighed(words, "zh"), _weighed(english, "en")


def _weighed(uses: Mapping[str, float], language: str) -> Weights:
    """Each further use of a term adds less."""
    squares: Weights = {}
    for word, count in uses.items():
        if term := _term(word, language):
            squares[term[0]] = squares.get(term[0], 0) + count * term[1] * term[1]
    return {number: sqrt(square) for number, square in squares.items()}


@lru_cache(_CACHED_WORDS)
def _in_english(word: str) -> list[tuple[str, float]]:
    if not _term(word, "zh"):
        return []
    return translations(word) if HAN.match(word) else [(word, 1)]


@lru_cache(_CACHED_WORDS)
def _term(word: str, language: str) -> Term | None:
    if not _WORD.fullmatch(word):
        return None
    if word[0].isdigit():
        stem, rarity = word.replace(",", ""), _number_rarity(word)
    else:
        stem = word if HAN.match(word) else "".join(analyzer().analyze(word))
        rarity = _word_rarity(word, stem, language)
    # A Chinese story's Latin words and numbers meet English ones among its translations only.
    vocabulary = "chinese" if language == "zh" else "words"
    return (term_number(stem, vocabulary), rarity) if rarity > 0 else None


def _number_rarity(number: str) -> float:
    digits = len(number.replace(",", "").replace(".", "").strip("0"))
    return 0 if _YEAR.fullmatch(number) else NUMBER_RARITY * min(digits, 3) / 3


def _word_rarity(word: str, stem: str, language: str) -> float:
    is_empty = word in stopwords.ENGLISH or word in stopwords.CHINESE or word in EMPTY
    if is_empty or EVERYDAY.fullmatch(word):
        return 0
    rarity = COMMONEST - max(zipf(word), zipf(stem), RAREST)
    if language in ("en", "zh"):
        return rarity
    # There are no frequencies for other languages, but in all of them short words are common.
    return min(rarity, (len(word) - 4) / 2)
