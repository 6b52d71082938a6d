"""What the index keeps of the people and organisations that a story names."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from schemas.context import MIN_CONFIDENCE
from udfs.index.terms import HAN, Form, analyzer, folded, plain

# The facet lists a story under its most mentioned names only. Search finds it by all of them.
_MAIN_NAMES = 10
# A longer part of a name is found only as the whole name.
_MAX_PART_WORDS = 4
_COLUMNS = ("name_terms", "main_names", "translated_names")

Mentions = tuple[str, str, int]  # a name, one way in which the text writes it, and how often


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """Without case, accents, punctuation, or the difference between the Chinese scripts."""
    return " ".join(analyzer(Form.EXACT).analyze(folded(plain(name))))


@lru_cache(maxsize=1 << 16)
def name_terms(name: str) -> frozenset[str]:
    """The keys of a name and of each run of its words, so that Kodak finds Eastman Kodak."""
    words = name_key(name).split()
    lengths = range(1, _MAX_PART_WORDS + 1)
    parts = (" ".join(words[at : at + n]) for at in range(len(words)) for n in lengths)
    return frozenset([name_key(name), *parts])


def with_name_terms(context: pa.Table) -> pa.Table:
    """Rows of `context` with the columns of `indexed_names` in place of `names`."""
    every = pc.list_flatten(context["names"])
    name, text, confidence = (pc.struct_field(every, f) for f in ("name", "text", "confidence"))
    row = pc.list_parent_indices(context["names"])
    mentions = pa.table([row, name, text], ["row", "name", "text"])
    believed = mentions.filter(pc.fill_null(pc.greater_equal(confidence, MIN_CONFIDENCE), True))
    counts = believed.group_by(believed.column_names, use_threads=False).aggregate(
        [([], "count_all")]
    )
    by_row: list[list[Mentions]] = [[] for _ in range(len(context))]
    columns = (counts[column].to_pylist() for column in ("row", "name", "text", "count_all"))
    for found in zip(*columns, strict=True):
        by_row[found[0]].append(found[1:])
    rows = list(map(indexed_names, by_row))
    context = context.drop_columns("names")
    for column in _COLUMNS:
        context = context.append_column(column, pa.array([r[column] for r in rows], pa.string()))
    return context


def indexed_names(mentions: Sequence[Mentions]) -> dict[str, str]:
    """Each value has an item on each line.

    `translated_names` has a Chinese name as written, a tab, and its English form. By it a result
    marks 柯达 for a search for Kodak.
    """
    terms: set[str] = set()
    counts: Counter[str] = Counter()
    translated = []
    for name, text, count in mentions:
        terms.update(name_terms(name), (name_key(text),))
        counts[name] += count
        if HAN.search(text) and not HAN.search(name):
            translated.append(f"{text}\t{name}")
    main = sorted(counts, key=lambda name: (-counts[name], name))[:_MAIN_NAMES]
    return dict(zip(_COLUMNS, map("\n".join, (terms, main, sorted(translated))), strict=True))
