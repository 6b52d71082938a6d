"""Tagging a DataFrame's texts, as the context stage would."""

from dataclasses import fields
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame

from dateline.spark.columns import ERROR, Input
from schemas.context import CONTEXT
from udfs.batches import Row
from udfs.context.read import Context, read_context
from udfs.context.rows import context_row, published_of
from udfs.context.senses.english import load_scorer

_PUBLISHED = ("published_date", "published_at", "published_offset")


def tag_context(
    df: DataFrame,
    text: str = "text",
    published_at: str | None = None,
    *,
    method: str = "default",
    model: str | None = None,
    prefix: str = "",
) -> DataFrame:
    """Add the fields of `Context`, and `error` for a row that cannot be read.

    `text` and `published_at` name columns. The dates that `read_pages` adds are used without being
    named. A column `language` is taken at its word, and stays as it is.
    """
    has_language = f"{prefix}language".lower() in map(str.lower, df.columns)
    names = [f.name for f in fields(Context) if f.name != "language" or not has_language]
    given = Input(df, names, prefix)
    roles = given.found("language") | {"text": given.need("text", text, "string")}
    dates = given.found(*_PUBLISHED)
    if published_at in (None, "published_at") and len(dates) == len(_PUBLISHED):
        roles |= dates
    elif published_at:
        kinds = ("timestamp", "timestamp_ntz", "date", "string")
        roles["published"] = given.need("published_at", published_at, *kinds)
    if method != "default" or model:
        load_scorer(method, model)  # so that a wrong name fails here, and not in every row
    added = pa.schema(map(CONTEXT.arrow.field, names))
    return given.extended(roles, added, partial(_tag, method, model))


def _tag(method: str, model: str | None, batch: pa.RecordBatch) -> list[Row]:
    load_scorer(method, model)  # a worker without the encoder must stop the job
    return [_tagged(batch.slice(place, 1), method, model) for place in range(len(batch))]


def _tagged(one: pa.RecordBatch, method: str, model: str | None) -> Row:
    try:
        [row] = one.to_pylist()
        if row["text"] is None:
            return {ERROR: "no_text: The row has no text."}
        context = read_context(
            row["text"],
            language=row.get("language"),
            published_at=published_of(row) if "published_date" in row else row.get("published"),
            method=method,
            model=model,
        )
    except Exception as error:  # one row must never stop a job
        return {ERROR: f"context_failed: {type(error).__name__}: {error}"}
    return context_row(context)
