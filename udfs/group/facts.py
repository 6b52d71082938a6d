"""Telling a reprint from another report that follows the same pattern.

A "fact" here is a name or a number. A reprint may drop or add facts. Another report swaps them: in
the sentences that the two texts share, each has facts that appear nowhere in the other.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from udfs.compiled.overlap import in_shared_sentences, more_often
from udfs.language.han import tag_words
from udfs.overlap.alignment import Alignment
from udfs.overlap.tokens import MAX_CREDIT_WORDS, Hashes, Positions, Tokens

# One swap is a correction.
MIN_SWAPS = 2
# An update swaps few facts, compared with the facts that it keeps and with its length.
MIN_SWAPS_PER_KEPT_FACT = 0.25
MAX_WORDS_PER_SWAP = 100
# A sentence counts as shared when this share of its words is matched.
MIN_SENTENCE_SHARE = 0.3
# Names this similar, on rapidfuzz's scale of 100, are one name: `Rheinand` and `Rheinland`.
MIN_SAME_SPELLING = 80
# These facts are only matched with headlines, and what a headline names comes early in the text.
MAX_OWN_FACTS = 12

# jieba's tags for people, places, organisations and other proper names.
_NAME_TAGS = ("nr", "ns", "nt", "nz")


class FactCounts(NamedTuple):
    kept: int
    swapped: int


class Swaps(NamedTuple):
    are_any: bool = False
    are_many: bool = False  # too many for a correction or an update


def swapped_facts(left: Tokens, right: Tokens, alignment: Alignment) -> Swaps:
    ours = _AlignedText(left, alignment.left)
    if not ours.differs.any():
        return Swaps()
    theirs = _AlignedText(right, alignment.right)
    if not theirs.differs.any():
        return Swaps()
    words = left.weights[alignment.left].sum()

    def is_many(counts: FactCounts) -> bool:
        return counts.swapped >= max(
            MIN_SWAPS, MIN_SWAPS_PER_KEPT_FACT * counts.kept, words / MAX_WORDS_PER_SWAP
        )

    numbers = _count_numbers(ours, theirs)
    if is_many(numbers):
        return Swaps(True, True)
    names = _count_names(ours, theirs)
    both = FactCounts(numbers.kept + names.kept, numbers.swapped + names.swapped)
    return Swaps(both.swapped > 0, is_many(names) or is_many(both))


def own_facts(left: Tokens, right: Tokens) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The first numbers and capitalised words that each text has more often than the other."""
    ours, theirs = _facts(left), _facts(right)
    return (
        tuple(more_often(ours, theirs)[:MAX_OWN_FACTS]),
        tuple(more_often(theirs, ours)[:MAX_OWN_FACTS]),
    )


def _facts(tokens: Tokens) -> Hashes:
    is_fact = tokens.is_number | tokens.is_capitalised
    last = tokens.sentence.searchsorted(tokens.sentence[-1])
    if tokens.weights[last:].sum() <= MAX_CREDIT_WORDS:
        is_fact[last:] = False
    return tokens.hashes[is_fact]


class _AlignedText:
    def __init__(self, tokens: Tokens, matched: Positions) -> None:
        self.tokens = tokens
        self.in_shared_sentence = in_shared_sentences(
            tokens, matched, MIN_SENTENCE_SHARE, MAX_CREDIT_WORDS
        )
        self.differs = self.in_shared_sentence.copy()
        self.differs[matched] = False

    def numbers(self) -> set[int]:
        return set(self.tokens.words[self.in_shared_sentence & self.tokens.is_number].tolist())

    def capitalised(self) -> list[str]:
        """The capitalised words of the shared sentences.

        A sentence's first word counts only if it opens the text, or the next word is capitalised
        too.
        """
        tokens = self.tokens
        is_name = tokens.is_capitalised & self.in_shared_sentence
        opens_sentence = tokens.sentence[1:-1] != tokens.sentence[:-2]
        is_name[1:-1] &= ~opens_sentence | tokens.is_capitalised[2:]
        spans = zip(tokens.starts[is_name].tolist(), tokens.ends[is_name].tolist(), strict=True)
        return [tokens.spelling[start:end] for start, end in spans]

    def chinese_names(self) -> list[str]:
        """Only the sentences that differ are tagged, because tagging is slow."""
        tokens, names = self.tokens, []
        for sentence in set(tokens.sentence[self.differs & tokens.is_character].tolist()):
            first, after = np.searchsorted(tokens.sentence, [sentence, sentence + 1])
            tagged = tag_words(tokens.spelling[tokens.starts[first] : tokens.ends[after - 1]])
            names += [word for word, tag in tagged if tag.startswith(_NAME_TAGS) and word[1:]]
        return names


def _count_numbers(ours: _AlignedText, theirs: _AlignedText) -> FactCounts:
    left, right = ours.numbers(), theirs.numbers()
    if left <= right or right <= left:
        return FactCounts(len(left & right), 0)
    swapped = min(
        len(numbers.difference(other.words[other.is_number].tolist()))
        for numbers, other in ((left, theirs.tokens), (right, ours.tokens))
    )
    return FactCounts(len(left & right), swapped)


def _count_names(ours: _AlignedText, theirs: _AlignedText) -> FactCounts:
    """Each mention counts, since a report repeats the name of its subject."""
    left, right = Counter(ours.capitalised()), Counter(theirs.capitalised())
    if all((side.differs & side.tokens.is_character).any() for side in (ours, theirs)):
        left.update(ours.chinese_names())
        right.update(theirs.chinese_names())
    only_left = [name for name in left if name not in theirs.tokens.spelling]
    only_right = [name for name in right if name not in ours.tokens.spelling]
    swapped = min(
        sum(left[name] for name in only_left if not _is_variant(name, only_right)),
        sum(right[name] for name in only_right if not _is_variant(name, only_left)),
    )
    return FactCounts(len(left.keys() & right.keys()), swapped)


def _is_variant(name: str, others: list[str]) -> bool:
    found = process.extractOne(name, others, scorer=fuzz.ratio, score_cutoff=MIN_SAME_SPELLING)
    return found is not None
