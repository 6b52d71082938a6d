"""MinHash signatures (Broder, "On the resemblance and containment of documents", 1997).

Each shingle is hashed once, and a slot keeps the smallest hash that falls in it, as in Li, Owen and
Zhang, "One Permutation Hashing" (2012).
"""

from udfs.compiled.overlap import least_values
from udfs.group.bands import SLOTS
from udfs.group.templates import MAX_HEADING_BYTES
from udfs.overlap.tokens import tokenize


def signature(text: str) -> list[int]:
    """SLOTS values from runs of four words, and SLOTS from pairs of key words.

    Runs of four stay rare in a large crawl, and pairs of key words survive rewording. A short text
    fills fewer slots, and one as short as a heading gets no values.
    """
    is_heading = len(text[: MAX_HEADING_BYTES + 1].encode()) <= MAX_HEADING_BYTES
    return [] if is_heading else least_values(tokenize(text), SLOTS)
