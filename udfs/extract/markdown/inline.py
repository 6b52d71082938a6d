"""Links, code and images within the text.

Blocks hold plain text, so a second walk notes where these lie. A place is a count of the visible
characters before it, which white space cannot shift. The words themselves always come from the
blocks, so Markdown cannot differ from the text.
"""

import re
from bisect import bisect_right
from itertools import accumulate, groupby
from typing import NamedTuple

from ada_url import join_url
from selectolax.lexbor import LexborNode

from udfs.compiled.pages import TEXTLESS_TAGS, squeezed
from udfs.extract.layout import Layout
from udfs.extract.markdown.escaping import destination, escaped
from udfs.hrefs import MAX_URL_LENGTH

_CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})
# These could end a code span, or the cell or link around it, so they are escaped as text.
_UNFIT_FOR_CODE = re.compile(r"[`|]|\]:")


class Style(NamedTuple):
    url: str = ""
    is_code: bool = False


class Inline:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.starts = [0, *accumulate(_visible(block.text) for block in layout.blocks)]
        self.images: list[tuple[int, LexborNode, str]] = []  # place, element, the link around it
        self._places: list[int] = []
        self._styles: list[Style] = []
        self._base = layout.url
        if layout.base and len(layout.base) <= MAX_URL_LENGTH:
            self._base = self.address(layout.base) or layout.url
        body = layout.tree.body
        pending, place = [(body, Style())] if body else [], 0
        while pending:
            node, style = pending.pop()
            if node.is_text_node:
                self._places.append(place)
                self._styles.append(style)
                place += _visible(node.text_content or "")
            elif node.tag in ("img", "amp-img"):
                self.images.append((place, node, style.url))
            elif node.is_element_node and node.tag not in TEXTLESS_TAGS:
                if node.tag == "a":
                    style = style._replace(url=self.address(node.attrs.get("href") or ""))
                elif node.tag in _CODE_TAGS:
                    style = style._replace(is_code=True)
                pending += [(child, style) for child in node.iter(include_text=True)][::-1]

    def address(self, href: str) -> str:
        """Empty unless it leads to another web page: no script or data travels as a link."""
        href = href.strip()
        if not href or href.startswith("#") or len(href) > MAX_URL_LENGTH:
            return ""
        try:
            url = join_url(self._base or "about:blank", href)
        except ValueError:
            return ""
        return url if url.startswith(("http://", "https://")) else ""

    def written(self, index: int) -> str:
        """A block's text, escaped, with its links and code marked."""
        pieces = []
        for url, runs in groupby(self._runs(index), lambda run: run[0].url):
            words = "".join(_as_code(text) if s.is_code else escaped(text) for s, text in runs)
            pieces.append(f"[{words}]({destination(url)})" if url else words)
        return "".join(pieces)

    def _runs(self, index: int) -> list[tuple[Style, str]]:
        """A space has only the style that both of its neighbours have."""
        place = self.starts[index]
        styled: list[tuple[Style, str]] = []
        for character in self._layout.blocks[index].text:
            if character.isspace():
                styled.append((Style(), character))
                continue
            style = self._styles[bisect_right(self._places, place) - 1]
            place += 1
            if len(styled) > 1 and styled[-1][1] == " " and styled[-2][0].url == style.url:
                styled[-1] = Style(style.url, style.is_code and styled[-2][0].is_code), " "
            styled.append((style, character))
        runs = groupby(styled, lambda each: each[0])
        return [(style, "".join(character for _, character in run)) for style, run in runs]


def _visible(text: str) -> int:
    return len(squeezed(text).replace(" ", ""))


def _as_code(text: str) -> str:
    return escaped(text) if _UNFIT_FOR_CODE.search(text) else f"`{text}`"
