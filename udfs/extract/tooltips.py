"""Words inside a sentence that a reader does not see there: tooltips and other hidden spans."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MARKED = (
    "[role=tooltip], [popover], [hidden], [style*=none], [style*=hidden], [class*=tip i], "
    "[class*=pop i], [class*=hover i], [class*=hid], [class*=sr-only], [class*=screen-reader]"
)
_IN_TEXT = ":is(span, small, sup, em, i)"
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
    rb":hover\s*[>+~ ]\s*(?:span)?\.([\w-]{1,60})\s*[,{][^{}]{0,300}?\{?[^{}]{0,300}?"
    rb"(?:visibility\s*:\s*visible|display\s*:\s*(?:block|inline))"
)
_MAX_HOVER_RULES = 20
_INLINE = frozenset({"span", "a", "abbr", "dfn", "b", "strong", "i", "em", "sup", "small", "u"})
# Characters of text around it. A date or a label that is hidden beside less is still evidence.
MIN_SENTENCE = 25
_REACH = 4


def remove_tooltips(tree: LexborHTMLParser, markup: bytes) -> None:
    on_hover = sorted({name.decode() for name in _SHOWN_ON_HOVER.findall(markup)})
    on_hover = on_hover[:_MAX_HOVER_RULES]
    marked = ", ".join([_MARKED, *(f"[class~='{name}']" for name in on_hover)])
    candidates = tree.css(f"{_IN_TEXT}:is({marked})")
    unseen = [node for node in candidates if _is_unseen(node, on_hover) and _is_in_sentence(node)]
    for node in reversed(unseen):
        node.decompose(recursive=False)


def _is_unseen(node: LexborNode, on_hover: list[str]) -> bool:
    attributes = node.attributes
    names = attributes.get("class") or ""
    if attributes.get("role") == "tooltip" or "popover" in attributes:
        return True
    if _SHOWN_LATER.search(f"{names} {attributes.get('id')}"):
        return False
    if "hidden" in attributes or _HIDDEN_STYLE.search(attributes.get("style") or ""):
        return True
    if _TIP_NAME.search(names) or any(name in on_hover for name in names.split()):
        return True
    # A tip that follows its term, inside an element that is named for the pair.
    parent = node.parent
    return bool(
        _TIP_OR_TERM.search(names)
        and parent is not None
        and parent.tag in _INLINE
        and node.prev is not None
        and not node.prev.is_empty_text_node
        and (parent.tag in ("abbr", "dfn") or _POINTED_AT.search(parent.attrs.get("class") or ""))
    )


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
