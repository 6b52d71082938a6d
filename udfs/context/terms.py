"""The words of a text that could be keywords, in order, with what is known of them beforehand."""

import re
from functools import cache, lru_cache
from itertools import compress, pairwise
from math import expm1
from typing import NamedTuple

import numpy as np
import regex

from udfs.compiled.context import english_terms, name_spellings
from udfs.context.empty_words import EMPTY, EVERYDAY, bylines
from udfs.context.prose import Prose
from udfs.context.words.chinese import ChineseWords
from udfs.context.words.frequencies import zipf
from udfs.context.words.model import Words
from udfs.context.words.tags import ANY_POS, TAGS
from udfs.context.words.wordnet import ADJ, NOUN, VERB, wordnet
from udfs.language import stopwords

# Nouns and names say what a story is about; verbs and adjectives mostly say something about them.
SALIENCE = {NOUN: 1.0, ANY_POS: 0.7, ADJ: 0.25, VERB: 0.25}
# Of a word that means little outside a phrase, and of a person who is only quoted.
EMPTY_SALIENCE, QUOTED_SALIENCE = 0.05, 0.4
MAX_TERM_LENGTH = 60
WORDS_IN_A_STORY = 1000
# What share of stories has a word that no count is known for.
RARE = 0.002
_PLAIN_ENGLISH = 4.0
_STOPWORDS = stopwords.ENGLISH | stopwords.CHINESE
# Besides everyday words: "aaa", and a word that ends in the 第 of the next.
_NO_TERM = re.compile(rf"(\w)\1\1+|.*第|{EVERYDAY.pattern}")
_ADDRESS_OR_NUMBER = re.compile(r"://|@|^www\.|-\d{3}|^\d+[a-z]*$|^[\d\W]+$|(?:-\w+){4}")
_SAYS = frozenset(("said", "says", "told", "added", "wrote", "explained", "explains"))
_SAYS_IN_CHINESE = ("说", "表示", "介绍", "指出", "认为", "告诉", "强调")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PLAIN_WORD = regex.compile(
    rf"(\p{{Han}}+|[\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]+)"
    rf"|([[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+)",
    regex.V1,
)


class Term(NamedTuple):
    word: str
    salience: float
    # The share of stories that would have it in any crawl: a guess, which real counts outweigh.
    usual_share: float


class Uses(NamedTuple):
    """A text's terms in order, repeats included."""

    terms: list[Term]
    # The positions of the terms that may continue a phrase from the term before.
    joins: list[int]


def english_uses(words: Words, passage: str, code_words: frozenset[str]) -> Uses:
    """By lemma. A noun that WordNet lacks, such as "blockchain", is a term too."""
    names, quoted = name_spellings(words, _SAYS, wordnet().lemmas)

    def other_term(text: str, pos: int) -> Term | None:
        if code_words and _is_code(text, code_words):
            return None
        name = names.get(text)
        return (_term(name, NOUN, name in quoted) if name else None) or _term(text, pos, False)

    is_wanted = _outside_bylines(passage, words.starts)
    return Uses(*english_terms(words, is_wanted, _entry_term, other_term))


def _outside_bylines(text: str, starts: np.ndarray) -> np.ndarray:
    is_outside = np.ones(len(starts), bool)
    for start, end in bylines(text):
        is_outside[starts.searchsorted(start) : starts.searchsorted(end)] = False
    return is_outside


@cache
def _entry_term(key: int) -> Term | None:
    """`key` holds an entry and a tag, since a cache is fastest with one number."""
    entry, pos = divmod(key, len(TAGS))
    return _new_term(wordnet().lemmas[entry], pos)


def _is_code(word: str, code_words: frozenset[str]) -> bool:
    """A word of the text's code, such as "impl" or "NonZeroU8", that is no name in wider use."""
    is_camel_case = (
        len(word) > 8 and not word[1:].islower() and not word.isupper() and word.isalnum()
    )
    is_suspect = is_camel_case or (word in code_words and not (word.istitle() or word.isupper()))
    return bool(code_words) and is_suspect and not zipf(word.lower()) > 3


def chinese_uses(words: ChineseWords, prose: Prose) -> Uses:
    """A compound is one term, though each of its parts has a sense."""
    text, lemmas = prose.simplified, words.lemmas.copy()
    starts, ends, pos = words.starts.copy(), words.ends.copy(), words.pos.copy()
    is_wanted = _outside_bylines(text, starts)
    for at in compress(range(len(words)), words.compounds):
        lemmas[at] = compound = words.compounds[at]
        if at and compound == words.compounds[at - 1]:
            is_wanted[at], ends[at - 1] = False, ends[at]
        elif pos[at] == ANY_POS:
            pos[at] = NOUN
    for at in compress(range(len(words)), map(str.isascii, lemmas)):
        if prose.code_words and _is_code(lemmas[at], prose.code_words):
            is_wanted[at] = False
        # Such as "void" or "max": more likely from a program than the name of one.
        if zipf(lemmas[at]) >= _PLAIN_ENGLISH and not words.is_name[at]:
            pos[at] = ADJ
        # English words are adjacent even with a space between them.
        start = starts.item(at)
        if text[start - 1 : start] == " " and text[start - 2 : start - 1].isascii():
            starts[at] = start - 1
    names = np.flatnonzero(words.is_name).tolist()
    quoted = {words.lemmas[at] for at in names if text.startswith(_SAYS_IN_CHINESE, words.ends[at])}
    terms = list(map(_term, lemmas, pos.tolist(), map(quoted.__contains__, lemmas)))
    is_wanted &= np.fromiter(map(bool, terms), bool, len(terms))
    is_nominal = ((pos == NOUN) | (pos == ANY_POS))[is_wanted]
    joins = is_nominal[:-1] & is_nominal[1:] & (starts[is_wanted][1:] == ends[is_wanted][:-1])
    kept = list(filter(None, compress(terms, is_wanted.tolist())))
    return Uses(kept, (np.flatnonzero(joins) + 1).tolist())


def _new_term(lemma: str, pos: int, is_quoted: bool = False) -> Term | None:
    if pos not in SALIENCE or not 1 < len(lemma) <= MAX_TERM_LENGTH:
        return None
    word = lemma.lower().replace("_", " ")
    if word in _STOPWORDS or _NO_TERM.fullmatch(word):
        return None
    if not word.isalpha() and _ADDRESS_OR_NUMBER.search(word):
        return None
    salience = EMPTY_SALIENCE if word in EMPTY else SALIENCE[pos]
    commonness = min(map(zipf, word.split(" "))) - 1 if " " in word else zipf(word)
    salience *= QUOTED_SALIENCE if is_quoted else 1
    return tuple.__new__(Term, (word, salience, _usual_share(commonness)))  # faster than Term()


_term = lru_cache(100_000)(_new_term)


@cache
def _usual_share(commonness: float) -> float:
    return RARE - (1 - 2 * RARE) * expm1(-WORDS_IN_A_STORY * 10 ** (commonness - 9))


def plain_terms(text: str) -> list[Term]:
    """For a language with no word list here. In any language, short words are the common ones."""
    terms = []
    for unspaced, word in _PLAIN_WORD.findall(text):
        if unspaced:
            # Without spaces or a dictionary, short runs of characters stand in for words.
            letters = regex.findall(r"\X", unspaced)
            pieces = [unspaced] if 1 < len(letters) <= 4 else map("".join, pairwise(letters))
            terms += [Term(piece, 1.0, 0.05) for piece in pieces]
        elif len(word) <= MAX_TERM_LENGTH and (term := _plain_term(word)):
            terms.append(term)
    return terms


@lru_cache(20_000)
def _plain_term(written: str) -> Term | None:
    word = written.lower()
    if len(word) < (2 if word >= "\u3040" else 3):
        return None
    return Term(word, 1.0, min(0.9, RARE + (2.9 / len(word)) ** 4))
