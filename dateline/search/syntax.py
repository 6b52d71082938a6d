"""The query language. Any text is a query: a sign that fits no rule is only punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from udfs.index.terms import HAN_RANGES

_FIELD = "(?i:title|site|author)"
# Chinese has no spaces, so its punctuation separates words as a space does. It all becomes 、
# before NFKC, which would make some of it ASCII.
_CHINESE_BREAK = re.compile(rf"({_FIELD}：)|[，。；：！？《》〈〉【】「」『』]|——|……")
_JOINED_OPERATOR = re.compile(
    rf"(?<=[{HAN_RANGES}])(OR|AND|NOT)(?=[{HAN_RANGES}\s\"“(])|(?<![^\s\"”)])(OR|AND|NOT)(?=[{HAN_RANGES}])"
)
_IN_A_WORD = r"""[^\s()"“”、]"""
_TOKEN = re.compile(
    rf"""(?P<minus>(?<![^\s(、])-(?=[^\W_]|["“(]))
    | (?P<field>{_FIELD}):(?=\s*[^\s)])
    | (?P<quoted>["“][^"“”]*["”](?:~[0-9]+)?)
    | (?P<bracket>[()])
    | (?P<word>
        (?i:https?)://(?:{_IN_A_WORD}|\({_IN_A_WORD}*\))+
        | (?:{_IN_A_WORD}|(?<=[A-Za-z0-9])(?<!OR)(?<!AND)(?<!NOT)\([A-Za-z0-9]+\))+  # 401(k)
    )""",
    re.VERBOSE,
)
# A shorter prefix would match too many words.
_PREFIX = re.compile(rf"([^\W_{HAN_RANGES}]{{3,}})\*")
# Nobody types deeper brackets, and the tree is walked by recursion.
_MAX_DEPTH = 20


@dataclass(frozen=True)
class Words:
    """What is typed with no space in it, or between quotation marks."""

    text: str
    field: str | None = None
    is_quoted: bool = False
    distance: str = ""  # the ~5 that other search engines take after a phrase

    @property
    def prefix(self) -> str | None:
        starred = None if self.is_quoted else _PREFIX.fullmatch(self.text)
        return starred[1] if starred else None


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class Group:
    parts: tuple["Node", ...]
    needs_all: bool = True


Node: TypeAlias = Words | Not | Group
Token: TypeAlias = tuple[str, str]


def parse(text: str) -> Group:
    """`OR` joins its two neighbours: `a b OR c` needs a, and one of b and c."""
    return _group(_tokens(text)[::-1], None, 0)


def every(node: Node) -> Iterator[Words]:
    if isinstance(node, Words):
        yield node
    else:
        for part in node.parts if isinstance(node, Group) else (node.part,):
            yield from every(part)


def wanted(node: Node) -> Iterator[Words]:
    """The words that a match may have, and not those that it must lack."""
    if isinstance(node, Words):
        yield node
    elif isinstance(node, Group):
        for part in node.parts:
            yield from wanted(part)


def needed_sites(node: Node) -> Iterator[list[str]]:
    """Lists of sites. Every match has a copy on one site of each list."""
    if sites := _only_sites(node):
        yield sites
    elif isinstance(node, Group) and node.needs_all:
        for part in node.parts:
            yield from needed_sites(part)


def is_plain(node: Node) -> bool:
    """Whether it has no operator, field or quotation."""
    if isinstance(node, Group):
        return node.needs_all and all(map(is_plain, node.parts))
    return isinstance(node, Words) and not (node.field or node.is_quoted)


def _only_sites(node: Node) -> list[str]:
    """Those of `site:a` or `site:a OR site:b`, and none for anything else."""
    if isinstance(node, Words):
        return [node.text] if node.field == "site" else []
    if isinstance(node, Not) or (node.needs_all and node.parts[1:]):
        return []
    parts = list(map(_only_sites, node.parts))
    return [site for part in parts for site in part] if all(parts) else []


def _tokens(text: str) -> list[Token]:
    """Without the brackets that have no partner, and the words that have no letter."""
    text = _CHINESE_BREAK.sub(lambda found: found[1] or "、", text)
    text = _JOINED_OPERATOR.sub(r" \g<0> ", unicodedata.normalize("NFKC", text), 0)
    tokens: list[Token | None] = []
    unclosed = []
    for found in _TOKEN.finditer(text):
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
    if kind == "quoted":
        _, quoted, distance = re.split('["“”]', text)
        return Words(quoted, field, True, distance)
    return Words(text, field)


def _has_more(rest: list[Token]) -> bool:
    return bool(rest) and rest[-1] != ("bracket", ")")
