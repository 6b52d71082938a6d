"""Pack how common each word is today: python -m tools.senses.build_frequencies SOURCES

pip install --no-deps --target SOURCES wordfreq==3.1.1
"""

import gzip
import sys
from pathlib import Path

import msgspec
import numpy as np

from udfs.context.words.arrays import pack_lines
from udfs.context.words.frequencies import RAREST


def main(sources: Path) -> None:
    for language in ("en", "zh"):
        packed = (sources / f"wordfreq/data/large_{language}.msgpack.gz").read_bytes()
        # After a header, each list of words is a hundredth of a Zipf unit rarer than the last.
        _, *bands = msgspec.msgpack.decode(gzip.decompress(packed))
        rows = sorted(
            (word, round(90 - band / 10))
            for band, words in enumerate(bands)
            for word in words
            if 9 - band / 100 > RAREST and word.isalpha() and word.isascii() == (language == "en")
        )
        np.savez_compressed(
            f"udfs/context/words/data/frequencies-{language}.npz",
            words=pack_lines(word for word, _ in rows),
            tenths=np.array([tenths for _, tenths in rows], np.uint8),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
