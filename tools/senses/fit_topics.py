"""Topic vectors for words and synsets: python -m tools.senses.fit_topics WORDNET_DIR WORK_DIR

A synset is a bag of words: its own lemmas and gloss, those of its relatives, and those of the
glosses that use it. Word vectors factor the words' mutual information over these bags and over
SemCor's sentences, whose sense tags play no part here.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from tools.senses.corpus import Corpus
from tools.senses.database import Synset, read_synsets
from udfs.context.words.wordnet import NO_ENTRY, wordnet
from udfs.language.stopwords import ENGLISH

WIDTH = 256
MIN_USES = 4
# A hypernym or a topic says more about a synset than any one of its many hyponyms or members.
POINTER_WEIGHTS = {"@": 1.0, "@i": 1.0, "+": 1.0, "\\": 1.0, ";c": 1.0, "&": 0.7, ";u": 0, ";r": 0}
OTHER_POINTERS = 0.6
SEMCOR_WINDOW = 30


def matrix(rows, columns, shape: tuple[int, int], values=None) -> sparse.csr_matrix:  # type: ignore[no-untyped-def]
    values = np.ones(len(rows)) if values is None else values
    return sparse.csr_matrix((values, (rows, columns)), shape, dtype=np.float32)


def damped(rows: sparse.csr_matrix) -> sparse.csr_matrix:
    """So that many neighbours together count for only a little more than a few."""
    sums = np.asarray(rows.sum(axis=1)).ravel()
    return sparse.diags((np.maximum(sums, 1) ** -0.7).astype(np.float32)) @ rows


def relations(synsets: list[Synset]) -> sparse.csr_matrix:
    edges = {
        (number, target): POINTER_WEIGHTS.get(symbol, OTHER_POINTERS)
        for number, synset in enumerate(synsets)
        for symbol, target in synset.pointers
    }
    rows, columns = np.array(list(edges)).T
    return damped(matrix(rows, columns, (len(synsets),) * 2, np.array(list(edges.values()))))


def usage(corpus: Corpus, rows: np.ndarray, height: int) -> sparse.csr_matrix:
    """Which entries each row of the corpus uses."""
    known = corpus.words.entries != NO_ENTRY
    shape = (height, len(wordnet().lemmas))
    return matrix(rows[known], corpus.words.entries[known], shape).sign()


def word_vectors(pairs: sparse.csr_matrix) -> np.ndarray:
    pairs = pairs.tocoo()
    totals = np.asarray(pairs.sum(axis=1)).ravel()
    smoothed = totals**0.75 / (totals**0.75).sum()
    information = np.log(pairs.data / totals[pairs.row] / smoothed[pairs.col])
    # Mutual information overrates what was seen once, and faintly.
    information *= pairs.data / (pairs.data + 0.5)
    kept = information > 0.15
    table = matrix(pairs.row[kept], pairs.col[kept], pairs.shape, information[kept])
    left, values, _ = randomized_svd(
        table, WIDTH, n_oversamples=32, n_iter=2, random_state=0, transpose=False
    )
    vectors = normalize(left * values**0.5)
    return normalize(vectors - np.average(vectors, axis=0, weights=totals**0.5))


def main(wordnet_folder: Path, work: Path) -> None:
    lexicon, synsets = wordnet(), read_synsets(wordnet_folder)
    size, entries = len(synsets), len(lexicon.lemmas)
    semcor, definitions, examples = (
        Corpus.load(work / f"{name}.npz") for name in ("semcor", "definitions", "examples")
    )
    defined = usage(definitions, definitions.documents, size)
    shown = usage(examples, examples.documents, size)
    windows = np.arange(len(semcor.words)) // SEMCOR_WINDOW
    running = usage(semcor, windows, windows[-1] + 1)
    named = matrix(lexicon.sense_synset, lexicon.sense_entry, (size, entries))

    # A term is a lemma in any part of speech.
    lemmas, term_of_entry = np.unique(np.array(lexicon.lemmas, object), return_inverse=True)
    to_terms = matrix(np.arange(entries), term_of_entry, (entries, len(lemmas)))
    uses = np.asarray((sparse.vstack([defined, shown, running, named]) @ to_terms).sum(0)).ravel()
    is_kept = (uses >= MIN_USES) & np.array([lemma not in ENGLISH for lemma in lemmas])
    to_terms, uses = to_terms[:, is_kept], uses[is_kept]
    rarity = np.log(size / uses).astype(np.float32)
    term_of_entry = np.where(is_kept, np.cumsum(is_kept) - 1, -1)[term_of_entry]

    own = (named + defined + 0.5 * shown) @ to_terms
    related = relations(synsets)
    around = own + 0.5 * related @ (named @ to_terms)
    spoken = running @ to_terms
    pairs = own.T @ around
    vectors = word_vectors((pairs + pairs.T) / 2 + 0.7 * spoken.T @ spoken)

    # Which sense a gloss means by a word is unknown, so the earlier senses get the larger shares.
    rank = np.arange(len(lexicon.sense_entry)) - lexicon.first_sense[lexicon.sense_entry]
    shares = matrix(lexicon.sense_entry, lexicon.sense_synset, (entries, size), (rank + 1.0) ** -2)
    sure = sparse.diags((lexicon.sense_total == 1).astype(np.float32))
    used_by = damped((defined @ sure @ normalize(shares, "l1")).T.tocsr())
    bags = normalize(own @ sparse.diags(rarity))
    spread = related + 0.5 * used_by
    near = normalize(bags @ vectors)
    first = spread @ near
    sparse.save_npz(work / "bags.npz", (bags + 0.6 * spread @ bags).tocsr(), compressed=False)
    sparse.save_npz(work / "related.npz", related.tocsr(), compressed=False)
    np.savez(
        work / "topics.npz",
        terms=vectors.astype(np.float16),
        rarity=rarity,
        term_of_entry=term_of_entry,
        near=near.astype(np.float16),
        first=first.astype(np.float16),
        second=(spread @ first).astype(np.float16),
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
