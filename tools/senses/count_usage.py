"""Count how phrases are used: python -m tools.senses.count_usage SEMCOR_DIR

Finds the phrases whose words mostly just happen to meet ("go to", "a little"), and
every spelling of every phrase.
"""

import sys
from collections import Counter
from functools import reduce
from itertools import groupby
from pathlib import Path

import numpy as np

from tools.senses.semcor import Sentence, read_documents
from udfs.context.words.forms import MIXER, plain, word_hash
from udfs.context.words.lemmas import ENDINGS, fold
from udfs.context.words.phrases import MAX_PHRASE_WORDS
from udfs.context.words.wordnet import ADJ, NOUN, VERB, wordnet
from udfs.language.stopwords import ENGLISH

# Below this share of uses as one unit, joining a phrase is wrong more often than right.
MIN_JOINED_SHARE = 0.4


def phrase_keys() -> np.ndarray:
    lexicon = wordnet()
    irregular: dict[tuple[int, str], list[str]] = {}
    for pos in (NOUN, VERB):
        for inflected, bases in lexicon.irregular[pos].items():
            for base in bases:
                irregular.setdefault((pos, base), []).append(inflected)

    def inflections(word: str, pos: int) -> list[str]:
        rules = ENDINGS[pos] if pos < ADJ else ()
        regular = [word.removesuffix(base) + end for end, base in rules if word.endswith(base)]
        return [word, *regular, *irregular.get((pos, word), ())]

    spellings = set()
    for lemma, pos in zip(lexicon.lemmas, lexicon.entry_pos.tolist(), strict=True):
        parts = lemma.replace("'s", "_'s").split("_")
        if not 1 < len(parts) <= MAX_PHRASE_WORDS:
            continue
        # Verbs inflect their first word, and so do "heads of state" and "attorneys general".
        head_first = pos == VERB or parts[1] in ENGLISH or parts[1] == "general"
        firsts = inflections(parts[0], pos if head_first else ADJ)
        spellings.update((word, *parts[1:]) for word in firsts)
        if pos == NOUN:
            spellings.update((*parts[:-1], word) for word in inflections(parts[-1], NOUN))
    keys = []
    for _, group in groupby(sorted(spellings, key=len), len):
        hashes = np.array(
            [[word_hash(plain(word)) for word in words] for words in group], np.uint32
        )
        keys.append(reduce(lambda key, word: key * MIXER + word, hashes.T))
    return np.unique(np.concatenate(keys))


def literal_phrases(sentences: list[Sentence]) -> list[int]:
    lexicon = wordnet()
    joined: Counter[str] = Counter()
    apart: Counter[str] = Counter()
    for sentence in sentences:
        folded = [fold(token["text"]) for token in sentence]
        for at, token in enumerate(sentence):
            if " " in token["text"] and "senses" in token:
                joined[token["lemma"]] += 1
            head = token["lemma"] if token["pos"] == "VERB" else folded[at]
            for end in range(at + 2, min(at + 4, len(sentence)) + 1):
                apart["_".join([head, *folded[at + 1 : end]])] += 1
    literal = []
    for entry, lemma in enumerate(lexicon.lemmas):
        if "_" not in lemma:
            continue
        parts = lemma.split("_")
        has_stopword = parts[0] in ENGLISH or parts[-1] in ENGLISH
        # SemCor often leaves a plain compound open, so only those with a stopword are doubted.
        if has_stopword or lexicon.entry_pos[entry] != NOUN:
            share = (joined[lemma] + 0.5) / (joined[lemma] + apart[lemma] + 1)
            only_stopwords = all(part in ENGLISH for part in parts)
            if share < MIN_JOINED_SHARE or (only_stopwords and not joined[lemma]):
                literal.append(entry)
    return literal


def main(semcor: Path) -> None:
    sentences = [sentence for document in read_documents(semcor) for sentence in document]
    np.savez_compressed(
        "udfs/context/words/data/phrases.npz",
        key_gaps=np.diff(phrase_keys(), prepend=0).astype(np.uint32),
        literal=np.array(literal_phrases(sentences), np.int32),
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
