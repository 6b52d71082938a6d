"""Pack WordNet 3.0: python -m tools.senses.build_wordnet WORDNET_DIR"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from tools.senses.database import FILE_NAMES, Synset, read_synsets
from udfs.context.words.arrays import pack_lines

POS_OF_KEY_TYPE = {"1": 0, "2": 1, "3": 2, "4": 3, "5": 2}


def broader(number: int, synset: Synset) -> int:
    """The first hypernym, an adjective's head, or else the synset itself."""
    for symbol, target in synset.pointers:
        if symbol in ("@", "@i"):
            return target
    similar = [target for symbol, target in synset.pointers if symbol == "&"]
    # A satellite points to one head, which the file lists before it.
    return similar[0] if len(similar) == 1 and similar[0] < number else number


def read_senses(folder: Path, synsets: list[Synset]) -> list[tuple[int, str, int, str, int, int]]:
    """Rows of part of speech, lemma, sense number, key tail, synset and tag count, sorted."""
    numbers = {(synset.pos, synset.offset): number for number, synset in enumerate(synsets)}
    rows = []
    for line in (folder / "index.sense").read_text().splitlines():
        key, offset, rank, count = line.split()
        lemma, tail = key.split("%")
        pos = POS_OF_KEY_TYPE[tail[0]]
        rows.append((pos, lemma, int(rank), tail, numbers[pos, int(offset)], int(count)))
    return sorted(rows)


def main(folder: Path) -> None:
    synsets = read_synsets(folder)
    rows = read_senses(folder, synsets)
    totals = Counter(row[:2] for row in rows)
    tails = {tail: number for number, tail in enumerate(sorted({row[3] for row in rows}))}
    spellings = [[w for w in synsets[row[4]].words if w.lower() == row[1]] for row in rows]
    np.savez_compressed(
        "udfs/context/words/data/wordnet.npz",
        lemmas=pack_lines(lemma for _, lemma in totals),
        entry_pos=np.array([pos for pos, _ in totals], np.uint8),
        sense_total=np.array(list(totals.values()), np.uint8),
        sense_synset=np.array([row[4] for row in rows], np.int32),
        sense_count=np.array([row[5] for row in rows], np.int32),
        sense_is_capitalised=np.array([all(w != w.lower() for w in words) for words in spellings]),
        key_tails=pack_lines(tails),
        sense_key_tail=np.array([tails[row[3]] for row in rows], np.uint16),
        lexfile=np.array([synset.lexfile for synset in synsets], np.uint8),
        hypernym=np.array([broader(*numbered) for numbered in enumerate(synsets)], np.int32),
        is_instance=np.array([any(p[0] == "@i" for p in synset.pointers) for synset in synsets]),
        synset_pos=np.array([synset.pos for synset in synsets], np.uint8),
        offset_gaps=np.diff([synset.offset for synset in synsets], prepend=0).astype(np.int32),
        irregular=pack_lines(
            f"{pos} {line}"
            for pos, name in enumerate(FILE_NAMES)
            for line in (folder / f"{name}.exc").read_text().splitlines()
        ),
    )
    related = [sorted({target for _, target in synset.pointers}) for synset in synsets]
    gaps = [np.diff(targets, prepend=number) for number, targets in enumerate(related)]
    places = [synsets[r[4]].words.index(words[0]) for r, words in zip(rows, spellings, strict=True)]
    np.savez_compressed(
        "udfs/context/senses/data/glosses.npz",
        definitions=pack_lines(synset.definition for synset in synsets),
        related_total=np.array([len(targets) for targets in related], np.uint16),
        related_gaps=np.concatenate(gaps).astype(np.int32),
        place_in_synset=np.array(places, np.uint8),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
