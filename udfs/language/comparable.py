"""Comparing titles and names by their letters alone."""

import re

_NOT_WORD = re.compile(r"[\W_]+")
_ASCII_NOT_WORD = bytes(code for code in range(128) if not chr(code).isalnum())


def comparable(text: str) -> str:
    """What is left once case, spacing and punctuation are set aside."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_WORD).lower().decode()
    return _NOT_WORD.sub("", text).casefold()
