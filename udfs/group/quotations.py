"""Telling a copy from an independent report that only has the same quotations and names.

A word is "cited" if it is in a quotation or in a name of several words, and "own" otherwise.
"""

import re
from collections import Counter, defaultdict

import numpy as np

from udfs.compiled.overlap import paired
from udfs.overlap.alignment import Alignment
from udfs.overlap.tokens import Flags, Tokens

# If this share of the matched words is cited, the texts may only have the same sources.
MIN_CITED = 0.25
# Such texts are still copies if this share of their own words matches.
MIN_OF_OWN_WORDS = 0.4
# They are also copies if the first share matches and the second is retold sentence by sentence.
MIN_OF_OWN_WORDS_IF_RETOLD, MIN_RETOLD = 0.2, 0.6
# A sentence is retold if one sentence of the other text has this share of its key words.
MIN_OF_SENTENCE = 0.4
# A text with fewer words outside quotations and names is a speech or a list, and is judged whole.
MIN_OWN_WORDS = 25
_MIN_NAME_LETTERS = 2

# A speech of several paragraphs opens each with a mark, and closes only the last. After a digit,
# a double mark is inches. Within a word, or after a plural, a single mark is an apostrophe.
_QUOTATION = re.compile(
    r"""
    [“„«「『] [^\n“”»」』]*+ .?
    | (?<![0-9]) " [^\n"”]*+ .?
    | (?<![a-z0-9]) ['‘] (?=\w) (?: [^\n'’] | (?<=[a-z])['’](?=[a-z]) | (?<=s)['’](?=\ \w) )*+ .?
    """,
    re.VERBOSE,
)


def have_only_sources_in_common(short: Tokens, long: Tokens, alignment: Alignment) -> bool:
    """Whether they are independent reports. `alignment.left` is in the shorter text."""
    is_cited, is_cited_in_long = _cited(short), _cited(long)
    is_cited[alignment.left] |= is_cited_in_long[alignment.right]
    own = short.weights * ~is_cited
    matched, own_matched = short.weights[alignment.left].sum(), own[alignment.left].sum()
    # Chinese has no capitals and often reports speech without marks, so cited words may not show.
    is_unmarked = 2 * np.count_nonzero(short.is_character) > len(short)
    is_citing = is_unmarked or matched - own_matched >= MIN_CITED * matched
    if not is_citing or own.sum() < MIN_OWN_WORDS or own_matched >= MIN_OF_OWN_WORDS * own.sum():
        return False
    return own_matched < MIN_OF_OWN_WORDS_IF_RETOLD * own.sum() or (
        _retold_share(_sentences(short, ~is_cited), _sentences(long, ~is_cited_in_long))
        < MIN_RETOLD
    )


def quoted(tokens: Tokens) -> Flags:
    edges = [edge for found in _QUOTATION.finditer(tokens.spelling) for edge in found.span()]
    return np.searchsorted(edges, tokens.starts, side="right") % 2 == 1


def _cited(tokens: Tokens) -> Flags:
    is_name = tokens.is_capitalised & (tokens.ends - tokens.starts >= _MIN_NAME_LETTERS)
    is_pair = is_name[1:] & is_name[:-1] & (tokens.sentence[1:] == tokens.sentence[:-1])
    is_cited = quoted(tokens)
    is_cited[1:] |= is_pair
    is_cited[:-1] |= is_pair
    return is_cited


def _sentences(tokens: Tokens, where: Flags) -> list[set[int]]:
    """The key words of each sentence, among the tokens in `where`."""
    where = where & tokens.is_key
    words = paired(tokens.hashes, tokens.is_character)[where].tolist()
    sentences = defaultdict(set)
    for sentence, word in zip(tokens.sentence[where].tolist(), words, strict=True):
        sentences[sentence].add(word)
    return [words for words in sentences.values() if len(words) > 1]


def _retold_share(ours: list[set[int]], theirs: list[set[int]]) -> float:
    """The share of our key words that are in sentences with a counterpart."""
    places = defaultdict(list)
    for place, words in enumerate(theirs):
        for word in words:
            places[word].append(place)
    retold = 0
    for words in ours:
        most = max(Counter(at for word in words for at in places[word]).values(), default=0)
        retold += len(words) * (most >= max(2, MIN_OF_SENTENCE * len(words)))
    return retold / max(1, sum(map(len, ours)))
