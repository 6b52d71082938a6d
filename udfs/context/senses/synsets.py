"""The rows of the `synsets` table. Arrow builds them from the bundled bytes, with no loop."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.context import SYNSETS
from udfs.context.words.arrays import load_arrays, starts_of
from udfs.context.words.wordnet import POS_LETTERS


def synset_rows() -> pa.Table:
    english, chinese = (load_arrays("udfs.context.words", name) for name in ("wordnet", "chinese"))
    glosses = load_arrays("udfs.context.senses", "glosses")
    offsets = pc.utf8_lpad(pa.array(np.cumsum(english["offset_gaps"])).cast(pa.string()), 8, "0")
    letters = pa.array(list(POS_LETTERS)).take(english["synset_pos"])
    columns = [
        pc.binary_join_element_wise(offsets, letters, "-"),
        _words(english, glosses["place_in_synset"], len(offsets)),
        _words(chinese, np.zeros_like(chinese["sense_synset"]), len(offsets)),
        _lines(glosses["definitions"]),
    ]
    return pa.Table.from_arrays(columns, schema=SYNSETS.arrow)


def _lines(packed: np.ndarray) -> pa.Array:
    return pc.split_pattern(pa.array([packed.tobytes()], pa.string()), "\n").flatten()


def _words(stored: dict[str, np.ndarray], places: np.ndarray, total: int) -> pa.Array:
    """Each synset's lemmas, in the order of their `places` in it."""
    lemmas = pc.replace_substring(_lines(stored["lemmas"]), "_", " ")
    entries = np.repeat(np.arange(len(lemmas)), stored["sense_total"])
    synsets = stored["sense_synset"]
    edges = starts_of(np.bincount(synsets, minlength=total)).astype(np.int32)
    return pa.ListArray.from_arrays(edges, lemmas.take(entries[np.lexsort((places, synsets))]))
