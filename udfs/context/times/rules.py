"""A grammar is a list of patterns, each with the function that gives its value."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

import regex

from udfs.context.times.values import Time

Context = TypeVar("Context")
Matcher = Callable[[str, int], re.Match[str] | None]
Reader = Callable[[re.Match[str], Context], Time | None]


def _start_pattern(pattern: re.Pattern[str]) -> regex.Pattern[str]:
    """For partial matches, which `re` lacks. It ignores what precedes, and is never empty."""
    loose = re.sub(r"\(\?<=[^()]*\)", "", pattern.pattern)
    return regex.compile(rf"{loose}(?!\A)", regex.ASCII)


class Grammar(Generic[Context]):
    def __init__(self, space: str, ending: str = "") -> None:
        """`space` replaces each space in a pattern, and `ending` must match after every one."""
        self._space, self._ending = space, ending
        self._rules_for = lru_cache(10_000)(self._find_rules_for)
        self._rules: list[tuple[str, Reader[Context]]] = []

    def rule(self, *patterns: str) -> Callable[[Reader[Context]], Reader[Context]]:
        """Register a reader. It returns None to refuse a match."""

        def register(reader: Reader[Context]) -> Reader[Context]:
            self._rules += [(pattern, reader) for pattern in patterns]
            return reader

        return register

    def compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(f"(?:{pattern.replace(' ', self._space)}){self._ending}", re.ASCII)

    @cached_property
    def _compiled(self) -> list[tuple[regex.Pattern[str], Matcher, Reader[Context]]]:
        patterns = [(self.compile(pattern), reader) for pattern, reader in self._rules]
        return [(_start_pattern(pattern), pattern.match, reader) for pattern, reader in patterns]

    def _find_rules_for(self, first: str) -> list[tuple[Matcher, Reader[Context]]]:
        """The rules whose expressions can start with this character."""
        return [rule[1:] for rule in self._compiled if rule[0].match(first, partial=True)]

    def matches(self, text: str, start: int, context: Context) -> Iterator[tuple[int, Time]]:
        """The end and value of each expression that starts at `start`, longest first."""
        rules = self._rules_for(text[start : start + 1])
        matches = [(match, reader) for try_at, reader in rules if (match := try_at(text, start))]
        for match, reader in sorted(matches, key=lambda pair: -pair[0].end()):
            try:
                time = reader(match, context)
            except (ValueError, OverflowError):  # Not on the calendar, such as 30 February.
                continue
            if time:
                yield match.end(), time
