"""Gathering only the buckets of some texts, from a scan of the stored signatures."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from jobs.engine.frames import numbered
from jobs.engine.scope import Scope
from jobs.engine.work import Work
from jobs.stages.group.copies import TEXTS_PER_SLICE, candidates_among, candidates_of, parts_for
from jobs.warehouse.datafile import DataFile, read_file
from schemas.grouping import SIGNATURES, VERDICTS
from schemas.table import spark_schema
from udfs.batches import Batches
from udfs.group.buckets import PARCELS, Focus, sieve_of, sifted_members
from udfs.group.sieve import Sieve

# For a text in focus, about so many others' worth of members are gathered.
_COMPANY = 4


def unsettled_by(work: Work, changed: Scope, earlier: Sequence[DataFile]) -> Scope:
    """The texts that came or went, and those whose pairs may be others for it.

    `earlier` are the files that `signatures` had, with the texts that have gone.
    """
    if changed.is_everything or changed.is_empty:
        return changed
    files = [*earlier, *(f for f in work.snapshot.files(SIGNATURES) if f not in earlier)]
    near = _candidates(work, changed, files, Focus.EITHER).select("right")
    return work.scope(changed, near, work.read_in(VERDICTS, changed, "left", ["right"]))


def candidates_for(work: Work, texts: Scope) -> DataFrame:
    """Rows of CANDIDATES, which are complete for each `right` among `texts`."""
    if texts.is_everything:
        return candidates_of(work, work.read(SIGNATURES), work.snapshot.count(SIGNATURES))
    return _candidates(work, texts, work.snapshot.files(SIGNATURES), Focus.RIGHT)


def _candidates(work: Work, texts: Scope, files: Sequence[DataFile], focus: Focus) -> DataFrame:
    count, store = texts.count or 0, work.store
    wanted = work.read_in(SIGNATURES, texts, "text_id", files=files).repartition(1)
    [(bits,)] = wanted.mapInArrow(partial(_packed_sieve, count), "bits binary").collect()
    sieve = work.spark.sparkContext.broadcast(Sieve(np.frombuffer(bits, np.uint8)))
    numbers, files_of = numbered(work.spark, files, work.tasks(len(files), 64))
    parts = parts_for(count * _COMPANY)
    slices = work.snapshot.count(SIGNATURES) // TEXTS_PER_SLICE + 1

    def sifted(task: Batches) -> Iterator[pa.RecordBatch]:
        tables = (data for file in files_of(task) for data in read_file(store, SIGNATURES, file))
        batches = (batch for data in tables for batch in data.to_batches(500))
        return sifted_members(parts, slices, sieve.value, batches)

    members = numbers.mapInArrow(sifted, spark_schema(PARCELS))
    return candidates_among(work, members, count * _COMPANY, focus)


def _packed_sieve(count: int, signatures: Batches) -> Iterator[pa.RecordBatch]:
    yield pa.record_batch({"bits": [sieve_of(count, signatures).bits.tobytes()]})
