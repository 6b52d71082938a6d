"""The steps of grouping, on the Arrow batches of one task."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, tee
from operator import itemgetter

import numpy as np
import pyarrow as pa

from schemas.grouping import MEMBERS, SIGNATURES, VERDICTS
from schemas.table import STRING, Table
from udfs.batches import Batches, Row, batches_of, rows_of
from udfs.group.buckets import PAIRS
from udfs.group.components import least_connected
from udfs.group.series import Post
from udfs.group.signatures import signatures
from udfs.group.stories import Match, divide
from udfs.group.templates import MAX_HEADING_BYTES, without_template
from udfs.group.verdicts import judge
from udfs.overlap.tokens import tokenize
from udfs.urls import short_hash

CLEANED = pa.schema([*(f for f in MEMBERS.arrow if f.name != "story_id"), ("text_id", STRING)])
STORY_OF_TEXT = pa.schema([("text_id", STRING), ("story", STRING)])


def clean(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Articles sorted by `site` and `share`, without their template."""

    def cleaned() -> Iterator[Row]:
        for _, share in groupby(rows_of(batches), itemgetter("site", "share")):
            rows = list(share)
            texts = without_template([(row["title"], row["text"]) for row in rows])
            for row, text in zip(rows, texts, strict=True):
                yield row | {"text": text, "text_id": text_id(row["title"], text)}

    return batches_of(cleaned(), CLEANED)


def text_id(title: str | None, text: str) -> str:
    """Equal ids are one story. A few words, such as a date or a credit, are too little for that."""
    body = text.encode()
    return short_hash(body if len(body) > MAX_HEADING_BYTES else body + f"\0{title}".encode())


def sign(batches: Batches) -> Iterator[tuple[Table, pa.RecordBatch]]:
    """Articles sorted by `text_id`, each text signed once."""
    ids, texts = tee(next(same) for _, same in groupby(rows_of(batches), itemgetter("text_id")))
    signed = zip(ids, signatures(row["text"] for row in texts), strict=True)
    rows = ({"text_id": row["text_id"], "bands": bands} for row, bands in signed)
    return ((SIGNATURES, batch) for batch in batches_of(rows, SIGNATURES.arrow))


def compare(batches: Batches) -> Iterator[tuple[Table, pa.RecordBatch]]:
    tokens = lru_cache(maxsize=256)(tokenize)
    rows = (
        row | judge(tokens(row["left_text"]), tokens(row["right_text"]))._asdict()
        for row in rows_of(batches)
    )
    return ((VERDICTS, batch) for batch in batches_of(rows, VERDICTS.arrow))


def connect(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Edges with the same components, in which each `right` has its least known node as `left`."""
    edges = pa.Table.from_batches((batch.cast(PAIRS) for batch in batches), PAIRS)
    left, right = (np.array(edges[name].to_pylist(), "S") for name in PAIRS.names)
    nodes, roots = least_connected(left, right)
    moved = nodes != roots
    yield pa.record_batch([pa.array(roots[moved]), pa.array(nodes[moved])], PAIRS.names).cast(PAIRS)


def tell_apart(batches: Batches) -> Iterator[pa.RecordBatch]:
    """Texts sorted by `component`, with their `bands`, `posts` and `matches` with lesser texts."""

    def stories() -> Iterator[Row]:
        for _, component in groupby(rows_of(batches), itemgetter("component")):
            bands, posts, matches = {}, {}, []
            for row in component:
                bands[row["text_id"]] = row["bands"]
                posts[row["text_id"]] = [Post(**post) for post in row["posts"]]
                matches += [Match(**match) for match in row["matches"]]
            for text, story in divide(matches, bands, posts).items():
                yield {"text_id": text, "story": story}

    return batches_of(stories(), STORY_OF_TEXT)
