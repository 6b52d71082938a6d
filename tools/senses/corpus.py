"""The training texts as arrays: SemCor, and WordNet's definitions and examples.

python -m tools.senses.corpus WORDNET_DIR SEMCOR_DIR WORK_DIR
"""

import sys
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from tools.senses.database import Synset, read_synsets
from tools.senses.semcor import is_name, read_documents
from udfs.context.senses.english import NO_SENSE
from udfs.context.senses.tokenized import Token, words_of
from udfs.context.words.arrays import pack_lines, ranges, unpack_lines
from udfs.context.words.english import read_english, tag_english
from udfs.context.words.model import Words
from udfs.context.words.wordnet import NO_ENTRY, wordnet

COLUMNS = [field.name for field in fields(Words)[1:]]
GLOSSES_AT_ONCE = 2000


@dataclass
class Corpus:
    words: Words
    documents: np.ndarray  # for each word; in glosses, the synset
    gold: np.ndarray  # each word's sense, or NO_SENSE

    def save(self, path: Path) -> None:
        columns = {name: getattr(self.words, name) for name in COLUMNS}
        texts = pack_lines(self.words.texts)
        np.savez(path, texts=texts, documents=self.documents, gold=self.gold, **columns)

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        stored = np.load(path)
        words = Words(unpack_lines(stored["texts"]), *(stored[name] for name in COLUMNS))
        return cls(words, stored["documents"], stored["gold"])

    @classmethod
    def join(cls, parts: list["Corpus"]) -> "Corpus":
        columns = {n: np.concatenate([getattr(p.words, n) for p in parts]) for n in COLUMNS}
        opens = [np.diff(part.words.sentences, prepend=-1) > 0 for part in parts]
        columns["sentences"] = np.cumsum(np.concatenate(opens)) - 1
        return cls(
            Words([text for part in parts for text in part.words.texts], **columns),
            np.concatenate([part.documents for part in parts]),
            np.concatenate([part.gold for part in parts]),
        )

    def slices(self) -> list[slice]:
        edges = [*np.flatnonzero(np.diff(self.documents, prepend=-1)), len(self.documents)]
        return [slice(start, end) for start, end in zip(edges, edges[1:], strict=False)]  # noqa: RUF007

    def part(self, span: slice) -> Words:
        columns = {name: getattr(self.words, name)[span] for name in COLUMNS}
        columns["sentences"] = columns["sentences"] - columns["sentences"][0]
        return Words(self.words.texts[span], **columns)


def read_semcor(folder: Path) -> Corpus:
    lexicon = wordnet()
    numbers = {lexicon.sense_key(sense): sense for sense in range(len(lexicon.sense_entry))}
    parts = []
    for number, document in enumerate(read_documents(folder)):
        tokens = [token for sentence in document for token in sentence]
        # Untagged words are not lemmatised in SemCor.
        words = words_of(
            [
                [
                    Token(t["text"], t["lemma"] if "senses" in t else None, t["pos"])
                    for t in sentence
                ]
                for sentence in document
            ]
        )
        gold = np.array([numbers.get(token.get("senses", [""])[0], NO_SENSE) for token in tokens])
        names = np.array([is_name(token) for token in tokens])
        gold[names], words.entries[names], words.is_name[names] = NO_SENSE, NO_ENTRY, True
        words.entries[gold != NO_SENSE] = lexicon.sense_entry[gold[gold != NO_SENSE]]
        parts.append(Corpus(words, np.full(len(words), number), gold))
    return Corpus.join(parts)


def read_glosses(lines: list[tuple[int, str]]) -> Corpus:
    """Each line comes with its synset. A word that can have that synset is taken to have it."""
    lexicon = wordnet()
    parts = []
    for first in range(0, len(lines), GLOSSES_AT_ONCE):
        synsets, texts = zip(*lines[first : first + GLOSSES_AT_ONCE], strict=True)
        text = "\n\n".join(texts)
        words, _ = read_english(text, tag_english(text), spans=[])
        ends = np.cumsum([len(line) + 2 for line in texts])
        owners = np.array(synsets)[ends.searchsorted(words.starts, "right")]
        at = np.flatnonzero(words.entries != NO_ENTRY)
        totals = lexicon.sense_total[words.entries[at]]
        senses, at = ranges(lexicon.first_sense[words.entries[at]], totals), np.repeat(at, totals)
        matches = lexicon.sense_synset[senses] == owners[at]
        gold = np.full(len(words), NO_SENSE)
        gold[at[matches]] = senses[matches]
        parts.append(Corpus(words, owners, gold))
    return Corpus.join(parts)


def main(wordnet_folder: Path, semcor: Path, work: Path) -> None:
    synsets: list[Synset] = read_synsets(wordnet_folder)
    read_semcor(semcor).save(work / "semcor.npz")
    read_glosses(list(enumerate(s.definition for s in synsets))).save(work / "definitions.npz")
    examples = [(number, line) for number, s in enumerate(synsets) for line in s.examples]
    read_glosses(examples).save(work / "examples.npz")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
