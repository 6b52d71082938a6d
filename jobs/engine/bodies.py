"""Getting captures ready for the workers that read their bodies."""

from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame

from jobs.engine.keys import Keys
from jobs.engine.picks import Pick
from jobs.engine.slices import Slice, scratch_table
from jobs.engine.work import Work
from jobs.engine.writing import Output
from jobs.warehouse.bodies import PLACES, places_in
from schemas.archive import CAPTURES, PAYLOADS
from schemas.ledger import REJECTS

_PLACES = scratch_table(PLACES)


def not_rejected(work: Work, unread: Slice, fetched: Keys) -> Slice:
    """Those that the stage has not turned down before. It forgets its rejects that are not here."""
    if not (rejects := work.table(REJECTS)).files:
        return unread
    captures = work.table(CAPTURES).having("url_key", fetched)
    rejects = rejects.having("record_id", captures.keys("capture_id"))
    work.delete(rejects.lacking("record_id", unread.values("capture_id")))
    return unread.lacking("capture_id", rejects.values("record_id"))


def with_payload_places(work: Work, captures: Slice, tasks: int) -> DataFrame:
    """Divided and sorted for `with_bodies`."""
    places = payload_places(work, work.table(PAYLOADS).having("digest", captures.keys("digest")))
    return (
        captures.frame()
        .join(places.frame(), "digest", "inner")
        .repartition(tasks, "file", "row_group")
        .sortWithinPartitions("file", "row_group")
    )


def payload_places(work: Work, payloads: Slice) -> Slice:
    """`digest`, `file` and `row_group` of each body."""
    store = work.store

    def places(picks: Sequence[Pick]) -> Iterator[Output]:
        return ((_PLACES, places_in(store, file).take(numbers)) for file, numbers in picks)

    return work.table(_PLACES, payloads.each(places)[_PLACES])
