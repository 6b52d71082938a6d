"""Converting traditional Chinese characters to simplified ones."""

from functools import cache

from opencc import OpenCC


@cache
def simplifier() -> OpenCC:
    """One for the process, since each holds its own dictionaries."""
    return OpenCC("t2s")
