"""Fit the collocation model: python -m tools.senses.fit_collocations WORDNET_DIR WORK_DIR

It is fitted once on everything, to ship, and once without each fold of SemCor, so that the network
that combines the evidence learns how far to trust it on text that it has not seen.
"""

import sys
from pathlib import Path

import numpy as np

from tools.senses.corpus import Corpus
from tools.senses.database import Synset, read_synsets
from tools.senses.folds import FOLDS, Cases, subset
from udfs.compiled.context import Collocations
from udfs.context.senses.collocations import Classes

EPOCHS, BATCH, RATE = 2, 2000, 0.13
# Updates smaller than this would only fill the table with noise.
MIN_ERROR = 0.02
STEPS_PER_UNIT = 32


def frame_classes(synsets: list[Synset]) -> np.ndarray:
    """A number for each distinct set of verb frames."""
    numbers: dict[tuple[int, ...], int] = {}
    keys = [(synset.pos, *sorted(set(synset.frames))) for synset in synsets]
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.uint16)


def fit(batches: list[tuple]) -> np.ndarray:
    """Conditional logistic regression by AdaGrad, on top of fixed prior scores."""
    weights, gradient = np.zeros((2, 1 << Collocations.TABLE_BITS), np.float32)
    squares = np.full_like(weights, 0.5)
    for _ in range(EPOCHS):
        for candidates, rows, prior, is_right in batches:
            errors = candidates.softmax(prior + weights.take(rows).sum(axis=1)) - is_right
            large = np.abs(errors) > MIN_ERROR
            used = rows[large].ravel().astype(np.intp)
            np.add.at(gradient, used, np.repeat(errors[large].astype(np.float32), rows.shape[1]))
            step = gradient[used]
            squares[used] = total = squares[used] + step**2
            weights[used] -= RATE * step / np.sqrt(total)
            gradient[used] = 0
    return np.clip(np.round(weights * STEPS_PER_UNIT), -127, 127).astype(np.int8)


def main(wordnet_folder: Path, work: Path) -> None:
    frames = frame_classes(read_synsets(wordnet_folder))
    semcor, examples = (Cases(Corpus.load(work / f"{n}.npz")) for n in ("semcor", "examples"))
    rows, example_rows = (
        Classes(frames).surroundings(cases.corpus.words).rows(cases.candidates)
        for cases in (semcor, examples)
    )
    own = Collocations.CUES
    random = np.random.default_rng(0)
    held_out = np.zeros((len(rows), 2), np.float32)
    for fold in [*range(FOLDS), None]:
        is_fitted = semcor.folds != fold
        prior = np.log(semcor.counts(is_fitted)[semcor.candidates.senses] + 0.7)
        batches = []
        # WordNet gives a rare sense as many examples as a common one, so these get no prior.
        for cases, table, scores, chosen in (
            (semcor, rows, prior, np.flatnonzero(is_fitted)),
            (examples, example_rows, np.zeros(len(example_rows)), np.arange(len(examples.folds))),
        ):
            for targets in np.array_split(random.permutation(chosen), len(chosen) // BATCH):
                candidates, at = subset(cases.candidates, targets)
                batches.append((candidates, table[at], scores[at], cases.is_right[at]))
        weights = fit([batches[at] for at in random.permutation(len(batches))])
        unseen = ~is_fitted[semcor.candidates.owners]
        found = weights.take(rows[unseen])
        held_out[unseen] = np.stack([found[:, :own].sum(axis=1), found[:, own:].sum(axis=1)], 1)
    np.savez(work / "collocations.npz", held_out=held_out, weights=weights, frames=frames)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
