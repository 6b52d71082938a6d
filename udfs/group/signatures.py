"""MinHash signatures, whose bands propose pairs of copies."""

from udfs.compiled.overlap import least_values
from udfs.group.bands import SLOTS
from udfs.group.templates import MAX_HEADING_BYTES
from udfs.overlap.tokens import tokenize


def signature(text: str) -> list[int]:
    """Runs of four words stay rare in a large crawl; pairs of key words survive rewording.

    A short text fills fewer slots.
    """
    is_heading = len(text[: MAX_HEADING_BYTES + 1].encode()) <= MAX_HEADING_BYTES
    return [] if is_heading else least_values(tokenize(text), SLOTS)
