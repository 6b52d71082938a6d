"""The words of a text that could be keywords, in order, with what is known of them beforehand."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from math import expm1
from typing import NamedTuple

import numpy as np
import regex

from udfs.context.empty_words import EMPTY, EVERYDAY, bylines
from udfs.context.prose import Prose
from udfs.context.words.chinese import ANY_POS, ChineseWord
from udfs.context.words.forms import ENTRY, FLAGS, HAS_LETTER
from udfs.context.words.frequencies import zipf
from udfs.context.words.model import Words
from udfs.context.words.wordnet import ADJ, NO_ENTRY, NOUN, VERB, wordnet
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
_NO_WORD = re.compile(r"://|@|^www\.|-\d{3}|^\d+[a-z]*$|^[\d\W]+$|第$|(?:-\w+){4}|^(\w)\1\1+$")
_SAYS = frozenset(("said", "says", "told", "added", "wrote", "explained", "explains"))
_SAYS_IN_CHINESE = ("说", "表示", "介绍", "指出", "认为", "告诉", "强调")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PLAIN_WORD = regex.compile(
    rf"(\p{{Han}}+|[\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]+)|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+",
    regex.V1,
)


class Term(NamedTuple):
    word: str
    salience: float
    # The share of stories that would have it in any crawl: a guess, which real counts outweigh.
    usual_share: float


class Uses(NamedTuple):
    terms: list[Term]
    # The places of those that may go on a phrase that the term before is in.
    joins: list[int]


def english_uses(words: Words, passage: str, code_words: frozenset[str]) -> Uses:
    """By lemma. A noun that WordNet lacks, such as "blockchain", is a term too."""
    lemmas, texts = wordnet().lemmas, words.texts
    is_noun = (words.tags == NOUN) & (words.forms[:, FLAGS] & HAS_LETTER > 0)
    is_wanted = words.is_name | is_noun | (words.entries != NO_ENTRY)
    for start, end in bylines(passage):
        is_wanted[words.starts.searchsorted(start) : words.starts.searchsorted(end)] = False
    names = _english_names(words)
    modifies = (words.tags == ADJ) | is_noun
    may_join = np.zeros(len(words), bool)
    may_join[1:] = modifies[:-1] & modifies[1:] & (words.starts[1:] - words.ends[:-1] == 1)
    may_join[1:] &= words.sentences[1:] == words.sentences[:-1]
    at = is_wanted.nonzero()[0]
    columns = (at, words.entries[at], words.tags[at], may_join[at])
    terms: list[Term] = []
    joins, last = [], -2
    for place, entry, pos, is_close in zip(*(column.tolist() for column in columns), strict=True):
        if entry != NO_ENTRY:
            term = _term(lemmas[entry], pos)
        elif code_words and _is_code(texts[place], code_words):
            continue
        else:
            term = names.get(texts[place]) or _term(texts[place], pos)
        if term:
            if is_close and last == place - 1:
                joins.append(len(terms))
            terms.append(term)
            last = place
    return Uses(terms, joins)


def _english_names(words: Words) -> dict[str, Term | None]:
    """A surname counts as its full name, and a heading's "Courses" as the text's "course"."""
    at = words.is_name.nonzero()[0].tolist()
    counts = Counter(words.texts[place] for place in at)
    in_full = {name.rpartition(" ")[2]: name for name in reversed(counts) if name.count(" ") == 1}
    common = set(words.entries.tolist()) - {NO_ENTRY}
    meant = {name: name for name in counts}
    quoted = set()
    for place in at:
        name, noun = words.texts[place], words.forms.item(place, ENTRY + NOUN)
        if not _SAYS.isdisjoint(words.texts[max(0, place - 1) : place + 2]):
            meant[name] = in_full.get(name, name)
            quoted.add(meant[name])
        elif noun in common:
            meant[name] = wordnet().lemmas[noun]
    return {name: _term(full, NOUN, full in quoted) for name, full in meant.items()}


def _is_code(word: str, code_words: frozenset[str]) -> bool:
    """A word of the text's code, such as "impl" or "NonZeroU8", that is no name in wider use."""
    is_camel_case = (
        len(word) > 8 and not word[1:].islower() and not word.isupper() and word.isalnum()
    )
    is_suspect = is_camel_case or (word in code_words and not (word.istitle() or word.isupper()))
    return bool(code_words) and is_suspect and not zipf(word.lower()) > 3


def chinese_uses(words: list[ChineseWord], prose: Prose) -> Uses:
    text = prose.simplified
    skipped = {at for start, end in bylines(text) for at in range(start, end)}
    quoted = {w.lemma for w in words if w.is_name and text.startswith(_SAYS_IN_CHINESE, w.end)}
    uses, last, compound = Uses([], []), -2, ""
    for start, end, lemma, pos, _, is_name, _, _, whole in words:
        is_its_rest, compound = bool(whole) and whole == compound, whole
        if is_its_rest:
            last = end if last == start else last
            continue
        if whole:
            lemma, pos = whole, NOUN if pos == ANY_POS else pos
        elif lemma.isascii():
            if _is_code(lemma, prose.code_words):
                continue
            # Such as "void" or "max": more likely from a program than the name of one.
            pos = pos if is_name or zipf(lemma) < _PLAIN_ENGLISH else ADJ
            start -= text[start - 1 : start] == " " and text[start - 2 : start - 1].isascii()
        if start not in skipped and (term := _term(lemma, pos, lemma in quoted)):
            is_nominal = pos in (NOUN, ANY_POS)
            if is_nominal and start == last:
                uses.joins.append(len(uses.terms))
            uses.terms.append(term)
            last = end if is_nominal else -2
    return uses


@lru_cache(50_000)
def _term(lemma: str, pos: int, is_quoted: bool = False) -> Term | None:
    word = lemma.lower().replace("_", " ")
    if pos not in SALIENCE or not 1 < len(word) <= MAX_TERM_LENGTH or EVERYDAY.fullmatch(word):
        return None
    if word in stopwords.ENGLISH or word in stopwords.CHINESE or _NO_WORD.search(word):
        return None
    salience = EMPTY_SALIENCE if word in EMPTY else SALIENCE[pos]
    first, *others = word.split(" ")
    commonness = min(map(zipf, [first, *others])) - bool(others)
    share = RARE - (1 - 2 * RARE) * expm1(-WORDS_IN_A_STORY * 10 ** (commonness - 9))
    return Term(word, salience * (QUOTED_SALIENCE if is_quoted else 1), share)


def plain_terms(text: str) -> list[Term]:
    """For a language with no word list here. In any language, short words are the common ones."""
    terms = []
    for found in _PLAIN_WORD.finditer(text):
        word = found[0].lower()
        if found[1]:
            # Without spaces or a dictionary, short runs of characters stand in for words.
            letters = regex.findall(r"\X", word)
            pieces = [word] if 1 < len(letters) <= 4 else map("".join, pairwise(letters))
            terms += [Term(piece, 1.0, 0.05) for piece in pieces]
        elif (2 if word >= "\u3040" else 3) <= len(word) <= MAX_TERM_LENGTH:
            terms.append(Term(word, 1.0, min(0.9, RARE + (2.9 / len(word)) ** 4)))
    return terms
