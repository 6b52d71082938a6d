"""A grammar is a list of patterns, each with the function that gives its value."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

import regex

from udfs.context.times.values import Time

Context = TypeVar("Context")
Matcher = Callable[[str, int], re.Match[str] | None]
Parser = Callable[[re.Match[str], Context], Time | None]
Rule = tuple[regex.Pattern[str], Matcher, Parser[Context]]


def _start_pattern(pattern: re.Pattern[str]) -> regex.Pattern[str]:
    """For partial matches, which `re` lacks. It ignores what precedes, and is never empty."""
    loose = re.sub(r"\(\?<=[^()]*\)", "", pattern.pattern)
    return regex.compile(rf"{loose}(?!\A)", regex.ASCII)


class Grammar(Generic[Context]):
    def __init__(self, space: str, ending: str = "") -> None:
        """`space` replaces each space in a pattern, and `ending` must match after every one."""
        self._space, self._ending = space, ending
        self._rules_for = lru_cache(10_000)(self._find_rules_for)
        self._rules: list[tuple[str, Parser[Context]]] = []

    def rule(self, *patterns: str) -> Callable[[Parser[Context]], Parser[Context]]:
        """Register a parser. It returns None to refuse a match."""

        def register(parser: Parser[Context]) -> Parser[Context]:
            self._rules += [(pattern, parser) for pattern in patterns]
            return parser

        return register

    def compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(f"(?:{pattern.replace(' ', self._space)}){self._ending}", re.ASCII)

    def _find_rules_for(self, prefix: str) -> list[Rule[Context]]:
        """The rules whose expressions can start with these characters."""
        if not prefix:
            patterns = [(self.compile(pattern), parser) for pattern, parser in self._rules]
            return [(_start_pattern(each), each.match, parser) for each, parser in patterns]
        possible = self._rules_for(prefix[0] if len(prefix) > 1 else "")
        return [rule for rule in possible if rule[0].match(prefix, partial=True)]

    def matches(
        self, text: str, start: int, context: Context, prefix_length: int = 1
    ) -> Iterator[tuple[int, Time]]:
        """The end and value of each expression that starts at `start`, longest first.

        Only rules that fit the first `prefix_length` characters are tried. Finding them is slow
        the first time, so those should be characters that recur.
        """
        rules = self._rules_for(text[start : start + prefix_length])
        matches = [(match, parser) for _, try_at, parser in rules if (match := try_at(text, start))]
        for match, parser in sorted(matches, key=lambda pair: -pair[0].end()):
            try:
                time = parser(match, context)
            except (ValueError, OverflowError):  # Not on the calendar, such as 30 February.
                continue
            if time:
                yield match.end(), time
