"""Writing the index's shards, and choosing those to write anew."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from jobs.engine.shards import Tally
from jobs.engine.writing import END_OF_FILE
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.writer import Rows
from schemas.search import INDEX_FILES, INDEXED, PIECE_BYTES
from schemas.table import Table
from udfs.batches import naming, rows_of
from udfs.index.document import document_of, new_index
from udfs.index.summary import SUMMARIES, Place, summary_bytes
from udfs.index.terms import analyser_version

# Some minutes of one core.
SHARD_STORIES = 250_000
# The least that is worth a task and a shard of its own, when cores are idle.
MIN_TASK_STORIES = 2_000
# Shards fall into tiers of size by this factor, and this many in one tier are folded together.
# So a story is indexed again a few times at most, and each tier keeps fewer shards than this.
FOLD = 8
_TIERS = (SHARD_STORIES // 2 // FOLD**2, SHARD_STORIES // 2 // FOLD, SHARD_STORIES // 2)
# Beyond this fraction of deleted stories, a shard wastes too much of its readers' time and disk.
_MAX_DELETED_FRACTION = 0.3
_WRITER_BYTES = 256_000_000


def shards_to_redo(shards: Mapping[str, Tally], new_stories: int, *, purge: bool) -> set[str]:
    """The shards whose live stories join the new ones. `purge` leaves no deleted text behind."""
    allowed = 0 if purge else _MAX_DELETED_FRACTION
    redone = {name for name, tally in shards.items() if tally.has_more_deleted_than(allowed)}
    tiers = defaultdict(set)
    for name in shards.keys() - redone:
        tiers[_tier(shards[name].live)].add(name)
    for tier in range(len(_TIERS)):
        coming = new_stories + sum(shards[name].live for name in redone)
        if len(tiers[tier]) + (coming > 0 and _tier(coming) == tier) >= FOLD:
            redone |= tiers[tier]
    return redone


def shard_count(stories: int, cores: int, *, folding: bool) -> int:
    """New stories spread over the cores. Folded ones must not, or they would stay in their tier."""
    needed = -(-stories // SHARD_STORIES)
    return needed if folding else max(needed, min(cores, stories // MIN_TASK_STORIES))


def shard_writer() -> Callable[[Iterator[pa.RecordBatch]], Iterator[tuple[Table, Rows | None]]]:
    """Made on the driver, and run on the executors."""
    of_driver = analyser_version()

    def write(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[Table, Rows | None]]:
        if analyser_version() != of_driver:
            raise DatelineError(
                f"An executor would index with {analyser_version()}, and the driver with "
                f"{of_driver}. Install the same versions on both."
            )
        return shard_rows(rows_of(batches))

    return write


def shard_rows(stories: Iterable[dict[str, Any]]) -> Iterator[tuple[Table, Rows | None]]:
    """Index stories in a temporary folder, and give its files as rows."""
    stories = iter(stories)
    first = list(islice(stories, 1))
    if not first:
        return
    shard, listed, days, copy_days = uuid.uuid4().hex, [], set(), set[date | None]()
    with TemporaryDirectory(prefix="dateline-shard-") as folder:
        with (
            new_index(folder).writer(_WRITER_BYTES, num_threads=1) as writer,
            (Path(folder) / SUMMARIES).open("wb") as summaries,
        ):
            for story in chain(first, stories):
                with naming(story["origin_url"]):
                    place = Place(shard, summaries.tell(), summaries.write(summary_bytes(story)))
                    writer.add_document(document_of(story, place.encode()))
                entry = {name: story[name] for name in ("story_id", "fingerprint")}
                listed.append(entry | {"shard": shard, "is_deleted": False})
                days.add(story["published_date"])
                copy_days.update(member["published_date"] for member in story["members"])
        header = {"shard": shard, "is_header": True, "analyser": analyser_version()}
        yield INDEX_FILES, [header | _ends("day", days) | _ends("copy_day", days | copy_days)]
        yield INDEX_FILES, END_OF_FILE
        yield INDEXED, listed
        for path in sorted(Path(folder).glob("[!.]*")):
            with path.open("rb") as file:
                for offset in range(0, path.stat().st_size, PIECE_BYTES):
                    piece = {
                        "shard": shard,
                        "is_header": False,
                        "name": path.name,
                        "offset": offset,
                    }
                    yield INDEX_FILES, [piece | {"bytes": file.read(PIECE_BYTES)}]


def _ends(name: str, days: set[date | None]) -> dict[str, Any]:
    dated = list(filter(None, days))
    return {f"first_{name}": min(dated, default=None), f"last_{name}": max(dated, default=None)}


def _tier(stories: int) -> int:
    return sum(stories >= bound for bound in _TIERS)
