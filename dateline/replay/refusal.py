"""A request that the archive cannot answer."""

from dateline.replay.history import Capture


class Refusal(Exception):
    """Its message says why, and what to do."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class NotArchived(Refusal):
    """A browser is shown what the archive has near `url`, and the `redirect` that led there."""

    def __init__(self, url: str, message: str, redirect: Capture | None = None) -> None:
        super().__init__(404, message)
        self.url, self.redirect = url, redirect
