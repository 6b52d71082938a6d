"""The capture that an article's text was read from, and the address that replays just that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from dateline.replay.history import captures_by_key, exact_path
from jobs.warehouse.snapshot import Snapshot
from udfs.urls import url_key


@dataclass(frozen=True)
class Citation:
    capture_id: str
    fetched_at: datetime | None
    path: str


class Citations:
    def __init__(self, snapshot: Snapshot, urls: Iterable[str]) -> None:
        self._captures = captures_by_key(snapshot, map(url_key, urls))
        self._by_id = {c.capture_id: c for some in self._captures.values() for c in some}

    def of_capture(self, capture_id: str | None) -> Citation | None:
        """None for one that is excluded, or that the index stage has yet to reach."""
        capture = self._by_id.get(capture_id or "")
        if capture is None:
            return None
        path = exact_path(capture, self._captures[capture.url_key])
        return Citation(capture.capture_id, capture.fetched_at, path)

    def of_article(self, article: Mapping[str, Any]) -> Citation | None:
        return self.of_capture(article["capture_id"])
