"""What the index keeps of a story's word senses.

A story has hundreds, so the work is done on columns, and Python sees each distinct lemma once.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.context import MIN_CONFIDENCE
from schemas.table import STRING
from udfs.index.terms import HAN, word_key

NAME = "name"  # in place of a synset, for a word that is used as a name
_LONGEST_CHINESE_WORD = 4


class _Keys(NamedTuple):
    """Of one lemma."""

    own: str
    as_name: str  # with those of its words: "Apple Inc" is also a use of "apple" as a name
    within: str  # of all the words that a search would find in it


def sense_term(word: str, meaning: str) -> str:
    """A word's terms share a prefix, by which the index lists the word's senses."""
    return f"{_key(word)}:{meaning}"


def with_sense_terms(context: pa.Table) -> pa.Table:
    """Rows of `context` with `sense_terms` and `sense_spans` in place of their `senses`.

    Spaces divide the terms. Each line of the spans has a meaning, a start and an end. A span is
    kept only for a word that the story also uses in another sense or in a longer word, since those
    of every word would be as large as the text.
    """
    uses = _first_uses(context["senses"].combine_chunks())
    row, meaning, lemmas = uses["row"].to_numpy(), uses["meaning"], uses["lemma"].combine_chunks()
    found = list(map(_keys_of, lemmas.dictionary.to_pylist()))
    own, as_name, within = (
        pa.array([keys[field] for keys in found], STRING).take(lemmas.indices)
        for field in range(len(_Keys._fields))
    )
    keys, use = _split(pc.if_else(pc.equal(meaning, NAME), as_name, own).combine_chunks())
    words, holder = _split(within)
    is_shared = _occurs_twice(keys, row[use], words, row[holder])
    ambiguous = uses.take(np.unique(use[is_shared]))

    of_key = meaning.take(use)
    terms = pc.binary_join_element_wise(keys, of_key, ":")
    with_synsets = pc.binary_join_element_wise(terms, of_key, " ")
    terms = pc.if_else(pc.equal(of_key, NAME), terms, with_synsets)
    ends = (ambiguous[name].cast(STRING) for name in ("start", "end"))
    spans = pc.binary_join_element_wise(ambiguous["meaning"], *ends, " ", null_handling="replace")
    return (
        context.drop_columns("senses")
        .append_column("sense_terms", _joined(terms, row[use], len(context), " "))
        .append_column("sense_spans", _joined(spans, ambiguous["row"], len(context), "\n"))
    )


def _first_uses(senses: pa.ListArray) -> pa.Table:
    """By `row`, each `lemma` and `meaning` with its first span. A doubtful meaning is null."""
    every = senses.flatten()
    lemma, synset, is_name, start, end, confidence = (
        pc.struct_field(every, name)
        for name in ("lemma", "synset_id", "is_name", "start", "end", "confidence")
    )
    is_believed = pc.fill_null(pc.greater_equal(confidence, MIN_CONFIDENCE), True)
    meaning = pc.if_else(is_believed, pc.coalesce(synset, pc.if_else(is_name, NAME, None)), None)
    columns = {"row": pc.list_parent_indices(senses), "lemma": lemma.dictionary_encode()}
    uses = pa.table(columns | {"meaning": meaning, "start": start, "end": end})
    firsts = uses.group_by(["row", "lemma", "meaning"], use_threads=False).aggregate(
        [("start", "min"), ("end", "min")]
    )
    return firsts.rename_columns({"start_min": "start", "end_min": "end"}).sort_by("row")


def _split(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Their words, and the number of the text that each is from."""
    lists = pc.split_pattern(texts, " ")
    return lists.flatten(), pc.list_parent_indices(lists).to_numpy()


def _occurs_twice(
    keys: pa.Array, key_rows: np.ndarray, words: pa.Array, word_rows: np.ndarray
) -> np.ndarray:
    """Whether each key is among the words of its row more than once."""
    codes = pa.concat_arrays([keys, words]).dictionary_encode().indices.to_numpy()
    asked, present = key_rows << 32 | codes[: len(keys)], word_rows << 32 | codes[len(keys) :]
    present.sort()
    return np.isin(asked, present[1:][present[1:] == present[:-1]])


def _joined(texts: pa.ChunkedArray, rows: np.ndarray, count: int, between: str) -> pa.Array:
    """For each of `count` rows, its texts as one. `rows` are in order."""
    offsets = np.searchsorted(rows, np.arange(count + 1))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, texts.combine_chunks()), between)


def _key(word: str) -> str:
    return word_key(word).replace(" ", "_")


@lru_cache(maxsize=1 << 16)
def _keys_of(lemma: str) -> _Keys:
    key = _key(lemma)
    chinese_words = (
        run[at : at + length]
        for run in HAN.findall(key)
        for at in range(len(run))
        for length in range(1, _LONGEST_CHINESE_WORD + 1)
    )
    as_name = dict.fromkeys([key, *map(_key, lemma.split())])
    return _Keys(key, " ".join(as_name), " ".join({key, *key.split("_"), *chinese_words}))
