"""The words of a text that could be keywords, in order, with what is known of them beforehand."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from udfs.context.words.chinese import ANY_POS, ChineseWord
from udfs.context.words.forms import FLAGS, HAS_LETTER
from udfs.context.words.model import Words
from udfs.context.words.wordnet import ADJ, NO_ENTRY, NOUN, VERB, wordnet
from udfs.language import stopwords

# Nouns and names say what a story is about; verbs and adjectives mostly say something about them.
SALIENCE = {NOUN: 1.0, ANY_POS: 0.7, ADJ: 0.5, VERB: 0.4}
MAX_TERM_LENGTH = 60
# A story is about as long as a five-hundredth of SemCor's tagged text.
SEMCOR_STORIES = 500
# What share of stories has a word that no count is known for.
RARE = 0.002
# Days and months are in `times`, and titles say nothing.
_EVERYDAY = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|(?:jan|febr)uary|march|april|june|july"
    r"|august|(?:septem|octo|novem|decem)ber|(?:mr|mr?s)\.?|[今去明昨][天日年]|.{1,2}月|(?:星期|周)."
)
_ADDRESS = re.compile(r"://|@|^www\.")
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


def english_terms(words: Words) -> list[Term]:
    """By lemma. A noun that WordNet lacks, such as "blockchain", is a term too."""
    flags, lemmas = words.forms[:, FLAGS], wordnet().lemmas
    is_noun = (words.tags == NOUN) & (flags & HAS_LETTER > 0)
    at = np.flatnonzero(words.is_name | is_noun | (words.entries != NO_ENTRY))
    columns = (column.tolist() for column in (at, words.entries[at], words.tags[at]))
    return [
        term
        for place, entry, pos in zip(*columns, strict=True)
        if (term := _term(words.texts[place] if entry == NO_ENTRY else lemmas[entry], pos))
    ]


def chinese_terms(words: list[ChineseWord]) -> list[Term]:
    return [term for word in words if (term := _term(word.lemma, word.pos))]


@lru_cache(50_000)
def _term(lemma: str, pos: int) -> Term | None:
    word = lemma.lower().replace("_", " ")
    if pos not in SALIENCE or not 1 < len(word) <= MAX_TERM_LENGTH or _EVERYDAY.fullmatch(word):
        return None
    if word in stopwords.ENGLISH or word in stopwords.CHINESE or _ADDRESS.search(word):
        return None
    lexicon, spelling = wordnet(), word.replace(" ", "_")
    entries = [entries[spelling] for entries in lexicon.entries if spelling in entries]
    count = sum(map(lexicon.entry_count.item, entries))
    return Term(word, SALIENCE[pos], RARE + count / (count + SEMCOR_STORIES))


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
