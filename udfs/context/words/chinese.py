"""Chinese text into words, with their lemmas in the Chinese Open Wordnet (COW), and names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from udfs.compiled.context import content_words
from udfs.context.prose import Prose
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.tags import ANY_POS
from udfs.context.words.wordnet import ADJ, ADV, NO_ENTRY, NOUN, VERB, wordnet
from udfs.language.han import tag_words

# By the first letter of jieba's tag. Tags that are not here are those of function words.
POS_OF_TAG = dict.fromkeys("nst", NOUN) | dict.fromkeys("abz", ADJ) | dict.fromkeys("ijlx", ANY_POS)
POS_OF_TAG |= {"v": VERB, "d": ADV}
# Verbs and adjectives that jieba's dictionary knows to serve as nouns.
EITHER_TAGS = ("vn", "an")
NAME_TAGS = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
COMPANY_ENDINGS = ("公司", "集团", "控股", "股份")
CACHED_SEGMENTS = 100_000
_known_segments: dict[str, tuple] = {}
_HAN = re.compile("[\u3400-\u9fff]")


class Part(NamedTuple):
    """A content word within one of jieba's segments. Most segments are one word."""

    start: int
    end: int
    lemma: str
    pos: int
    entry: int
    is_name: bool = False
    compound: str = ""


@dataclass
class ChineseWords:
    """A text's content words and names, column by column."""

    lemmas: list[str]  # in simplified characters
    compounds: list[str]  # the longer word that each was cut from, if any
    starts: np.ndarray
    ends: np.ndarray
    pos: np.ndarray
    entries: np.ndarray
    sentences: np.ndarray
    is_name: np.ndarray
    confidences: np.ndarray  # that `is_name` is right

    def __len__(self) -> int:
        return len(self.lemmas)

    def within(self, start: int, end: int) -> range:
        """The words that start in a span of the text."""
        return range(*self.starts.searchsorted((start, end)).tolist())

    def mark_name(self, at: int, confidence: float = 1.0) -> None:
        self.pos[at], self.entries[at] = NOUN, NO_ENTRY
        self.is_name[at], self.confidences[at] = True, confidence

    def join_names(self, text: str, spans: Iterable[tuple[int, int]]) -> None:
        """Make one name of each span's words, unless a word crosses the span's edge."""
        keep, done = np.ones(len(self), bool), 0
        for start, end in sorted(spans):
            inside = self.within(start, end)
            if start < done or not inside or self.ends[inside[-1]] > end:
                continue
            if (first := inside[0]) and self.ends[first - 1] > start:
                continue
            self.mark_name(first)
            self.starts[first], self.ends[first], done = start, end, end
            self.lemmas[first], self.compounds[first] = text[start:end], ""
            keep[first + 1 : inside.stop] = False
        if not keep.all():
            kept = keep.tolist()
            for name, column in vars(self).items():
                is_list = isinstance(column, list)
                setattr(self, name, list(compress(column, kept)) if is_list else column[keep])


def read_chinese(prose: Prose) -> ChineseWords:
    if len(_known_segments) > CACHED_SEGMENTS:
        _known_segments.clear()
    text, segments = prose.simplified, prose.segments
    lemmas, compounds, numbers = content_words(text, segments, _analyse, _known_segments)
    starts, ends, pos, entries, sentences, is_name = numbers
    return ChineseWords(
        lemmas, compounds, starts, ends, pos, entries, sentences, is_name > 0, np.ones(len(lemmas))
    )


def _analyse(token: str, tag: str) -> tuple[Part, ...]:
    length = len(token)
    if not _HAN.search(token):
        is_word = tag == "eng" and length > 1
        return (Part(0, length, token, NOUN, NO_ENTRY, token != token.lower()),) if is_word else ()
    if tag[0] not in POS_OF_TAG:
        return ()
    pos = ANY_POS if tag in EITHER_TAGS else POS_OF_TAG[tag[0]]
    entry = chinese_wordnet().entries.get(token)
    # jieba calls many common words names, so COW decides. But for many countries COW has only the
    # adjective.
    if entry is not None and (tag != "ns" or _has_noun(entry) or _is_common(entry)):
        return (Part(0, length, token, pos, entry),)
    if token.endswith(COMPANY_ENDINGS) and length > 3:
        return (Part(0, length, token, NOUN, NO_ENTRY, True),)
    if tag not in NAME_TAGS and len(pieces := tag_words(token, guess=False)) > 1:
        # Not in jieba's dictionary: it guessed that some short words belong together.
        return _analyse_pieces(pieces)
    parts = _compound_parts(token, pos) if tag == "nz" or tag not in NAME_TAGS else ()
    if tag in NAME_TAGS and not parts and length > 1:
        return (Part(0, length, token, NOUN, NO_ENTRY, True),)
    return parts or (Part(0, length, token, pos, NO_ENTRY),)


def _analyse_pieces(pieces: list[tuple[str, str]]) -> tuple[Part, ...]:
    found, at = [], 0
    for token, tag in pieces:
        found += [Part(at + part.start, at + part.end, *part[2:]) for part in _analyse(token, tag)]
        at += len(token)
    return tuple(found)


def _is_common(entry: int) -> bool:
    return bool(chinese_wordnet().sense_share[chinese_wordnet().senses(entry)].any())


def _has_noun(entry: int) -> bool:
    return NOUN in wordnet().synset_pos[chinese_wordnet().synsets(entry)]


def _compound_parts(token: str, pos: int) -> tuple[Part, ...]:
    """jieba's words are often longer than COW's: 大地震 has 地震 in it."""
    entries, length = chinese_wordnet().entries, len(token)
    if length < 3:
        return ()
    cuts = [cut for cut in range(1, length) if token[:cut] in entries and token[cut:] in entries]
    if cuts:
        cut = min(cuts, key=lambda cut: abs(2 * cut - length))
    elif pos == NOUN and length > 3 and token[-2:] in entries and _has_noun(entries[token[-2:]]):
        cut = length - 2  # A long noun is a kind of what its last two characters name.
    else:
        return ()
    return tuple(
        Part(start, end, word, kind, entries.get(word, NO_ENTRY), compound=token)
        for start, end, kind in ((0, cut, ANY_POS), (cut, length, pos))
        if len(word := token[start:end]) > 1
    )
