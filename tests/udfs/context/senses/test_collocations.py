import numpy as np

from udfs.compiled.context import Collocations
from udfs.context.senses.candidates import Candidates
from udfs.context.senses.collocations import Classes
from udfs.context.words.english import tag_english
from udfs.context.words.wordnet import wordnet


def test_scoring_sums_the_same_rows_that_fitting_is_given():
    words = tag_english("She took the train. They set the table and played cards")
    surroundings = Classes(np.zeros(len(wordnet().lexfile), np.uint16)).surroundings(words)
    weights = np.random.default_rng(0).integers(-99, 99, 1 << Collocations.TABLE_BITS, np.int8)
    candidates = Candidates.of(words)
    own, shared = np.hsplit(weights[surroundings.rows(candidates)], [Collocations.CUES])
    assert np.array_equal(surroundings.fits(candidates, weights), [own.sum(1), shared.sum(1)])
