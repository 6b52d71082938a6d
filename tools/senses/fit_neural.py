"""Fit the neural method: python -m tools.senses.fit_neural SEMCOR_DIR WORK_DIR

A synset's vector is its encoded definition, plus how its uses in SemCor differ from the word's
other uses, plus a share of its neighbours' vectors. A projection of the encoder's output is then
fitted to pick the right one, against vectors that are held out by fold.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.stats import ortho_group

from tools.senses.corpus import Corpus
from tools.senses.fit_topics import matrix
from tools.senses.folds import FOLDS, Adam, Cases, subset
from tools.senses.semcor import read_documents
from udfs.context.senses.default import AGREEMENT
from udfs.context.senses.neural import ambiguous_synsets, surroundings
from udfs.context.senses.topics import unit
from udfs.context.senses.vectors import PackedVectors
from udfs.context.words.wordnet import wordnet

STORED_WIDTH = 320
DEFINITION_SHARE, NEIGHBOUR_SHARE, SHRINKAGE = 0.55, 0.55, 3
DEFAULT_WEIGHT = 0.87
EPOCHS, BATCH, RATE = 2, 1000, 0.008


def encoded_inputs(semcor: Cases, folder: Path, work: Path) -> tuple[np.ndarray, np.ndarray]:
    """The mean encoding, and for each ambiguous word its own encoding beside its surroundings'."""
    stored, targets = np.load(work / "encoded_semcor.npz"), semcor.candidates.targets
    is_tagged = ["senses" in t for document in read_documents(folder) for s in document for t in s]
    own = stored["tagged"][np.cumsum(is_tagged)[targets] - 1].astype(np.float32)
    centre = own.mean(axis=0)
    means, sentences = stored["means"] - centre, semcor.corpus.words.sentences
    around = np.vstack(
        [surroundings(means[np.unique(sentences[span])]) for span in semcor.corpus.slices()]
    )
    return centre, np.hstack([unit(own - centre), around[sentences[targets]]])


def whitening(vectors: np.ndarray) -> np.ndarray:
    """Partly evens out the directions, so that a few strong ones do not drown the rest."""
    values, axes = np.linalg.eigh(vectors[::5].T @ vectors[::5])
    transform = axes * (values + values.mean() / 10) ** -0.35 @ axes.T
    return transform / np.linalg.norm(vectors[::50] @ transform, axis=1).mean()


def main(folder: Path, work: Path) -> None:
    lexicon, synsets = wordnet(), ambiguous_synsets()
    semcor = Cases(Corpus.load(work / "semcor.npz"))
    centre, inputs = encoded_inputs(semcor, folder, work)
    whiten = whitening(inputs[:, : len(centre)])
    uses = inputs[:, : len(centre)] @ whiten
    definitions = np.load(work / "encoded_definitions.npy")[synsets].astype(np.float32)
    definitions = unit(definitions - definitions.mean(axis=0))
    related = sparse.load_npz(work / "related.npz")[synsets][:, synsets]
    gold_rows = synsets.searchsorted(lexicon.sense_synset[semcor.gold])
    entries = np.unique(lexicon.sense_entry[semcor.gold], return_inverse=True)[1]

    def sense_vectors(is_fitted: np.ndarray) -> np.ndarray:
        at = np.flatnonzero(is_fitted)
        by_entry = matrix(entries[at], at, (entries.max() + 1, len(uses)))
        usual = by_entry @ uses / (np.asarray(by_entry.sum(axis=1)) + 1)
        by_synset = matrix(gold_rows[at], at, (len(synsets), len(uses)))
        sums = by_synset @ uses - (by_synset @ by_entry.T) @ usual
        own = sums / np.sqrt(np.square(sums).sum(axis=1, keepdims=True) + SHRINKAGE)
        own += DEFINITION_SHARE * definitions
        return own + NEIGHBOUR_SHARE * (related @ own)

    shipped = sense_vectors(semcor.folds >= 0)
    axes = np.linalg.eigh(shipped.T @ shipped)[1][:, -STORED_WIDTH:]
    axes = (axes @ ortho_group.rvs(STORED_WIDTH, random_state=0)).astype(np.float32)
    held_out = [PackedVectors.pack(sense_vectors(semcor.folds != f) @ axes) for f in range(FOLDS)]
    rows = synsets.searchsorted(semcor.candidates.synsets)
    base = np.load(work / "default_held_out.npy") * DEFAULT_WEIGHT
    projection = np.vstack([2 * whiten @ axes, 0.5 * axes])

    def accuracy() -> float:
        scores = base.copy()
        for fold, vectors in enumerate(held_out):
            targets = np.flatnonzero(semcor.is_for_checking & (semcor.folds == fold))
            candidates, at = subset(semcor.candidates, targets)
            scores[at] += vectors.dot(rows[at], candidates.owners, inputs[targets] @ projection)
        return semcor.accuracy(scores, AGREEMENT)

    random, adam = np.random.default_rng(0), Adam([projection])
    batches = []
    for fold, vectors in enumerate(held_out):
        fitted = random.permutation(
            np.flatnonzero(~semcor.is_for_checking & (semcor.folds == fold))
        )
        batches += [(vectors, part) for part in np.array_split(fitted, len(fitted) // BATCH)]
    print(f"before fitting the projection: {accuracy():.2%}")
    for epoch in range(EPOCHS):
        for number in random.permutation(len(batches)):
            vectors, targets = batches[number]
            candidates, at = subset(semcor.candidates, targets)
            senses, queries = vectors[rows[at]], inputs[targets] @ projection
            nearness = np.einsum("ij,ij->i", senses, queries[candidates.owners])
            errors = candidates.softmax(base[at] + nearness) - semcor.is_right[at]
            pulls = matrix(candidates.owners, np.arange(len(at)), (len(targets), len(at)), errors)
            adam.step([inputs[targets].T @ (pulls @ senses)], RATE / (1 + epoch))
        print(f"after epoch {epoch + 1}: {accuracy():.2%}")

    packed = PackedVectors.pack(shipped @ axes)
    np.savez_compressed(
        "udfs/context/senses/data/neural.npz",
        codes=packed.codes,
        scales=packed.scales.astype(np.float16),
        centre=centre,
        projection=projection.astype(np.float16),
        default_weight=np.float32(DEFAULT_WEIGHT),
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
