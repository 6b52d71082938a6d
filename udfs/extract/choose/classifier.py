"""The fitted block classifier: a first look at each block, then a second in its surroundings."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.compiled.blocks import (
    FirstLook,
    Outline,
    SecondLook,
    page_shape,
    page_terms,
    pulled_towards_peers,
)
from udfs.extract.choose.cues import Cues
from udfs.extract.choose.page_types import TypeClassifier
from udfs.extract.fitted import Arrays, Network, Trees, bundled
from udfs.extract.words import Floats

# The three models make different mistakes, so their chances are averaged with these weights.
FIRST_WEIGHT, SECOND_WEIGHT, TREES_WEIGHT = 0.15, 0.45, 0.4
# Blocks that play the same part in a template tend to be all main text or all not. That holds less
# in an article, where a credit or a prompt is often set like a paragraph.
PEER_PULL, PEER_PULL_IN_AN_ARTICLE = 0.65, 0.2
# To keep a credit or a prompt does an article more harm than to lose a line that reads like one.
DOUBT_OF_ASIDES = 0.8
_LEXICONS = ("names", "words", "asides")


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Fitted weights by word slot."""

    names: Floats  # of classes; above zero speaks for main text
    words: Floats  # likewise
    asides: Floats  # of a line's wording; above zero speaks for a credit, a prompt or a notice


@dataclass(frozen=True, slots=True)
class BlockClassifier:
    lexicon: Lexicon
    first: Network
    types: TypeClassifier
    second: Network
    trees: Trees  # given the same features as `second`

    @classmethod
    def stored(cls, arrays: Arrays) -> "BlockClassifier":
        lexicon = Lexicon(*(arrays[name].astype(np.float32) for name in _LEXICONS))
        first, second = Network.stored(arrays, "first"), Network.stored(arrays, "second")
        return cls(lexicon, first, TypeClassifier.stored(arrays), second, Trees.stored(arrays))

    def arrays(self) -> Arrays:
        return {
            **{name: getattr(self.lexicon, name).astype(np.float16) for name in _LEXICONS},
            **self.first.arrays("first"),
            **self.types.arrays(),
            **self.second.arrays("second"),
            **self.trees.arrays(),
        }

    def chances(self, page: Outline, claims: list[float]) -> tuple[Floats, Floats]:
        """The chance that each block is main text, and that the page is of each type."""
        first = FirstLook(page, self.lexicon, Cues)
        chance = self.first.chance(first.features).take(page.row)
        types = self.types.chances(page_shape(first, chance, claims), page_terms(page, chance))
        article_chance = types.item(0)
        second = SecondLook(first, chance, types, self.lexicon)
        chance[second.open_cases] = (
            FIRST_WEIGHT * chance[second.open_cases]
            + SECOND_WEIGHT * self.second.chance(second.features)
            + TREES_WEIGHT * self.trees.chance(second.features)
        )
        pull = PEER_PULL + article_chance * (PEER_PULL_IN_AN_ARTICLE - PEER_PULL)
        chance = pulled_towards_peers(page, chance, pull)
        chance[second.open_cases] /= 1 + DOUBT_OF_ASIDES * article_chance * second.asides
        return chance, types


@cache
def block_classifier() -> BlockClassifier:
    return BlockClassifier.stored(bundled("blocks"))
