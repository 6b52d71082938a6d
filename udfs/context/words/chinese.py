"""Chinese text into words, with their lemmas in the Chinese Open Wordnet (COW), and names."""

import re
from functools import lru_cache
from typing import NamedTuple

from udfs.context.prose import Prose
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.wordnet import ADJ, ADV, NO_ENTRY, NOUN, VERB, wordnet
from udfs.language.han import tag_words

ANY_POS = -1
# By the first letter of jieba's tag. Tags that are not here are those of function words.
POS_OF_TAG = dict.fromkeys("nst", NOUN) | dict.fromkeys("abz", ADJ) | dict.fromkeys("ijlx", ANY_POS)
POS_OF_TAG |= {"v": VERB, "d": ADV}
# Verbs and adjectives that jieba's dictionary knows to serve as nouns.
EITHER_TAGS = ("vn", "an")
NAME_TAGS = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
SENTENCE_ENDS = frozenset("。！？!?\n")
NOUN_MARKERS, VERB_MARKERS = frozenset("的项个种次场份"), frozenset("很不将已被未")
COMPANY_ENDINGS = ("公司", "集团", "控股", "股份")
_HAN = re.compile("[\u3400-\u9fff]")


class ChineseWord(NamedTuple):
    start: int
    end: int
    lemma: str  # in simplified characters
    pos: int
    entry: int
    is_name: bool
    sentence: int = 0
    confidence: float = 1.0  # that `is_name` is right
    part_of: str = ""  # the longer word that it was cut from


def read_chinese(prose: Prose) -> list[ChineseWord]:
    """The content words and names."""
    text = prose.simplified
    words: list[ChineseWord] = []
    at = sentence = 0
    for token, tag in prose.segments:
        sentence += token in SENTENCE_ENDS
        for start, end, lemma, pos, entry, is_name, _, _, whole in _analyse(token, tag):
            if not is_name:
                pos = _pos_in_context(text, at + start, at + end, pos)
            words.append(
                ChineseWord(at + start, at + end, lemma, pos, entry, is_name, sentence, 1.0, whole)
            )
        at += len(token)
    return words


def _pos_in_context(text: str, start: int, end: int, listed: int) -> int:
    """jieba gives a word the same tag everywhere, but the particles beside it show its use."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if after in ("了", "着") and before not in NOUN_MARKERS:
        return VERB
    if (before in NOUN_MARKERS and listed in (VERB, ANY_POS)) or (before == "的" and listed == ADJ):
        return NOUN
    if before in VERB_MARKERS and listed in (NOUN, ANY_POS):
        return ADJ if before == "很" else VERB
    return listed


@lru_cache(50_000)
def _analyse(token: str, tag: str) -> tuple[ChineseWord, ...]:
    name = ChineseWord(0, len(token), token, NOUN, NO_ENTRY, True)
    if not _HAN.search(token):
        is_word = tag == "eng" and len(token) > 1
        return (name._replace(is_name=token != token.lower()),) if is_word else ()
    if tag[0] not in POS_OF_TAG:
        return ()
    pos = ANY_POS if tag in EITHER_TAGS else POS_OF_TAG[tag[0]]
    entries = chinese_wordnet().entries
    # jieba calls many common words names, so COW has the last word. But COW has only the
    # adjective of many a country.
    if token in entries and (
        tag != "ns" or _has_noun(entries[token]) or _is_common(entries[token])
    ):
        return (ChineseWord(0, len(token), token, pos, entries[token], False),)
    if token.endswith(COMPANY_ENDINGS) and len(token) > 3:
        return (name,)
    if tag not in NAME_TAGS and len(pieces := tag_words(token, guess=False)) > 1:
        # Not in jieba's dictionary: it guessed that some short words belong together.
        return _analyse_pieces(pieces)
    parts = tuple(part._replace(part_of=token) for part in _compound_parts(token, pos))
    if tag in NAME_TAGS and not (tag == "nz" and parts) and len(token) > 1:
        return (name,)
    return parts or (ChineseWord(0, len(token), token, pos, NO_ENTRY, False),)


def _analyse_pieces(pieces: list[tuple[str, str]]) -> tuple[ChineseWord, ...]:
    found, at = [], 0
    for token, tag in pieces:
        found += [w._replace(start=at + w.start, end=at + w.end) for w in _analyse(token, tag)]
        at += len(token)
    return tuple(found)


def _is_common(entry: int) -> bool:
    return bool(chinese_wordnet().sense_share[chinese_wordnet().senses(entry)].any())


def _has_noun(entry: int) -> bool:
    return NOUN in wordnet().synset_pos[chinese_wordnet().synsets(entry)]


def _compound_parts(token: str, pos: int) -> tuple[ChineseWord, ...]:
    """jieba's words are often longer than COW's: 大地震 has 地震 in it."""
    entries = chinese_wordnet().entries
    for cut in sorted(range(1, len(token)), key=lambda cut: abs(2 * cut - len(token))):
        spans = [(0, cut), (cut, len(token))]
        if len(token) > 2 and all(token[start:end] in entries for start, end in spans):
            return tuple(
                ChineseWord(start, end, token[start:end], kind, entries[token[start:end]], False)
                for (start, end), kind in zip(spans, (ANY_POS, pos), strict=True)
                if end - start > 1
            )
    # Failing that, a long noun is a kind of what its last two characters name.
    if pos == NOUN and len(token) > 3 and token[-2:] in entries and _has_noun(entries[token[-2:]]):
        cut = len(token) - 2
        return (
            ChineseWord(0, cut, token[:cut], ANY_POS, entries.get(token[:cut], NO_ENTRY), False),
            ChineseWord(cut, len(token), token[cut:], NOUN, entries[token[cut:]], False),
        )
    return ()
