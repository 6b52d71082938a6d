"""Failures that are reported as a message and an exit status, with no traceback."""


class DatelineError(Exception):
    """Says what was found and what to do."""

    exit_status = 1


class WrongUse(DatelineError):
    exit_status = 2


class WarehouseBusy(DatelineError):
    exit_status = 75  # EX_TEMPFAIL: worth a retry


class Damaged(DatelineError):
    def __init__(self, found: str) -> None:
        super().__init__(f"{found} `dateline repair` mends a warehouse from its archive's files.")
