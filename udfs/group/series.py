"""Telling a reprint from the next post of a series, by where it is and what it is called.

Release notes and monthly updates can share most of their words. Verdicts are kept by text, so all
that depends on a site or a headline is here.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from udfs.months import MONTHS
from udfs.overlap.tokens import tokenize

# A text with less than this in the other has content of its own.
MIN_REPRINTED = 0.85
# Headlines on one pattern share this much of the words of each.
MIN_SAME_PATTERN = 0.5
# A text can be on any number of pages, and is known by the first few in sorted order.
MAX_POSTS, MAX_HEADLINES = 64, 4
MAX_TITLE_CHARACTERS = 200


class Post(NamedTuple):
    """A page with a text. Its `title` and the text's `opening` are cut to MAX_TITLE_CHARACTERS."""

    site: str
    title: str | None
    opening: str

    @property
    def headline(self) -> str:
        """A title that is just the first words of a paragraph, as on a comment, names nothing."""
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


def swap_serials(one: Headline, other: Headline) -> bool:
    """Whether they are the same but for a number or a month."""
    ours, theirs = one.words - other.words, other.words - one.words
    return _share_a_pattern(one, other) and ours <= one.serials and theirs <= other.serials


def swap_subjects(
    one: Headline, other: Headline, our_facts: Iterable[int], their_facts: Iterable[int]
) -> bool:
    """Whether each has a name or number of its own, in which the texts differ too."""
    return _share_a_pattern(one, other) and not (
        (one.words - other.words).isdisjoint(our_facts)
        or (other.words - one.words).isdisjoint(their_facts)
    )


def number_one_thing(one: Headline, other: Headline) -> bool:
    """Whether they differ, but have a number or month in common, as a preview and its release."""
    return one.words != other.words and not one.serials.isdisjoint(other.serials)


def _share_a_pattern(one: Headline, other: Headline) -> bool:
    """And each fills it in with something of its own."""
    shared, sizes = len(one.words & other.words), (len(one.words), len(other.words))
    return MIN_SAME_PATTERN * max(sizes) <= shared < min(sizes)


@cache
def _months() -> frozenset[int]:
    return frozenset(tokenize(" ".join(MONTHS)).words.tolist())
