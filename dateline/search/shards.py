"""The shards of one published state, and a searcher over those that a search needs."""

import json
import os
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from tantivy import DocAddress, Index, Query, Searcher

from dateline.search.cache import Cache, Piece
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.search import INDEX_FILES, INDEXED
from udfs.index.document import schema
from udfs.index.periods import Days, Period
from udfs.index.summary import SUMMARIES, Place, read_summary
from udfs.index.terms import analyser_version

_META = "meta.json"
_POSITIONS = ".pos"
_SMALLEST_WRITER_BYTES = 15_000_000  # tantivy's limit
_SEARCHERS_KEPT = 64


class Shards:
    """Safe to share among threads. It reads nothing until it is asked."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._cache = snapshot, Cache(snapshot)
        self._opening = threading.Lock()  # so that twenty visitors cause one fetch
        self.searcher = lru_cache(_SEARCHERS_KEPT)(self._searcher)

    def with_stories_of(self, days: Days | None, *, by_copies: bool = False) -> tuple[str, ...]:
        """The shards that may have a story, or a copy, of those days. With no days, all of them."""
        ends = ("first_copy_day", "last_copy_day") if by_copies else ("first_day", "last_day")
        return tuple(
            shard
            for shard, first, last in map(itemgetter("shard", *ends), self._rows)
            if days is None or (first and days.shared_with(Days(first, last)))
        )

    @cached_property
    def years(self) -> tuple[Period, Period] | None:
        """The first and the last in which any copy is dated."""
        ends = [row[end] for row in self._rows for end in ("first_copy_day", "last_copy_day")]
        years = [Period.parse(f"{day.year:04}") for day in sorted(filter(None, ends))]
        return (years[0], years[-1]) if years else None

    @cached_property
    def other_analyser(self) -> str | None:
        """The version of the analyser that wrote a shard, if it differs from this program's."""
        found = {row["analyser"] or "an earlier layout" for row in self._rows}
        return min(found - {analyser_version()}, default=None)

    def summaries(self, searcher: Searcher, found: Iterable[DocAddress]) -> list[dict[str, Any]]:
        stored = [searcher.doc(address).get_first("summary") or b"" for address in found]
        return list(map(read_summary, self._cache.read(SUMMARIES, list(map(Place.decode, stored)))))

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        rows = headers_of(self._snapshot)
        self._cache.keep_only(row["shard"] for row in rows)
        return rows

    @cached_property
    def _deletions(self) -> pa.Table:
        return self._snapshot.lookup(INDEXED, [True], ["shard", "story_id"])

    def _searcher(self, shards: tuple[str, ...], with_positions: bool) -> Searcher:
        """One index over hard links to the shards' files. Once mapped, the links can go."""
        if not shards:
            return Index(schema()).searcher()
        home = self._cache.home
        try:
            with self._opening:
                self._cache.fetch(p for s in shards for p in self._needed(s, with_positions))
                with TemporaryDirectory(dir=home / shards[0], ignore_cleanup_errors=True) as view:
                    metas = [self._link_into(Path(view), shard) for shard in shards]
                    segments = [segment for meta in metas for segment in meta["segments"]]
                    return _index_of(Path(view), metas[0], segments).searcher()
        except ValueError as error:
            raise DatelineError(
                f"Cannot read the search index ({error}). Delete {home}, and if that does not "
                "help, make the index again with: dateline run --rebuild index"
            ) from error

    def _needed(self, shard: str, with_positions: bool) -> Iterable[Piece]:
        """Only a phrase reads positions, but opening a file reads the list at its end."""
        for name, pieces in self._cache.files_of(shard).items():
            if name != SUMMARIES:
                is_whole = with_positions or not name.endswith(_POSITIONS)
                yield from pieces if is_whole else pieces[-2:]

    def _link_into(self, view: Path, shard: str) -> dict[str, Any]:
        """Returns the shard's list of segments."""
        folder = self._cache.home / shard
        _link(view, (folder / name for name in self._cache.files_of(shard) if name != SUMMARIES))
        if len(deleted := self._deletions.filter(pc.field("shard") == shard)):
            # A shard's deletions only grow, so their number identifies the set.
            marks = folder / f"deleted-{len(deleted)}"
            if not marks.exists():
                _mark_deleted(folder, deleted["story_id"].to_pylist(), marks)
            _link(view, marks.iterdir())
            folder = marks
        return dict(json.loads((folder / _META).read_text()))


def headers_of(snapshot: Snapshot) -> list[dict[str, Any]]:
    columns = [name for name in INDEX_FILES.names if name != "bytes"]
    return list(snapshot.lookup(INDEX_FILES, [True], columns).sort_by("shard").to_pylist())


def _link(folder: Path, files: Iterable[Path]) -> None:
    for file in files:
        if file.name != _META:
            os.link(file, folder / file.name)


def _index_of(folder: Path, meta: dict[str, Any], segments: list[Any]) -> Index:
    (folder / _META).write_text(json.dumps(meta | {"segments": segments}))
    return Index.open(str(folder))


def _mark_deleted(shard: Path, story_ids: list[str], marks: Path) -> None:
    """Put in `marks` the files that mark the stories as deleted, and the segments' new list."""
    for earlier in set(shard.glob("deleted-*")) - {marks}:  # another reader may just have made it
        shutil.rmtree(earlier, ignore_errors=True)
    meta, segments = json.loads((shard / _META).read_text()), []
    draft = Path(mkdtemp(dir=shard))
    # A segment at a time, or the writer might merge them, and read what was never fetched.
    for segment in meta["segments"]:
        with TemporaryDirectory(dir=shard) as name:
            scratch = Path(name)
            _link(scratch, shard.glob(segment["segment_id"].replace("-", "") + ".*"))
            index = _index_of(scratch, meta, [segment])
            with index.writer(_SMALLEST_WRITER_BYTES, num_threads=1) as writer:
                writer.delete_documents_by_query(
                    Query.term_set_query(schema(), "story_id", story_ids)
                )
            segments += json.loads((scratch / _META).read_text())["segments"]
            _link(draft, scratch.glob("*.del"))
    (draft / _META).write_text(json.dumps(meta | {"segments": segments}))
    with suppress(OSError):  # another reader was first
        draft.rename(marks)
    shutil.rmtree(draft, ignore_errors=True)
