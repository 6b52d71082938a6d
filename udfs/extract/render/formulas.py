"""Typeset formulas, which a page holds two or three times: drawn, as MathML and as TeX."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_TYPESET = re.compile(r"(?:^| )(?:katex|mwe-math-element|MathJax(?:_CHTML|_SVG|_Display)?)(?: |$)")
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text|script)style (.*)\}", re.S)
# Levels between <math> and the element that also holds the drawing.
_REACH = 3


def write_formulas_once(tree: LexborHTMLParser) -> None:
    """Replace each formula with its TeX, or failing that with the text of its MathML."""
    for script in tree.css("script[type^='math/tex']"):
        # MathJax 2 puts its preview and its drawing just before the source.
        while (drawn := script.prev) is not None and "MathJax" in _classes(drawn):
            drawn.decompose(recursive=False)
        script.replace_with(script.text().strip().removeprefix("% <![CDATA[").removesuffix("%]]>"))
    written = {}
    for math in tree.css("math:not(math *)"):
        whole = _with_drawing(math)
        written[whole.mem_id] = whole, _source(math)
    for whole, source in reversed(written.values()):
        whole.replace_with(source)


def _classes(node: LexborNode) -> str:
    return (node.is_element_node and node.attrs.get("class")) or ""


def _with_drawing(math: LexborNode) -> LexborNode:
    node = math
    for _ in range(_REACH):
        node = node.parent or node
        if node.tag == "mjx-container" or (node.tag == "span" and _TYPESET.search(_classes(node))):
            return node
    return math


def _source(math: LexborNode) -> str:
    tex = math.css_first("annotation[encoding*=tex i]")
    if source := (tex.text() if tex else math.attrs.get("alttext") or "").strip():
        wrapped = _STYLE_WRAPPER.fullmatch(source)
        return wrapped[1] if wrapped else source
    for other in reversed(math.css("annotation, annotation-xml")):
        other.decompose(recursive=False)
    return math.text(strip=True)
