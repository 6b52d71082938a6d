"""A request that the archive cannot answer."""


class Refusal(Exception):
    """Its message says why, and what to do."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class NotArchived(Refusal):
    """A browser is shown what the archive has near `url`."""

    def __init__(self, url: str, message: str) -> None:
        super().__init__(404, message)
        self.url = url
