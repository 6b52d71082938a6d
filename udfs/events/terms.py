"""The terms of a story's headline and lead, and how much each says about its event.

A term's weight rests on the story and on bundled frequencies alone, so no other story changes it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import sqrt
from zlib import crc32

from udfs.compiled.events import Kind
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
KIND_MASK, _NAME = 7, int(Kind.NAME)
NAME_WEIGHT, NAME_RARITY = 1.0, 0

Weights = dict[int, float]  # by a term's number
Term = tuple[int, float]  # its number and its rarity


def lead_length(language: str) -> int:
    return CHINESE_LEAD_LENGTH if language == "zh" else LEAD_LENGTH


def term_number(term: str, vocabulary: str, kind: int) -> int:
    """A hash, with `kind` in its lowest bits. Each vocabulary gives a term another hash."""
    return crc32(f"{vocabulary}:{term}".encode()) & ~KIND_MASK | kind


def story_terms(
    title: str, text: str, language: str, names: Sequence[tuple[str, str]]
) -> tuple[Weights, Weights]:
    """The story's own terms, and for a Chinese story also English ones.

    `names` has the text and the name of each person, organisation and place in the lead.
    """
    lead = f"{title[:MAX_TITLE_LENGTH]} " * TITLE_USES + text[: lead_length(language)]
    words = Counter(_words(lead, language))
    named = _words(" ".join({written for written, _ in names}), language)
    if language != "zh":
        return _weighed(words, named, language), {}
    english_named = _words(HAN.sub(" ", " ".join(name for _, name in names)), "en")
    english: dict[str, float] = dict(Counter(english_named))
    for word, uses in words.items():
        for translation, likelihood in _in_english(word):
            english[translation] = english.get(translation, 0) + uses * likelihood
    return _weighed(words, named, "zh"), _weighed(english, english_named, "en")


def _words(text: str, language: str) -> list[str]:
    return cut_words(simplify(text.lower())) if language == "zh" else _WORD.findall(text.lower())


def _weighed(uses: Mapping[str, float], named: Iterable[str], language: str) -> Weights:
    """Each further use of a term adds less. The words of names are marked as such."""
    squares: Weights = {}
    for word, count in uses.items():
        if term := _term(word, language):
            squares[term[0]] = squares.get(term[0], 0) + count * term[1] * term[1]
    for word in named:
        if (term := _term(word, language)) and term[0] in squares and term[1] >= NAME_RARITY:
            squares[term[0] | _NAME] = squares.pop(term[0]) * NAME_WEIGHT**2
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
    return (term_number(stem, vocabulary, Kind.WORD), rarity) if rarity > 0 else None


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
