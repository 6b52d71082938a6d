"""Raised and lowered text, drop caps and icon fonts, whose plain text would mislead."""

import re

from selectolax.lexbor import LexborNode

PERMALINK_SIGNS = "¶#§🔗"
_PLAIN = "0123456789+-−–=()"
_SHIFTED = {
    "sup": str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "sub": str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
_NUMBER = re.compile(r"[-−–+=()0-9]+(?:, ?[0-9]+)*")
_EXPRESSION = re.compile(r"[-−]?\w{1,3}(?: ?[-−+*/.] ?\w{1,3}){0,3}")
# Raised in "1st", "2e" and "1o", and read the same on the line.
_ORDINAL = re.compile(r"(?i)st|nd|rd|th|[eoad]|er|re|[eè]me|ère|[sd]?te|de|tm|sm|[ap]m|h")
_FOOTNOTE_MARK = re.compile(r"\w{1,3}")
_ICON_NAME = re.compile(r"[a-z0-9_]+")
_DROP_CAP = re.compile(r"drop|initial|first-?_?letter|\bcap|float: ?left", re.I)


def write_scripts(scripts: list[LexborNode]) -> None:
    """`10<sup>5</sup>` becomes 10⁵, `2<sup>k+1</sup>` 2^(k+1), and a footnote's mark [1]."""
    for script in scripts:
        text = script.text().strip()
        if _FOOTNOTE_MARK.fullmatch(text) and _leads_to_a_note(script):
            written = f"[{text}]"
        elif _NUMBER.fullmatch(text):
            written = text.translate(_SHIFTED[script.tag or ""])
        elif _is_an_exponent(script, text):
            written = f"^{text}" if text.isalnum() else f"^({text})"
        else:
            continue
        parts = [node for node in script.traverse(include_text=True) if node.is_text_node]
        for part in parts:
            if (old := part.text_content or "").strip():
                part.replace_with(old.replace(old.strip(), written))
                written = ""


def _leads_to_a_note(script: LexborNode) -> bool:
    links = (script.parent, script.css_first("a"))
    return any(link and link.tag == "a" and "#" in (link.attrs.get("href") or "") for link in links)


def _is_an_exponent(script: LexborNode, text: str) -> bool:
    if script.tag != "sup" or not _EXPRESSION.fullmatch(text) or _ORDINAL.fullmatch(text):
        return False
    base = script.prev.text_content if script.prev and script.prev.is_text_node else ""
    return (base or "")[-1:].isdigit() or not text.isalpha()


def remove_signs(icons: list[LexborNode], heading_links: list[LexborNode]) -> None:
    """An icon font draws a picture for a name, and a heading's own link shows only on hover."""
    signs = [icon for icon in icons if _ICON_NAME.fullmatch(icon.text(strip=True))]
    signs += [link for link in heading_links if link.text(strip=True) in tuple(PERMALINK_SIGNS)]
    for sign in signs:
        sign.decompose(recursive=False)


def join_drop_caps(initials: list[LexborNode]) -> None:
    """Put a first letter that floats in a box of its own back on its paragraph."""
    for initial in initials:
        letter, rest = initial.text().strip(), initial.next
        if rest is not None and rest.is_empty_text_node:
            rest = rest.next
        while rest is not None and rest.is_element_node:
            rest = rest.first_child
        style = f"{initial.attrs.get('class')} {initial.attrs.get('style')}"
        if letter.isupper() and rest is not None and rest.is_text_node and _DROP_CAP.search(style):
            rest.insert_before(letter)
            initial.decompose(recursive=False)
