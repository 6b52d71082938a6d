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


def tag_words(text: str, *, guess: bool = True) -> list[tuple[str, str]]:
    """Chinese words, each with jieba's tag. With `guess`, also those that it does not know."""
    import rjieba  # Importing it loads a dictionary of 50 MB, which most processes never use.

    return rjieba.tag(text, guess)
