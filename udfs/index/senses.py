"""What the index keeps of a story's word senses."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from schemas.context import MIN_CONFIDENCE
from udfs.index.terms import HAN, word_key

NAME = "name"  # in place of a synset, for a word that is used as a name
_LONGEST_CHINESE_WORD = 4

Use = tuple[str, str | None, int | None, int | None]  # a lemma, its meaning if any, and its span


def sense_term(word: str, meaning: str) -> str:
    """A word's terms share a prefix, by which the index lists the word's senses."""
    return f"{word_key(word)}:{meaning}"


def with_sense_terms(context: pa.Table) -> pa.Table:
    """Rows of `context` with `sense_terms` and `sense_spans` in place of hundreds of `senses`."""
    every = pc.list_flatten(context["senses"])
    lemma, synset, is_name, start, end, confidence = (
        pc.struct_field(every, name)
        for name in ("lemma", "synset_id", "is_name", "start", "end", "confidence")
    )
    is_believed = pc.fill_null(pc.greater_equal(confidence, MIN_CONFIDENCE), True)
    meaning = pc.if_else(is_believed, pc.coalesce(synset, pc.if_else(is_name, NAME, None)), None)
    row = pc.list_parent_indices(context["senses"])
    uses = pa.table([row, lemma, meaning, start, end], ["row", "lemma", "meaning", "start", "end"])
    firsts = uses.group_by(["row", "lemma", "meaning"], use_threads=False).aggregate(
        [("start", "min"), ("end", "min")]
    )
    names = ("row", "lemma", "meaning", "start_min", "end_min")
    by_row: list[list[Use]] = [[] for _ in range(len(context))]
    for use in zip(*(firsts[name].to_pylist() for name in names), strict=True):
        by_row[use[0]].append(use[1:])
    rows = list(map(indexed_senses, by_row))
    context = context.drop_columns("senses")
    for name in ("sense_terms", "sense_spans"):
        context = context.append_column(name, pa.array([row[name] for row in rows], pa.string()))
    return context


def indexed_senses(first_uses: Sequence[Use]) -> dict[str, str]:
    """`sense_terms` has a term on each line, and `sense_spans` a meaning, a start and an end.

    A span is kept only for a word that the story also uses in another sense or in a longer word.
    Those of every word would be as large as the text.
    """
    senses_with = Counter(chain.from_iterable([_words_in(use[0]) for use in first_uses]))
    terms: set[str] = set()
    spans = []
    for lemma, meaning, start, end in first_uses:
        if meaning == NAME:  # "Apple Inc" is also a use of "apple" as a name
            keys = [word_key(word) for word in (lemma, *lemma.split())]
            terms.update([f"{key}:{NAME}" for key in keys])
            is_ambiguous = any(senses_with[key] > 1 for key in keys)
        elif meaning:
            key = word_key(lemma)
            terms.update((meaning, f"{key}:{meaning}"))
            is_ambiguous = senses_with[key] > 1
        if meaning and is_ambiguous:
            spans.append(f"{meaning} {start} {end}")
    return {"sense_terms": "\n".join(terms), "sense_spans": "\n".join(spans)}


@lru_cache(maxsize=1 << 16)
def _words_in(lemma: str) -> frozenset[str]:
    """The keys of the words that a search would find in it."""
    key = word_key(lemma)
    if key.isascii():
        return frozenset([key, *key.split()])
    within = (
        run[at : at + length]
        for run in HAN.findall(key)
        for at in range(len(run))
        for length in range(1, _LONGEST_CHINESE_WORD + 1)
    )
    return frozenset([key, *key.split(), *within])
