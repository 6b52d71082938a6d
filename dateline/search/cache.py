"""A local copy of the index, since tantivy reads folders and a warehouse holds tables.

Each shard is unpacked once. A *view* is one index over all the shards of a published state: hard
links to their files, with the deleted stories struck out.
"""

import fcntl
import json
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tantivy import Index, Query, Searcher

from jobs.warehouse.datafile import read_file
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot
from schemas.search import INDEX_DELETIONS, INDEX_FILES
from udfs.index.document import index_at, schema
from udfs.urls import short_hash

_META = "meta.json"
# The copy of a warehouse that nobody has searched for this long is removed.
_KEPT_SECONDS = 30 * 86400
_SMALLEST_WRITER_BYTES = 15_000_000  # tantivy's limit


def view_name(snapshot: Snapshot) -> str:
    """The same for all states that have the same index."""
    files = [*snapshot.files(INDEX_FILES), *snapshot.files(INDEX_DELETIONS)]
    return "view-" + short_hash(" ".join(sorted(file.path for file in files)).encode())


def open_searcher(snapshot: Snapshot) -> Searcher:
    """It maps its files, and so outlives their removal by the reader of a later state."""
    if not snapshot.files(INDEX_FILES):
        return Index(schema()).searcher()
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dateline" / "index"
    home = root / short_hash(snapshot.store.root.encode())
    view = home / view_name(snapshot)
    try:
        with _locked(home):
            if not view.exists():
                shards = _assemble(snapshot, view)
                _clear(home, keep={view.name, *shards})
            return index_at(str(view)).searcher()
    except FileNotFoundError:
        raise  # a run has replaced this state, and the caller takes the next
    except OSError as error:
        raise DatelineError(
            f"Cannot unpack the search index in {home}: {error}. "
            "Set XDG_CACHE_HOME to a folder with room for it."
        ) from error
    except ValueError as error:
        raise DatelineError(
            f"Cannot read the search index ({error}). Delete {home}, and if that does not help, "
            "make the index again with: dateline run --rebuild index"
        ) from error


@contextmanager
def _locked(home: Path) -> Iterator[None]:
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with (home / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.utime(home)
        yield


@contextmanager
def _building(folder: Path) -> Iterator[Path]:
    """A folder that gets its name only when it is whole."""
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    yield draft
    draft.rename(folder)


def _assemble(snapshot: Snapshot, view: Path) -> set[str]:
    deleted = defaultdict(list)
    for row in snapshot.dataset(INDEX_DELETIONS).to_table().to_pylist():
        deleted[row["shard"]].append(row["story_id"])
    shards = set(snapshot.dataset(INDEX_FILES).to_table(["shard"])["shard"].to_pylist())
    segments = []
    with _building(view) as draft:
        for shard in sorted(shards):
            folder = view.parent / shard
            if not folder.exists():
                _unpack(snapshot, shard, folder)
            meta = _link_into(draft, folder, deleted[shard])
            segments += meta["segments"]
        (draft / _META).write_text(json.dumps(meta | {"segments": segments}))
    return shards


def _unpack(snapshot: Snapshot, shard: str, folder: Path) -> None:
    files = [f for f in snapshot.files(INDEX_FILES) if f.may_hold("shard", shard)]
    groups = (group for file in files for group in read_file(snapshot.store, INDEX_FILES, file))
    with _building(folder) as draft:
        for piece in (row for group in groups for row in group.to_pylist()):
            if piece["shard"] == shard:
                path = draft / Path(piece["name"]).name
                path.touch()
                with path.open("r+b") as file:
                    file.seek(piece["offset"])
                    file.write(piece["bytes"])


def _link_into(view: Path, shard: Path, deleted: list[str]) -> dict:
    """Returns the shard's list of segments. Deleting adds files and changes none."""
    scratch = view / "scratch"
    shutil.copytree(shard, scratch, copy_function=os.link)
    if deleted:
        with index_at(str(scratch)).writer(_SMALLEST_WRITER_BYTES, num_threads=1) as writer:
            writer.delete_documents_by_query(Query.term_set_query(schema(), "story_id", deleted))
    meta: dict = json.loads((scratch / _META).read_text())
    for path in scratch.glob("[!.]*"):
        if path.name != _META:
            path.rename(view / path.name)
    shutil.rmtree(scratch)
    return meta


def _clear(home: Path, keep: set[str]) -> None:
    stale = [path for path in home.iterdir() if path.is_dir() and path.name not in keep]
    unused = time.time() - _KEPT_SECONDS
    stale += [path for path in home.parent.iterdir() if path.stat().st_mtime < unused]
    for path in stale:
        shutil.rmtree(path, ignore_errors=True)
