"""A user's rules for a site, which overrule what reading would guess."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from ada_url import URL
from selectolax.lexbor import LexborHTMLParser, LexborNode

from udfs.compiled.pages import BOX_TAGS
from udfs.extract.layout import Layout, Selected
from udfs.extract.titles import MAX_TITLE, comparable

Rule = Mapping[str, Any]  # a CSS selector under each of SELECTORS, and a `zone`
Rules = Mapping[str, Rule]  # by host, without "www."

SELECTORS = ("body", "title", "date", "drop")
_VALUE_ATTRIBUTES = ("datetime", "content")
_DATES_TRIED, _LONGEST_DATE_LINE = 5, 300
_WHOLE_PAGE = ("html", "head", "body")


def host_of(url: str) -> str | None:
    with suppress(ValueError):
        return URL(url).hostname.rstrip(".").removeprefix("www.") or None
    return None


def rule_for(rules: Rules, url: str) -> Rule:
    """A host has its site's rule, and what its own says instead."""
    labels = (host_of(url) or "").split(".") if rules else []
    hosts = (".".join(labels[start:]) for start in reversed(range(len(labels))))
    return {key: value for host in hosts for key, value in rules.get(host, {}).items()}


def changed_hosts(before: Rules, after: Rules) -> list[str]:
    return sorted(host for host in {*before, *after} if before.get(host) != after.get(host))


def select(tree: LexborHTMLParser, rule: Rule) -> Selected:
    """Apply a rule to the tree, before it is cut into blocks.

    The title and the date are read first, so that a rule can drop the line that has them.
    """
    found = {key: _distinct(tree.css(rule[key])) for key in SELECTORS if key in rule}
    titles = (_values(node)[0][:MAX_TITLE] for node in found.get("title", ()))
    dates = (_values(node) for node in found.get("date", [])[:_DATES_TRIED])
    selected = Selected(
        matches={key: len(nodes) for key, nodes in found.items()},
        title=next(filter(None, titles), None),
        dates=[value[:_LONGEST_DATE_LINE] for values in dates for value in values],
    )
    for node in _outermost([each for each in found.get("drop", ()) if each.tag not in _WHOLE_PAGE]):
        node.decompose()
    if "body" in rule:
        selected.body = {
            _as_a_box(tree, each).mem_id for each in _outermost(tree.css(rule["body"]))
        }
    return selected


def _distinct(nodes: list[LexborNode]) -> list[LexborNode]:
    """The search lists an element once for each selector that it matches."""
    return list({node.mem_id: node for node in nodes}.values())


def _values(node: LexborNode) -> list[str]:
    """What an element says to machines, and then what it shows."""
    values = [*filter(None, map(node.attributes.get, _VALUE_ATTRIBUTES)), node.text()]
    return [" ".join(value.split()) for value in values]


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    ids = {node.mem_id for node in nodes}
    return [node for node in _distinct(nodes) if ids.isdisjoint(_ids_from(node.parent))]


def _ids_from(node: LexborNode | None) -> Iterator[int]:
    while node is not None:
        yield node.mem_id
        node = node.parent


def _as_a_box(tree: LexborHTMLParser, node: LexborNode) -> LexborNode:
    """An inline element is put in a box, so that it shares no block with the text around it."""
    if node.tag in BOX_TAGS or node.tag in _WHOLE_PAGE:
        return node
    node.insert_before(tree.create_node("div"))
    box = node.prev or node
    box.insert_child(node)  # a copy
    node.decompose()
    return box


def follow_title(layout: Layout) -> None:
    """Make the selected title the headline, where the page shows it."""
    if title := layout.selected.title:
        key = comparable(title)
        shown = (i for i, b in enumerate(layout.blocks) if comparable(b.text[:MAX_TITLE]) == key)
        candidates = list(islice(shown, 5))
        if candidates and layout.headline not in candidates:
            layout.headline = candidates[0]
        layout.title, layout.headline_agreement = title, 1.0


def follow_body(layout: Layout) -> bool:
    """Keep the selected blocks and no others. False, with nothing changed, if there are none."""
    if not (body := layout.selected.body):
        return False
    nodes = {block.box: block.node for block in layout.blocks}
    inside = {box for box, node in nodes.items() if not body.isdisjoint(_ids_from(node))}
    kept = [
        block.box in inside and bool(block.text) and index != layout.headline
        for index, block in enumerate(layout.blocks)
    ]
    if not any(kept):
        body.clear()
        return False
    for block, keep in zip(layout.blocks, kept, strict=True):
        block.kept, block.score, block.decided_by = keep, float(keep), "site_rule"
    return True
