"""How well a sense goes with the words right around it: a linear model over hashed features.

Each feature is paired with the sense itself, and some also with classes of senses, which carries
what SemCor shows about one word over to words that it never saw.
"""

import numpy as np

from udfs.compiled.context import Surroundings
from udfs.context.words.model import Words
from udfs.context.words.wordnet import wordnet

# In the noun hierarchy, this is the level of "food", "building" and "communication".
CLASS_DEPTH = 5


class Classes:
    """Of each entry's first sense, and of each sense. `frames` numbers the sets of verb frames."""

    def __init__(self, frames: np.ndarray) -> None:
        lexicon = wordnet()
        first = lexicon.sense_synset[lexicon.first_sense[:-1]]
        self._of_entries = np.stack([lexicon.lexfile[first], _broad_classes()[first]], axis=1)
        of_synsets = np.stack([lexicon.lexfile, lexicon.hypernym, frames], axis=1)
        self._of_senses = of_synsets.take(lexicon.sense_synset, axis=0)

    def surroundings(self, words: Words) -> Surroundings:
        return Surroundings(words, self._of_entries, self._of_senses)


def _broad_classes() -> np.ndarray:
    """For each synset, its ancestor at CLASS_DEPTH."""
    parents = wordnet().hypernym
    depths = np.zeros(len(parents), np.int8)
    classes = np.arange(len(parents), dtype=np.int32)
    has_parent = parents != classes
    for _ in range(20):  # the depth of the hierarchy
        depths = depths[parents] + has_parent
        classes = np.where(depths > CLASS_DEPTH, classes[parents], classes)
    return classes
