"""The fitted block classifier: a first look at each block, then a second in its surroundings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from udfs.compiled.pages import HOPELESS, Features, Outline, among_peers, second_round, whole_page
from udfs.extract.choose.cues import Cues
from udfs.extract.choose.page_types import TypeClassifier, vocabulary
from udfs.extract.network import Network, bundled
from udfs.extract.words import Floats

# The looks make different mistakes, so the first keeps a say.
SECOND_LOOK = 0.8
# Blocks that play the same part in a template tend to share their fate.
PEER_PULL = 0.4


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Fitted weights by word slot: above zero speaks for main text."""

    names: Floats
    words: Floats


@dataclass(frozen=True, slots=True)
class BlockClassifier:
    lexicon: Lexicon
    first: Network
    types: TypeClassifier
    second: Network

    @classmethod
    def stored(cls, arrays: Mapping[str, Floats]) -> "BlockClassifier":
        lexicon = Lexicon(arrays["names"].astype(np.float32), arrays["words"].astype(np.float32))
        first, second = Network.stored(arrays, "first"), Network.stored(arrays, "second")
        return cls(lexicon, first, TypeClassifier.stored(arrays), second)

    def arrays(self) -> dict[str, Floats]:
        return {
            "names": self.lexicon.names.astype(np.float16),
            "words": self.lexicon.words.astype(np.float16),
            **self.first.arrays("first"),
            **self.types.arrays(),
            **self.second.arrays("second"),
        }

    def chances(self, page: Outline, claims: list[float]) -> tuple[Floats, Floats]:
        """The chance that each block is main text, and that the page is of each type."""
        features = Features(page, self.lexicon, Cues())
        chance = self.first.chance(features.first_round)
        types = self.types.chances(whole_page(features, chance, claims), vocabulary(page, chance))
        open_cases = (chance > HOPELESS).nonzero()[0]
        rounds = (features.first_round, second_round(features, chance, types))
        both = np.concatenate([rows.take(open_cases, axis=0) for rows in rounds], axis=1)
        chance[open_cases] += SECOND_LOOK * (self.second.chance(both) - chance[open_cases])
        return chance + PEER_PULL * (among_peers(features, chance) - chance), types


@cache
def block_classifier() -> BlockClassifier:
    return BlockClassifier.stored(bundled("blocks"))
