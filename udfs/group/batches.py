"""The steps of grouping, on the Arrow batches of one task."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from schemas.grouping import COMPARISONS, MEMBERS, SIGNATURES, VERSIONS
from schemas.table import BOOL, STRING, list_of
from udfs.batches import Batches, Row, batches_of, naming, rows_of
from udfs.group.buckets import PAIRS
from udfs.group.comparison import compare_texts
from udfs.group.components import component_labels
from udfs.group.parts import with_parts_joined
from udfs.group.series import Post
from udfs.group.signatures import signature
from udfs.group.stories import Match, Strictness, split_component
from udfs.group.templates import MAX_HEADING_BYTES
from udfs.group.versions import versions_of
from udfs.overlap.tokens import tokenize
from udfs.urls import short_hash

CLEANED = pa.schema(
    [
        *(
            field
            for field in MEMBERS.arrow
            if field.name not in ("story_id", "aliases", "component")
        ),
        *(field for field in VERSIONS.arrow if field.name not in MEMBERS.names),
        ("urls", list_of(STRING)),
        ("first_url", STRING),
        ("first_capture_id", STRING),
        ("is_current", BOOL),
        ("is_notice", BOOL),
    ]
)
COMPONENTS = pa.schema([("text_id", STRING), ("component", STRING)])
STORY_OF_TEXT = pa.schema([*COMPONENTS, ("story", STRING)])


def clean(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Turn pages into versions without their site's template.

    The pages must be sorted by `site`, `window` and `article_id`.
    """

    def cleaned() -> Iterator[Row]:
        for (site, _), pages in groupby(rows_of(batches), itemgetter("site", "window")):
            with naming(f"a page of {site}"):
                versions = versions_of(with_parts_joined(pages))
                for _, history in groupby(versions, itemgetter("article_id")):
                    yield from _with_hashes(list(history))

    return batches_of(cleaned(), CLEANED)


def _with_hashes(history: list[Row]) -> Iterator[Row]:
    values = (str(row.get(name)) for row in history for name in CLEANED.names)
    fingerprint = xxh3_64_intdigest("\0".join(values).encode()) >> 1
    for row in history:
        yield row | {"text_id": text_id(row["title"], row["text"]), "fingerprint": fingerprint}


def text_id(title: str | None, text: str) -> str:
    """Texts with equal ids always join one story.

    A text of a few words, such as a date or a credit, is too short to prove that, so its title is
    hashed with it.
    """
    body = text.encode()
    return short_hash(body if len(body) > MAX_HEADING_BYTES else body + f"\0{title}".encode())


def sign(batches: Batches) -> Iterator[pa.RecordBatch]:
    rows = (row | {"bands": signature(row["text"])} for row in rows_of(batches))
    return batches_of(rows, SIGNATURES.arrow)


def compare(batches: Batches) -> Iterator[pa.RecordBatch]:
    tokens = lru_cache(maxsize=256)(tokenize)

    def comparison(row: Row) -> Row:
        with naming(f"the texts {row['left']} and {row['right']}"):
            return (
                row | compare_texts(tokens(row["left_text"]), tokens(row["right_text"]))._asdict()
            )

    return batches_of(map(comparison, rows_of(batches)), COMPARISONS.arrow)


def connect(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Each node of the edges, with the smallest node of its connected component."""
    edges = pa.Table.from_batches((batch.cast(PAIRS) for batch in batches), PAIRS)
    left, right = (np.array(edges[name].to_pylist(), "S") for name in PAIRS.names)
    nodes, roots = component_labels(left, right)
    yield pa.record_batch([pa.array(nodes), pa.array(roots)], COMPONENTS.names).cast(COMPONENTS)


def split_into_stories(strictness: Strictness, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Give each text its story.

    The rows must be sorted by `component`. Each has a text's `bands`, its `posts`, and its
    `matches` with the texts that have smaller ids.
    """

    def stories() -> Iterator[Row]:
        for name, component in groupby(rows_of(batches), itemgetter("component")):
            bands, posts, matches = {}, {}, []
            for row in component:
                bands[row["text_id"]] = row["bands"]
                posts[row["text_id"]] = [Post(**post) for post in row["posts"]]
                matches += [Match(**match) for match in row["matches"]]
            for text, story in split_component(matches, bands, posts, strictness).items():
                yield {"text_id": text, "component": name, "story": story}

    return batches_of(stories(), STORY_OF_TEXT)
