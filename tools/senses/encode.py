"""Run the neural encoder over the training texts, once, for `fit_neural`.

python -m tools.senses.encode WORDNET_DIR SEMCOR_DIR WORK_DIR
"""

import re
import sys
from pathlib import Path

import numpy as np

from tools.senses.database import Synset, read_synsets
from tools.senses.semcor import Sentence, read_documents
from udfs.context.senses.encoder import WIDTH, load_encoder
from udfs.context.words.wordnet import wordnet


def encode_sentences(sentences: list[Sentence], target: Path) -> None:
    """Save the vector of each tagged token, in order, and the mean vector of each sentence."""
    tagged, means = [], []
    for sentence in sentences:
        vectors = load_encoder().encode([token["text"] for token in sentence]).astype(np.float16)
        tagged.append(vectors[["senses" in token for token in sentence]])
        means.append(vectors.mean(axis=0, dtype=np.float32))
    np.savez(target, tagged=np.concatenate(tagged), means=np.array(means, np.float16))


def encode_definitions(synsets: list[Synset], target: Path) -> None:
    """Save a vector for each synset that some word must be told from another by."""
    lexicon = wordnet()
    vectors = np.zeros((len(synsets), WIDTH), np.float16)
    for number in np.unique(lexicon.sense_synset[lexicon.sense_total[lexicon.sense_entry] > 1]):
        synset = synsets[number]
        names = ", ".join(synset.words[:4]).replace("_", " ")
        words = re.findall(r"\w+|\S", f"{names}: {synset.definition}")[:36]
        vectors[number] = load_encoder().encode(words).mean(axis=0)
    np.save(target, vectors)


def main(wordnet_folder: Path, semcor: Path, work: Path) -> None:
    sentences = [sentence for document in read_documents(semcor) for sentence in document]
    encode_sentences(sentences, work / "encoded_semcor.npz")
    encode_definitions(read_synsets(wordnet_folder), work / "encoded_definitions.npy")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
