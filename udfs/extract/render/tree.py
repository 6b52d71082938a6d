"""From a page's markup to a tree whose text is what a reader sees."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from udfs.compiled.pages import StyledElements
from udfs.extract.limits import check_markup
from udfs.extract.render.code import tidy_code
from udfs.extract.render.formulas import write_formulas_once
from udfs.extract.render.tooltips import remove_tooltips
from udfs.extract.render.type_setting import join_drop_caps, remove_signs, write_scripts

_XML_PROLOG = re.compile(rb"\s{0,100}<\?xml")
_SELF_CLOSING = re.compile(
    rb"<(?!(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)\b)"
    rb"""([a-z][a-z0-9]*+)(\s[^<>]*?["'\s]|\s*+)/>""",
    re.I,
)
_TEMPLATE = re.compile(rb"<(/?)template(?=[\s>])([^<>]*+)>", re.I)


def render(markup: bytes, content_type: str | None) -> LexborHTMLParser:
    """`markup` is UTF-8. Raises `PageRefused` past a limit."""
    if "xhtml" in (content_type or "").lower() or _XML_PROLOG.match(markup):
        # In HTML, `<script/>` stays open and takes in the rest of the page.
        markup = _SELF_CLOSING.sub(rb"<\1\2></\1>", markup)
    tree, styled = _parse(markup)
    if styled.has_shadow_root:
        tree, styled = _parse(_with_shadow_roots_open(markup))
    remove_tooltips(styled.spans, markup)
    remove_signs(styled.icons, styled.heading_links)
    write_scripts(styled.scripts)
    join_drop_caps(styled.initials)
    if styled.has_formulas:
        write_formulas_once(tree)
    if styled.has_code:
        tidy_code(tree)
    return tree


def _parse(markup: bytes) -> tuple[LexborHTMLParser, StyledElements]:
    check_markup(markup)
    tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    return tree, StyledElements(tree)


def _with_shadow_roots_open(markup: bytes) -> bytes:
    """The parser keeps a template's content out of the tree, but a browser shows a shadow root."""
    are_roots: list[bool] = []

    def renamed(tag: re.Match[bytes]) -> bytes:
        if tag[1]:
            return b"</shadow-root>" if are_roots and are_roots.pop() else tag[0]
        are_roots.append(b"shadowroot" in tag[2].lower())
        return b"<shadow-root>" if are_roots[-1] else tag[0]

    return _TEMPLATE.sub(renamed, markup)
