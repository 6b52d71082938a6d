"""The query language. Any text is a query: a sign that fits no rule is only punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

FIELDS = ("title", "site", "author")
_TOKEN = re.compile(
    rf"""(?P<minus>(?<![^\s(])-(?=[^\W_]|["“(]))
    | (?P<field>(?i:{"|".join(FIELDS)})):(?=[^\s)])
    | ["“](?P<quoted>[^"“”]*)["”]
    | (?P<bracket>[()])
    | (?P<word>[^\s()"“”]+)""",
    re.VERBOSE,
)
# More would be no query of a person's, and the tree is walked by recursion.
_MAX_DEPTH = 20


@dataclass(frozen=True)
class Words:
    text: str
    field: str | None = None
    is_phrase: bool = False


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class Group:
    parts: tuple["Node", ...]
    needs_all: bool = True


Node: TypeAlias = Words | Not | Group
Token: TypeAlias = tuple[str, str]


def plain_words(text: str) -> Group:
    return Group(tuple(map(Words, text.split())))


def parse(text: str) -> Group:
    """`OR` joins its two neighbours: `a b OR c` needs a, and one of b and c."""
    return _group(_tokens(text)[::-1], None, 0)


def looks_like_a_query(text: str) -> bool:
    """Whether `parse` finds an operator, a field or a phrase in it."""
    return not _is_plain(parse(text))


def wanted(node: Node) -> Iterator[Words]:
    """The words that a match may have, and not those that it must lack."""
    if isinstance(node, Words):
        yield node
    elif isinstance(node, Group):
        for part in node.parts:
            yield from wanted(part)


def _is_plain(node: Node) -> bool:
    if isinstance(node, Group):
        return node.needs_all and all(map(_is_plain, node.parts))
    return isinstance(node, Words) and not (node.field or node.is_phrase)


def _tokens(text: str) -> list[Token]:
    """Without the brackets that have no partner, and the words that have no letter."""
    tokens: list[Token | None] = []
    unclosed = []
    for found in _TOKEN.finditer(unicodedata.normalize("NFKC", text)):
        kind = found.lastgroup or ""
        if kind in ("word", "quoted") and not re.search(r"[^\W_]", found[kind]):
            continue
        if found[0] == "(":
            unclosed.append(len(tokens))
        elif found[0] == ")":
            if not unclosed:
                continue
            unclosed.pop()
        tokens.append((kind, found[kind]))
    for at in unclosed:
        tokens[at] = None
    return [token for token in tokens if token]


def _group(rest: list[Token], field: str | None, depth: int) -> Group:
    """Takes tokens from the end of `rest`, up to and with a closing bracket."""
    choices: list[list[Node]] = []
    while _has_more(rest):
        joint = rest[-1][1] if rest[-1][0] == "word" and choices and _has_more(rest[:-1]) else ""
        if joint in ("OR", "AND"):
            rest.pop()
        if joint != "OR":
            choices.append([])
        choices[-1].append(_operand(rest, field, depth))
    del rest[-1:]
    return Group(tuple(Group(tuple(one), False) if one[1:] else one[0] for one in choices))


def _operand(rest: list[Token], field: str | None, depth: int) -> Node:
    kind, text = rest.pop()
    if depth < _MAX_DEPTH:
        if kind == "bracket":
            return _group(rest, field, depth + 1)
        if kind == "field" and _has_more(rest):
            return _operand(rest, text.lower(), depth + 1)
        if (kind == "minus" or (kind, text) == ("word", "NOT")) and _has_more(rest):
            return Not(_operand(rest, field, depth + 1))
    return Words(text, field, kind == "quoted")


def _has_more(rest: list[Token]) -> bool:
    return bool(rest) and rest[-1] != ("bracket", ")")
