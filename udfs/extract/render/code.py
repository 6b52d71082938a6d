"""Code as its author wrote it, without what a highlighter adds."""

import re
from itertools import islice, pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

_GUTTERS = (
    "[class*=gutter], [class*=lineno], [class*=line-num], [class*=linenum i], [class*=numbering], "
    "[class*=nums], [class*=ln-n], [class*=line-index], .ln, .lnt, .lnum, .gl, td > pre"
)
_NAMED_FOR_CODE = re.compile("code|highlight|syntax|hljs|crayon|gist", re.I)
_BUTTONS = "pre button, pre [class*=copy i], pre [class*=fold i], pre [class*=toolbar]"
_NUMBERS = re.compile(r"[\d\s.:|]+")
_LONGEST_BUTTON = 30
# Enough nodes to recognise a gutter, which bounds the work where such elements nest.
_MOST_NODES = 40
# Levels between a gutter and the element that also holds the code.
_REACH = 5


def tidy_code(tree: LexborHTMLParser) -> None:
    added = [node for node in tree.css(_GUTTERS) if _is_a_gutter(node)]
    added += [node for node in tree.css(_BUTTONS) if _is_a_button(node)]
    for node in {node.mem_id: node for node in added}.values():
        node.decompose(recursive=False)
    # Some editors give each line an element, and leave the line breaks to a style sheet.
    for line in tree.css("pre > code + code, pre .line + .line, pre .code-line + .code-line"):
        before = line.prev
        if before and before.is_element_node and not _ends_a_line(before):
            line.insert_before("\n")


def _numbers(node: LexborNode) -> list[str]:
    """The numbers in its text; none if it has any other text."""
    numbers = []
    for inner in islice(node.traverse(include_text=True), _MOST_NODES):
        if inner.is_text_node and (text := inner.text_content):
            if not _NUMBERS.fullmatch(text):
                return []
            numbers += re.findall(r"\d{1,9}", text)
    return numbers


def _is_a_gutter(node: LexborNode) -> bool:
    numbers = _numbers(node)
    if not numbers or any(int(b) != int(a) + 1 for a, b in pairwise(numbers)):
        return False
    if node.tag == "pre" and node.parent and node.parent.tag == "td":
        return any(cell and cell.tag == "td" for cell in _after(node.parent))
    around = node
    for _ in range(_REACH):
        around = around.parent or around
        if around.tag in ("pre", "code"):
            return True
        if around.is_element_node and _NAMED_FOR_CODE.search(around.attrs.get("class") or ""):
            return True
    return False


def _after(cell: LexborNode) -> tuple[LexborNode | None, LexborNode | None]:
    return cell.next, cell.next and cell.next.next


def _is_a_button(node: LexborNode) -> bool:
    """False for a wrapper of the code, and for a part of it that can be folded."""
    holder = node.parent
    if node.tag == "code" or holder is None or holder.tag not in ("pre", "div"):
        return False
    return len(node.text(deep=False).strip()) in range(1, _LONGEST_BUTTON) or node.tag == "button"


def _ends_a_line(node: LexborNode) -> bool:
    last = node
    while last.last_child is not None:
        last = last.last_child
    return node.tag == "div" or last.tag == "br" or (last.text_content or "").endswith("\n")
