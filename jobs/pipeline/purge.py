"""Deleting excluded pages from the archive, and from whatever else keeps their words."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from jobs.engine.columns import article_id
from jobs.engine.frames import map_items
from jobs.engine.work import Work
from jobs.pipeline.dataframe_dumps import delete_dumps
from jobs.pipeline.pending import mark_for_rebuild
from jobs.pipeline.runner import Pipeline
from jobs.stages.context import count_terms
from jobs.warehouse.datafile import DataFile, read_file
from jobs.warehouse.store import Store
from schemas.archive import CAPTURES, PAYLOADS, RECORDS
from schemas.articles import ARTICLES
from schemas.context import CONTEXT, TERM_COUNTS
from schemas.exclusions import coverage
from schemas.ledger import CHANGES, REJECTS
from schemas.table import STRING, list_of, spark_schema
from schemas.url_keys import url_key
from udfs.batches import Batches
from udfs.context.analysis import Text, analyse
from udfs.context.rows import stories_in_batches
from udfs.context.senses.english import load_scorer
from udfs.covered_records import covers_record

_RECORD = pa.schema([("record_id", STRING)])
_TERMS = pa.schema([("language", STRING), ("terms", list_of(STRING))])
# Keywords need only each term's share of the stories, which this many give well enough.
_STORIES_COUNTED = 100_000


class CoveredRows(NamedTuple):
    exclusions: Sequence[str]
    captures: DataFrame
    bodies: DataFrame
    sharing: DataFrame  # the captures elsewhere that have the other bodies
    records: DataFrame


def covers_url(column: str, exclusions: Sequence[str]) -> Column:
    test = F.udf(lambda url: url is not None and coverage(exclusions)(url_key(url)), "boolean")
    return test(column)


def covered_rows(work: Work, exclusions: Sequence[str]) -> CoveredRows:
    # In Python, which also knows the keys that wrap a page's address.
    is_covered = F.udf(lambda key: coverage(exclusions)(key), "boolean")
    every = work.read(CAPTURES, ["capture_id", "url", "url_key", "digest"])
    captures = work.checkpoint(every.where(is_covered("url_key")))
    digests = captures.select("digest").where("digest is not null").distinct()
    sharing = work.checkpoint(
        every.join(digests, "digest", "left_semi").join(captures, "capture_id", "left_anti")
    )
    find = partial(_covered_records, work.store, exclusions)
    records = work.checkpoint(map_items(work.spark, work.snapshot.files(RECORDS), find, _RECORD))
    bodies = digests.join(sharing, "digest", "left_anti")
    return CoveredRows(exclusions, captures, bodies, sharing, records)


def _covered_records(store: Store, exclusions: Sequence[str], file: DataFile) -> Iterator[pa.Table]:
    for rows in read_file(store, RECORDS, file, [*_RECORD.names, "url_key", "record_type", "raw"]):
        keys, kinds = (rows[name].to_pylist() for name in ("url_key", "record_type"))
        is_covered = [
            covers_record(exclusions, key, raw.as_py() if kind == "rejected" else None)
            for key, kind, raw in zip(keys, kinds, rows["raw"], strict=True)
        ]
        yield rows.select(_RECORD.names).filter(pa.array(is_covered, pa.bool_())).cast(_RECORD)


def purge(pipeline: Pipeline, rows: CoveredRows) -> None:
    """Delete from the archive. The stages clean their own tables, as for any exclusion."""
    work = pipeline.archive_work()
    captures, records = rows.captures, rows.records
    work.remove(CAPTURES, captures.select("capture_id"))
    work.remove(PAYLOADS, rows.bodies)
    work.remove(RECORDS, records.select("record_id"))
    work.remove(CHANGES, captures.select(article_id(F.col("url_key")).alias("article_id")))

    rejects = work.read(REJECTS, ["record_id", "url"]).where(covers_url("url", rows.exclusions))
    rejected = work.checkpoint(rejects.select("record_id").union(records.select("record_id")))
    for stage in {file.stage for file in work.snapshot.files(REJECTS) if file.stage}:
        pipeline.archive_work(stage).remove(REJECTS, rejected)

    if work.snapshot.count(TERM_COUNTS):
        recount_terms(work)
    delete_dumps(work.store)
    work.publisher.draft.purging = True
    # The search index only masks a story that has gone; its words must go too.
    mark_for_rebuild(work.publisher.draft, "index")


def recount_terms(work: Work) -> None:
    """Count from the remaining stories, since the counts don't say which story gave a term."""
    counted = work.read(CONTEXT, ["article_id"])
    one_in = 1 + work.snapshot.count(CONTEXT) // _STORIES_COUNTED
    staying = work.read(ARTICLES, ["article_id", "url_key", "title", "text", "language"]).where(
        ~work.is_excluded(F.col("url_key")) & (F.xxhash64("article_id") % one_in == 0)
    )
    stories = staying.join(counted, "article_id", "left_semi")
    spread = stories.repartition(work.spark.sparkContext.defaultParallelism, "article_id")
    work.publisher.drop(TERM_COUNTS, work.own_files(TERM_COUNTS))
    count_terms(work, work.save(spread.mapInArrow(_story_terms, spark_schema(_TERMS))))


def _story_terms(batches: Batches) -> Iterator[pa.RecordBatch]:
    score = load_scorer("default")
    for stories in stories_in_batches(batches):
        texts = [
            Text(each["text"] or "", each["language"], None, each["title"]) for each in stories
        ]
        terms = [
            {"language": found.language, "terms": found.distinct_terms()}
            for found in analyse(texts, score)
        ]
        yield pa.RecordBatch.from_pylist(terms, _TERMS)
