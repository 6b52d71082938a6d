"""Words inside a sentence that a reader does not see there: tooltips and other hidden spans."""

import re
from collections.abc import Callable
from functools import cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Each selector is tried on every element, so there are few. The rest is asked of their finds.
_CANDIDATES = "p span, span[role], span[class*=tip], span[class*=pop], span[style*=none]"
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
# "tooltip" alone, or "has-tooltip", is as often the word that the reader points at.
_TIP_NAME = re.compile(
    r"(?:tip|popover|pop-?up|hover-?card)[-_]*(?:text|content|body|inner|box|bubble|def|panel)"
    r"|(?:^| )(?:hidden|visually-?hidden|sr-only|screen-reader-text)(?: |$)",
    re.I,
)
_TIP_OR_TERM = re.compile(r"tool-?tip|popover|pop-?up|hover-?card|(?<![a-z])tip\b", re.I)
_POINTED_AT = re.compile(r"term|gloss|trigger|tip|hover|pop|def", re.I)
# The rest of the text, which a click unfolds, or the wording for a wider screen.
_SHOWN_LATER = re.compile(r"more|rest|full|expand|collaps|spoiler|paywall|:(?:inline|block)", re.I)
_SHOWN_ON_HOVER = re.compile(
    rb":hover\s*[>+~ ]\s*(?:span)?\.([\w-]{1,60})\s*(?:,[^{}]{0,300})?\{[^{}]{0,300}?"
    rb"(?:visibility\s*:\s*visible|display\s*:\s*(?:block|inline))"
)
_INLINE = frozenset({"span", "a", "abbr", "dfn", "b", "strong", "i", "em", "sup", "small", "u"})
# Characters of text around it. A date or a label that is hidden beside less is still evidence.
MIN_SENTENCE = 25
_REACH = 4


def remove_tooltips(tree: LexborHTMLParser, markup: bytes) -> None:
    on_hover = cache(lambda: {name.decode() for name in _SHOWN_ON_HOVER.findall(markup)})
    candidates = {node.mem_id: node for node in tree.css(_CANDIDATES)}.values()
    unseen = [node for node in candidates if _is_unseen(node, on_hover) and _is_in_sentence(node)]
    for node in reversed(unseen):
        node.decompose(recursive=False)


def _is_unseen(node: LexborNode, on_hover: Callable[[], set[str]]) -> bool:
    attributes = node.attributes
    names = attributes.get("class") or ""
    if attributes.get("role") == "tooltip" or "popover" in attributes:
        return True
    is_hidden = "hidden" in attributes or _HIDDEN_STYLE.search(attributes.get("style") or "")
    if is_hidden or _TIP_NAME.search(names):
        return not _SHOWN_LATER.search(f"{names} {attributes.get('id')}")
    # A tip follows its term, inside an element that holds the pair.
    term, pair = node.prev, node.parent
    if not names or term is None or pair is None or pair.tag not in _INLINE:
        return False
    is_a_pair = pair.tag in ("abbr", "dfn") or _POINTED_AT.search(pair.attrs.get("class") or "")
    if is_a_pair and _TIP_OR_TERM.search(names):
        return not term.is_empty_text_node
    return _is_in_sentence(node) and not on_hover().isdisjoint(names.split())


def _is_in_sentence(node: LexborNode) -> bool:
    """Whether plain words stand close before or after it."""
    around = 0
    for _ in range(_REACH):
        before, after = node.prev, node.next
        for _ in range(_REACH):
            for other in (before, after):
                if other is not None and other.is_text_node:
                    around += len((other.text_content or "").strip().encode()[:MIN_SENTENCE])
            before, after = before and before.prev, after and after.next
        parent = node.parent
        if around >= MIN_SENTENCE or parent is None:
            break
        if parent.tag not in _INLINE:
            return around > 0 and parent.tag in ("td", "th", "li")
        node = parent
    return around >= MIN_SENTENCE
