"""Picking out the few blocks of a page that are worth a look, in one pass over all its text."""

import re
from itertools import compress, count

_ALL_BUT_DIGITS = bytes(set(range(1, 256)) - set(b"0123456789"))


class Sieve:
    """Texts, each after a NUL, which the parser never leaves in a page's text."""

    def __init__(self, texts: list[str]) -> None:
        self._joined = "\0".join(["", *texts])

    def with_digits(self) -> set[int]:
        """The indexes of the texts that have one of 0 to 9."""
        digits = self._joined.encode("ascii", "ignore").translate(None, _ALL_BUT_DIGITS)
        return set(compress(count(-1), digits.split(b"\0")))

    def with_any(self, words: tuple[str, ...]) -> set[int]:
        """The indexes of the texts that have one of the words."""
        found = set()
        for word in filter(self._joined.__contains__, words):
            index = -1
            for before in self._joined.split(word)[:-1]:
                index += before.count("\0")
                found.add(index)
        return found

    def opening_with(self, opening: re.Pattern[str]) -> set[int]:
        """The indexes of the texts that open with a pattern, which starts with the NUL before."""
        joined = self._joined
        found, index, counted = set(), 0, 0
        for match in opening.finditer(joined):
            index += joined.count("\0", counted, match.start())
            counted = match.start()
            found.add(index)
        return found
