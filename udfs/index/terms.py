"""From text to index terms, the same way for a story and for a query."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby, pairwise

import rjieba
from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from udfs.language.han import simplifier

_HAN_RANGES = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HAN = re.compile(f"[{_HAN_RANGES}]+")
_LETTER = rf"[^\W_{_HAN_RANGES}]"
_POSSESSIVE = re.compile(r"['’][sS]\b")
# Anything longer is encoded data, which nobody types.
_MAX_TERM_BYTES = 80


@cache
def analyzer() -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple())
    for step in (
        Filter.remove_long(_MAX_TERM_BYTES),
        Filter.lowercase(),
        Filter.ascii_fold(),
        Filter.stemmer("english"),
    ):
        builder = builder.filter(step)
    return builder.build()


def spaced_for_index(text: str) -> str:
    """`text` with spaces between all the terms by which its Chinese may be asked for."""
    text = _plain(text)
    return text if text.isascii() else _HAN.sub(lambda run: _findable_by(run[0]), text)


def query_terms(words: str) -> list[str]:
    """The terms that a story must have. Punctuation only separates: nothing is an operator."""
    spaced = _HAN.sub(lambda run: f" {' '.join(_asked_for(run[0]))} ", _plain(words))
    return list(dict.fromkeys(analyzer().analyze(spaced)))


def query_words(words: str) -> list[str]:
    """What may have a sense of its own: the whole query, and each of its words."""
    spaced = _HAN.sub(lambda run: f" {' '.join(rjieba.cut(simplified(run[0])))} ", _plain(words))
    candidates = [" ".join(words.split()), *re.findall(r"\w+", spaced)]
    return [word.lower() for key, word in {word_key(w): w for w in candidates}.items() if key]


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """What the forms and scripts of one word, or of one compound, have in common."""
    return " ".join(analyzer().analyze(simplified(_plain(word))))


def simplified(text: str) -> str:
    return _HAN.sub(lambda run: simplifier().convert(run[0]), text)


def matches_in(text: str, terms: list[str]) -> list[tuple[int, int]]:
    """Where a query's terms stand in a short text, in order and without overlaps."""
    spans = []
    if chinese := [term for term in terms if _HAN.match(term)]:
        folded = simplified(text)
        folded = folded if len(folded) == len(text) else text
        spans += [found.span() for term in chinese for found in re.finditer(term, folded)]
    for term in set(terms).difference(chinese):
        words = _words_beginning(term[0]).finditer(text)
        spans += [word.span() for word in words if word_key(word[0]) == term]
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


@lru_cache(maxsize=256)
def _words_beginning(letter: str) -> re.Pattern[str]:
    """A stem keeps its word's first letter, but for the accent. Other words need no stemming."""
    return re.compile(f"[{letter}{letter.upper()}À-ÖØ-öø-ɏ](?<!{_LETTER}.){_LETTER}*")


def _plain(text: str) -> str:
    return _POSSESSIVE.sub("", unicodedata.normalize("NFKC", text))


def _findable_by(run: str) -> str:
    """Dictionary words, the words inside them, and characters.

    A name that the dictionary lacks falls apart into single characters. Pairs of those stand
    for it, because the segmenter's guesses at such names change with the words around them.
    """
    run = simplifier().convert(run)
    terms = [*rjieba.cut_for_search(run, False), *run]
    for single, words in groupby(rjieba.cut(run, False), lambda word: len(word) == 1):
        if single:
            terms += map("".join, pairwise(words))
    return f" {' '.join(dict.fromkeys(terms))} "


def _asked_for(run: str) -> list[str]:
    terms: list[str] = []
    run = simplifier().convert(run)
    for single, words in groupby(rjieba.cut(run, False), lambda word: len(word) == 1):
        if not single:
            terms += words
            continue
        for guess in rjieba.cut("".join(words), True):
            terms += ["".join(pair) for pair in pairwise(guess)] or [guess]
    return terms
