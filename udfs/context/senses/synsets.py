"""The `synsets` table and the `senses` column. Arrow builds them from numbers, with no loop."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.context import SENSE, SYNSETS
from udfs.context.senses.english import NO_SENSE
from udfs.context.senses.mentions import NAME_POS, Senses
from udfs.context.words.arrays import load_arrays, starts_of
from udfs.context.words.tags import TAGS
from udfs.context.words.wordnet import POS_LETTERS, wordnet


def synset_rows() -> pa.Table:
    english, chinese = (load_arrays("udfs.context.words", name) for name in ("wordnet", "chinese"))
    glosses = load_arrays("udfs.context.senses", "glosses")
    ids = _synset_ids(np.cumsum(english["offset_gaps"]), english["synset_pos"])
    columns = [
        ids,
        _words(english, glosses["place_in_synset"], len(ids)),
        _words(chinese, np.zeros_like(chinese["sense_synset"]), len(ids)),
        _lines(glosses["definitions"]),
    ]
    return pa.Table.from_arrays(columns, schema=SYNSETS.arrow)


def sense_lists(stories: Sequence[Senses]) -> pa.ListArray:
    """For each story, the same values as `Senses.as_list` gives."""
    senses, lexicon, (ids, lemmas, key_tails) = Senses.joined(stories), wordnet(), _strings()
    is_name, is_other = senses.synsets == NO_SENSE, senses.english_senses == NO_SENSE
    listed = lemmas.take(pa.array(lexicon.sense_entry[senses.english_senses], mask=is_other))
    tails = key_tails.take(lexicon.sense_key_tail[senses.english_senses])
    other_lemmas = pa.array(senses.other_lemmas, pa.string())
    pos = np.where(is_name, len(TAGS), lexicon.synset_pos[senses.synsets])
    fields = [
        senses.starts.astype(np.int32),
        senses.ends.astype(np.int32),
        pa.array(senses.words, pa.string()),
        pc.replace_with_mask(pc.replace_substring(listed, "_", " "), is_other, other_lemmas),
        pa.array([*TAGS, NAME_POS]).take(pos),
        ids.take(pa.array(senses.synsets, mask=is_name)),
        pc.binary_join_element_wise(listed, tails, "%"),
        is_name,
        senses.confidences,
    ]
    edges = starts_of(np.array([len(story.words) for story in stories])).astype(np.int32)
    return pa.ListArray.from_arrays(edges, pa.StructArray.from_arrays(fields, fields=SENSE))


@cache
def _strings() -> tuple[pa.Array, pa.Array, pa.Array]:
    lexicon = wordnet()
    ids = _synset_ids(lexicon.offset, lexicon.synset_pos)
    return ids, pa.array(lexicon.lemmas), pa.array(lexicon.key_tails)


def _synset_ids(offsets: np.ndarray, pos: np.ndarray) -> pa.Array:
    digits = pc.utf8_lpad(pa.array(offsets).cast(pa.string()), 8, "0")
    return pc.binary_join_element_wise(digits, pa.array(list(POS_LETTERS)).take(pos), "-")


def _lines(packed: np.ndarray) -> pa.Array:
    return pc.split_pattern(pa.array([packed.tobytes()], pa.string()), "\n").flatten()


def _words(stored: dict[str, np.ndarray], places: np.ndarray, total: int) -> pa.Array:
    """Each synset's lemmas, in the order of their `places` in it."""
    lemmas = pc.replace_substring(_lines(stored["lemmas"]), "_", " ")
    entries = np.repeat(np.arange(len(lemmas)), stored["sense_total"])
    synsets = stored["sense_synset"]
    edges = starts_of(np.bincount(synsets, minlength=total)).astype(np.int32)
    return pa.ListArray.from_arrays(edges, lemmas.take(entries[np.lexsort((places, synsets))]))
