"""Words inside a sentence that a reader does not see there: tooltips and other hidden spans."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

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
# Bytes of text around it. A date or a label that is hidden beside less is still evidence.
MIN_SENTENCE = 25
_REACH = 4


def remove_tooltips(spans: list[LexborNode], markup: bytes) -> None:
    page = _Page(markup)
    unseen = [node for node in spans if page.hides(node) and page.is_in_sentence(node)]
    for node in reversed(unseen):
        node.decompose(recursive=False)


class _Page:
    """Many spans may share a parent or a neighbour, so what is read of those is remembered."""

    def __init__(self, markup: bytes) -> None:
        self._markup = markup
        self._sizes: dict[int, int] = {}
        self._is_a_pair: dict[int, bool] = {}

    @cached_property
    def _shown_on_hover(self) -> set[str]:
        return {name.decode() for name in _SHOWN_ON_HOVER.findall(self._markup)}

    def hides(self, node: LexborNode) -> bool:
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
        if _TIP_OR_TERM.search(names) and self._is_pointed_at(pair):
            return not term.is_empty_text_node
        return self.is_in_sentence(node) and not self._shown_on_hover.isdisjoint(names.split())

    def _is_pointed_at(self, pair: LexborNode) -> bool:
        if pair.mem_id not in self._is_a_pair:
            is_named = _POINTED_AT.search(pair.attrs.get("class") or "")
            self._is_a_pair[pair.mem_id] = pair.tag in ("abbr", "dfn") or bool(is_named)
        return self._is_a_pair[pair.mem_id]

    def is_in_sentence(self, node: LexborNode) -> bool:
        """Whether plain words stand close before or after it."""
        around = 0
        for _ in range(_REACH):
            before, after = node.prev, node.next
            for _ in range(_REACH):
                around += self._size(before) + self._size(after)
                before, after = before and before.prev, after and after.next
            parent = node.parent
            if around >= MIN_SENTENCE or parent is None:
                break
            if parent.tag not in _INLINE:
                return around > 0 and parent.tag in ("td", "th", "li")
            node = parent
        return around >= MIN_SENTENCE

    def _size(self, node: LexborNode | None) -> int:
        if node is None or not node.is_text_node:
            return 0
        if node.mem_id not in self._sizes:
            self._sizes[node.mem_id] = len((node.text_content or "").strip().encode())
        return self._sizes[node.mem_id]
