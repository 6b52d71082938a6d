"""Finish the default method: python -m tools.senses.fit_default WORK_DIR

Adds SemCor's tagged contexts to the synsets' topic vectors, and fits the network on evidence that
is held out by fold. The accuracy printed is on ambiguous words only, and owes nothing to WordNet's
sense order, which was itself counted on all of SemCor.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import ortho_group

from tools.senses.corpus import Corpus
from tools.senses.fit_collocations import STEPS_PER_UNIT
from tools.senses.fit_topics import matrix
from tools.senses.folds import FOLDS, Adam, Cases, subset
from udfs.context.senses import default
from udfs.context.senses.topics import NO_ROW, Topics, unit
from udfs.context.senses.vectors import PackedVectors
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.model import Words
from udfs.context.words.wordnet import wordnet
from udfs.language.stopwords import ENGLISH

# A synset's own gloss, its neighbours', theirs in turn, and its contexts in SemCor.
MIX = {"near": 0.35, "first": 0.4, "second": 0.75}
TAGGED_SHARE = 0.75
# Keeps the mean of a few contexts short.
SHRINKAGE = 6
HIDDEN, EPOCHS, BATCH = 24, 5, 500
# Storing the collocation weights more coarsely halves their file.
COARSENING = 4


def lay_out(stored: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The synsets that get a vector, and a row for every entry and synset.

    The others borrow the vector of a word that means only them, or of their nearest ancestor.
    """
    lexicon, chinese, terms = wordnet(), chinese_wordnet(), stored["term_of_entry"]
    is_ambiguous = lexicon.sense_total[lexicon.sense_entry] > 1
    in_chinese = np.concatenate(
        [chinese.synsets(e) for e in np.flatnonzero(chinese.sense_total > 1)]
    )
    kept = np.union1d(lexicon.sense_synset[is_ambiguous], in_chinese)
    synset_rows = np.full(len(lexicon.lexfile), NO_ROW)
    has_term = ~is_ambiguous & (terms[lexicon.sense_entry] != NO_ROW)
    synset_rows[lexicon.sense_synset[has_term]] = terms[lexicon.sense_entry[has_term]]
    synset_rows[kept] = len(stored["terms"]) + np.arange(len(kept))
    for _ in range(4):
        synset_rows = np.where(synset_rows == NO_ROW, synset_rows[lexicon.hypernym], synset_rows)
    by_first_sense = synset_rows[lexicon.sense_synset[lexicon.first_sense[:-1]]]
    entry_rows = np.where(terms == NO_ROW, by_first_sense, terms)
    entry_rows[[lemma in ENGLISH for lemma in lexicon.lemmas]] = NO_ROW
    return kept, entry_rows, synset_rows


def contexts_of(words: Words, targets: np.ndarray, space: Topics) -> np.ndarray:
    contexts, places = default.english_contexts(words, targets, space)
    return contexts.of(places)


def fit_network(cases: Cases, evidence: np.ndarray, targets: np.ndarray) -> default.Network:
    random = np.random.default_rng(0)
    network = default.Network(
        random.normal(0, 0.3, (HIDDEN, len(evidence))).astype(np.float32),
        random.normal(0, 0.1, HIDDEN).astype(np.float32),
        np.zeros(len(evidence), np.float32),
    )
    adam = Adam([network.hidden, network.output, network.direct])
    parts = np.array_split(random.permutation(targets), len(targets) // BATCH)
    batches = [subset(cases.candidates, part) for part in parts]
    inputs = [evidence[:, at] for _, at in batches]
    for epoch in range(EPOCHS):
        for (candidates, at), rows in zip(batches, inputs, strict=True):
            active = np.maximum(network.hidden @ rows, 0)
            errors = candidates.softmax(network(rows)) - cases.is_right[at]
            back = np.outer(network.output, errors) * (active > 0)
            adam.step([back @ rows.T, active @ errors, rows @ errors], 0.02 * 0.55**epoch)
    return network


def shipped_counts(semcor: Cases) -> np.ndarray:
    """WordNet's own counts cover a little more text, and its order says something of the rest."""
    lexicon = wordnet()
    extra = lexicon.sense_count - np.bincount(semcor.gold, minlength=len(lexicon.sense_count))
    rank = np.arange(len(extra)) - lexicon.first_sense[lexicon.sense_entry]
    counts = semcor.counts(semcor.folds >= 0) + np.maximum(extra, 0) ** 0.7 + 0.7 / (rank + 1) ** 2
    return np.where(lexicon.sense_total[lexicon.sense_entry] > 1, counts, 0).astype(np.float16)


def main(work: Path) -> None:
    lexicon = wordnet()
    stored, fitted = dict(np.load(work / "topics.npz")), np.load(work / "collocations.npz")
    semcor, examples = (Cases(Corpus.load(work / f"{n}.npz")) for n in ("semcor", "examples"))
    kept, entry_rows, synset_rows = lay_out(stored)
    # Rotating evens out the columns, for packing.
    rotation = ortho_group.rvs(stored["terms"].shape[1], random_state=0).astype(np.float32)
    terms = stored["terms"].astype(np.float32) @ rotation
    used = stored["term_of_entry"][semcor.corpus.words.entries[semcor.corpus.words.entries >= 0]]
    usual = np.bincount(used[used >= 0], minlength=len(terms)) * stored["rarity"]
    terms = (terms - (usual / usual.sum()).astype(np.float32) @ terms) * stored["rarity"][:, None]
    terms /= stored["rarity"].mean()
    glossed = sum(share * unit(stored[n][kept].astype(np.float32)) for n, share in MIX.items())
    glossed = glossed @ rotation
    space = Topics(PackedVectors.pack(np.vstack([terms, glossed])), entry_rows, synset_rows)

    near, wide = np.hstack(
        [
            contexts_of(words, candidates.targets, space)
            for words, candidates in semcor.by_document()
        ]
    )
    shown = contexts_of(examples.corpus.words, examples.candidates.targets, space)[0]
    seen = np.vstack([near + 0.5 * wide, shown])
    seen_synsets = kept.searchsorted(lexicon.sense_synset[np.append(semcor.gold, examples.gold)])

    def synset_vectors(is_fitted: np.ndarray) -> np.ndarray:
        at = np.flatnonzero(np.append(is_fitted, np.ones(len(shown), bool)))
        sums = matrix(seen_synsets[at], at, (len(kept), len(seen))) @ seen
        lengths = np.sqrt(np.square(sums).sum(axis=1, keepdims=True) + SHRINKAGE)
        return glossed + TAGGED_SHARE * sums / lengths

    candidates = semcor.candidates
    counts, suits = np.zeros(len(candidates.senses)), np.zeros((2, len(candidates.senses)))
    for fold in range(FOLDS):
        at = np.flatnonzero(semcor.folds[candidates.owners] == fold)
        counts[at] = semcor.counts(semcor.folds != fold)[candidates.senses[at]]
        vectors = PackedVectors.pack(synset_vectors(semcor.folds != fold))
        rows = kept.searchsorted(candidates.synsets[at])
        suits[:, at] = [vectors.dot(rows, candidates.owners[at], each) for each in (near, wide)]
    fits = fitted["held_out"].T / STEPS_PER_UNIT
    measures = np.ascontiguousarray(np.vstack([counts, fits, suits]), np.float32)
    evidence = default.evidence(semcor.corpus.words, candidates, measures)
    network = fit_network(semcor, evidence, np.flatnonzero(~semcor.is_for_checking))
    scores = network(evidence)
    np.save(work / "default_held_out.npy", scores)
    print(f"most frequent sense: {semcor.accuracy(counts):.2%}")
    for weight in (0, 0.5, 1, 1.5, 2):
        print(f"default, agreement {weight}: {semcor.accuracy(scores, weight):.2%}")

    packed = PackedVectors.pack(np.vstack([terms, synset_vectors(semcor.folds >= 0)]))
    np.savez_compressed(
        "udfs/context/senses/data/topics.npz",
        codes=packed.codes,
        scales=packed.scales.astype(np.float16),
        entry_row_gaps=np.diff(entry_rows, prepend=0).astype(np.int32),
        synset_row_gaps=np.diff(synset_rows, prepend=0).astype(np.int32),
    )
    np.savez_compressed(
        "udfs/context/senses/data/default.npz",
        weights=np.round(fitted["weights"] / COARSENING).astype(np.int8),
        steps_per_unit=np.float32(STEPS_PER_UNIT / COARSENING),
        frames=fitted["frames"],
        counts=shipped_counts(semcor),
        **vars(network),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
