"""Converting traditional Chinese characters to simplified ones."""

import re
from functools import cache

from opencc import OpenCC

_SURROGATE = re.compile("[\ud800-\udfff]")


@cache
def simplifier() -> OpenCC:
    """One for the process, since each holds its own dictionaries."""
    return OpenCC("t2s")


def simplify(text: str) -> str:
    """In simplified characters, with every offset kept."""
    text = _SURROGATE.sub("\ufffd", text).replace("\0", " ")
    simplified = simplifier().convert(text)
    return simplified if len(simplified) == len(text) else text
