"""The published state that the server answers from, and its move to the next."""

import logging
import threading
import time

from dateline.search.index import StoryIndex
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.snapshot import Snapshot

# Looking costs a listing of the manifests, which on an object store is a request.
LOOK_EVERY_SECONDS = 0.5

_log = logging.getLogger(__name__)


class State:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.index = StoryIndex(snapshot)


class Warehouse:
    """Safe to share among threads."""

    def __init__(self, location: str) -> None:
        self._state = State(Snapshot.open(location))
        self._looked_at = time.monotonic()
        self._looking = threading.Lock()

    def state(self) -> State:
        if time.monotonic() - self._looked_at >= LOOK_EVERY_SECONDS:
            self._looked_at = time.monotonic()
            self.look()
        return self._state

    def snapshot(self) -> Snapshot:
        return self.state().snapshot

    def look(self) -> None:
        """Move to the latest state."""
        with self._looking:
            try:
                latest = self._state.snapshot.latest()
            except (DatelineError, OSError) as error:
                _log.warning("Still serving the last state that could be read. %s", error)
                return
            if latest is not self._state.snapshot:
                self._state = State(latest)
