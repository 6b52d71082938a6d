"""Pack the Chinese Open Wordnet: python -m tools.senses.build_chinese wn-data-cmn.tab"""

import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from udfs.context.words.arrays import pack_lines
from udfs.context.words.wordnet import wordnet


def main(table: Path) -> None:
    synsets: dict[str, set[int]] = defaultdict(set)
    for line in table.read_text(encoding="utf-8").splitlines()[1:]:
        synset_id, _, lemma = line.split("\t")
        # COW writes an adjective as 高+的, and the segmenter makes the particle a word of its own.
        bare = re.sub(r"\+[的地得]$", "", lemma.strip())
        if synset_id[-1] in "ar" and len(bare) > 2:
            bare = re.sub("[的地]$", "", bare)
        synsets[bare.replace("+", "")].add(wordnet().find_synset(synset_id))
    lemmas = sorted(synsets)
    np.savez_compressed(
        "udfs/context/words/data/chinese.npz",
        lemmas=pack_lines(lemmas),
        sense_total=np.array([len(synsets[lemma]) for lemma in lemmas], np.uint8),
        sense_synset=np.array([s for lemma in lemmas for s in sorted(synsets[lemma])], np.int32),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
