"""Telling a reprint from the next post of a series, by its site and its headline.

Release notes and monthly updates can share most of their words. Stored comparisons depend on the
two texts alone, so every rule that needs a site or a headline is here instead.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from udfs.months import MONTHS
from udfs.overlap.tokens import tokenize

# If less than this share of a text is in the other, it has content of its own.
MIN_REPRINTED = 0.85
# Two headlines follow one pattern if they have this share of their words in common.
MIN_SAME_PATTERN = 0.5
# A text can be on any number of pages, so only the first few in sorted order are looked at.
MAX_POSTS, MAX_HEADLINES = 64, 4
MAX_TITLE_CHARACTERS = 200


class Post(NamedTuple):
    """A page with a text. Its `title` and the text's `opening` are cut to MAX_TITLE_CHARACTERS."""

    site: str
    title: str | None
    opening: str

    @property
    def headline(self) -> str:
        """The title, unless it only repeats the first words of a paragraph, as on a comment."""
        title = (self.title or "").rstrip(". …")
        first_line = self.opening.partition("\n")[0].rstrip(". …")
        return "" if first_line.startswith(title) and first_line != title else title


class Headline(NamedTuple):
    words: frozenset[int]
    serials: frozenset[int]  # numbers, versions and months


class Headlines(NamedTuple):
    """The sites that show a text under a headline, and those headlines."""

    sites: frozenset[str]
    headlines: tuple[str, ...]


def headlines_of(posts: Iterable[Post]) -> Headlines:
    named = [(post.site, headline) for post in posts if (headline := post.headline)]
    headlines = sorted({headline for _, headline in named})[:MAX_HEADLINES]
    return Headlines(frozenset(site for site, _ in named), tuple(headlines))


def read_headline(headline: str) -> Headline:
    tokens = tokenize(headline)
    words = frozenset(tokens.words.tolist())
    return Headline(words, (words & _months()).union(tokens.words[tokens.is_number].tolist()))


def differ_only_in_serials(one: Headline, other: Headline) -> bool:
    """Whether they are the same but for a number or a month."""
    ours, theirs = one.words - other.words, other.words - one.words
    return _follow_one_pattern(one, other) and ours <= one.serials and theirs <= other.serials


def differ_in_subject(
    one: Headline, other: Headline, our_facts: Iterable[int], their_facts: Iterable[int]
) -> bool:
    """Whether each has a name or number of its own, in which the texts differ too."""
    return _follow_one_pattern(one, other) and not (
        (one.words - other.words).isdisjoint(our_facts)
        or (other.words - one.words).isdisjoint(their_facts)
    )


def have_a_serial_in_common(one: Headline, other: Headline) -> bool:
    """Whether they differ but name the same number or month, like a preview and its release."""
    return one.words != other.words and not one.serials.isdisjoint(other.serials)


def _follow_one_pattern(one: Headline, other: Headline) -> bool:
    """Whether most words are common to both, and each also has a word that the other lacks."""
    shared, sizes = len(one.words & other.words), (len(one.words), len(other.words))
    return MIN_SAME_PATTERN * max(sizes) <= shared < min(sizes)


@cache
def _months() -> frozenset[int]:
    return frozenset(tokenize(" ".join(MONTHS)).words.tolist())
