"""The published state that the server answers from, and its move to the next."""

import logging
import threading
import time
from dataclasses import dataclass

from tantivy import Searcher

from dateline.search.cache import view_name
from dateline.search.index import StoryIndex, is_behind, open_index
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot

# Looking costs a listing of the manifests, which on an object store is a request.
LOOK_EVERY_SECONDS = 0.5
# Ample for a day's new shard. A large one is unpacked while the last index goes on answering.
_PATIENCE_SECONDS = 0.5

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class State:
    snapshot: Snapshot
    index: StoryIndex
    is_behind: bool  # the index lacks changes that the tables have

    @classmethod
    def of(cls, snapshot: Snapshot, searcher: Searcher, indexed: Snapshot) -> "State":
        """`searcher` was opened on `indexed`, which may be an earlier state."""
        behind = is_behind(snapshot) or view_name(snapshot) != view_name(indexed)
        return cls(snapshot, StoryIndex(searcher, snapshot), behind)


class Warehouse:
    """Safe to share among threads."""

    def __init__(self, location: str) -> None:
        self._unpacked, index = open_index(Snapshot.open(location))
        self._state = State.of(self._unpacked, index.searcher, self._unpacked)
        self._looked_at = time.monotonic()
        self._looking = threading.Lock()
        self._unpacking: threading.Thread | None = None

    def state(self) -> State:
        if time.monotonic() - self._looked_at >= LOOK_EVERY_SECONDS:
            self._looked_at = time.monotonic()
            self.look()
        return self._state

    def snapshot(self) -> Snapshot:
        return self.state().snapshot

    def look(self) -> None:
        """Move to the latest state. Its tables and exclusions hold at once, its index soon."""
        with self._looking:
            try:
                latest = self._state.snapshot.latest()
            except (DatelineError, OSError) as error:
                _log.warning("Still serving the last state that could be read. %s", error)
                return
            if latest is not self._state.snapshot:
                self._state = State.of(latest, self._state.index.searcher, self._unpacked)
            if latest is self._unpacked or self._unpacking:
                return
            self._unpacking = thread = threading.Thread(target=self._unpack, daemon=True)
            thread.start()
        thread.join(_PATIENCE_SECONDS)

    def _unpack(self) -> None:
        snapshot, index = self._state.snapshot, self._state.index
        try:
            index = open_index(snapshot)[1]
        except (DatelineError, OSError) as error:
            _log.warning("Still searching the last index that could be read. %s", error)
        finally:
            with self._looking:
                self._state = State.of(self._state.snapshot, index.searcher, snapshot)
                self._unpacked, self._unpacking = snapshot, None
