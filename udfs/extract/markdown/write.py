"""Writing the main text's lines as headings, lists, quotations, code and tables."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from selectolax.lexbor import LexborNode

from udfs.extract.layout import IS_CODE, Layout, Row
from udfs.extract.lines import Line, line_text, main_lines
from udfs.extract.markdown.escaping import as_heading, as_paragraph, paragraphs
from udfs.extract.markdown.images import images_by_block
from udfs.extract.markdown.inline import Inline

# Markdown readers give up on deep nesting, and lose the text in it.
MAX_NESTING = 6
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LANGUAGE = re.compile(r"(?:^| )(?:language|lang|highlight-source)-([a-z0-9+#]{1,20})(?: |$)")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_BACKTICKS = re.compile("`+")

_Nest = tuple[LexborNode, ...]  # the list items and quotations around a block, outermost first


def write_markdown(layout: Layout, within: str | None = None) -> str:
    """CommonMark, with GitHub's tables. `within` leaves out the lines that it lacks."""
    lines = main_lines(layout)
    if not lines:
        return paragraphs(layout.text)
    if within is not None:
        wanted = set(within.split("\n"))
        lines = [n for n in lines if not wanted.isdisjoint(line_text(layout, n).split("\n"))]
    document = _Document()
    for nest, text in _pieces(layout, lines):
        document.add(nest, text)
    return "\n".join(document.lines)


def _pieces(layout: Layout, lines: list[Line]) -> Iterator[tuple[_Nest, str]]:
    inline = Inline(layout)
    images = images_by_block(layout, inline)
    nests = _Nests(layout)
    for _, group in groupby(lines, lambda line: line if isinstance(line, int) else ~line.table):
        line, *others = group
        if isinstance(line, int):
            first, text = line, _block(layout, inline, line)
        else:
            rows = [row for row in (line, *others) if isinstance(row, Row)]
            first, text = min(cell[0] for cell in line.cells if cell), _table(layout, inline, rows)
        nest = nests.around(layout.blocks[first].node)
        yield from (((), image) for image in images.get(first, []))
        yield nest, text
    yield from (((), image) for image in images.get(len(layout.blocks), []))


def _block(layout: Layout, inline: Inline, index: int) -> str:
    block = layout.blocks[index]
    if block.marks & IS_CODE:
        fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(block.text))])
        return f"{fence}{_language(block.node)}\n{block.text}\n{fence}"
    if level := _HEADING_LEVELS.get(layout.boxes[block.box].tag):
        return as_heading(inline.written(index), level)
    return as_paragraph(inline.written(index))


def _language(pre: LexborNode) -> str:
    nodes = (pre.first_child, pre, pre.parent, pre.parent and pre.parent.parent)
    names = " ".join(n.attrs.get("class") or "" for n in nodes if n and n.is_element_node)
    found = _LANGUAGE.search(names)
    return found[1] if found else ""


def _table(layout: Layout, inline: Inline, rows: list[Row]) -> str:
    """The first row is the header. Readers pad a row that is short of it, and cut a longer one."""
    grid = [
        [" ".join(inline.written(i) for i in cell if layout.blocks[i].kept) for cell in row.cells]
        for row in rows
    ]
    width = max(map(len, grid))
    grid[0] += [""] * (width - len(grid[0]))
    grid.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in grid)


class _Nests:
    def __init__(self, layout: Layout) -> None:
        kept = [block.node for block in layout.blocks if block.kept]
        # A list item around the whole text only lays the page out.
        around_last = {node.mem_id for node in _with_ancestors(kept[-1])}
        shared = (node for node in _with_ancestors(kept[0]) if node.mem_id in around_last)
        self._known: dict[int, _Nest] = {node.mem_id: () for node in shared}

    def around(self, node: LexborNode) -> _Nest:
        known = self._known
        nest: _Nest = ()
        path = []
        for each in _with_ancestors(node):
            if each.mem_id in known:
                nest = known[each.mem_id]
                break
            path.append(each)
        for each in reversed(path):
            if each.tag in ("li", "blockquote") and len(nest) < MAX_NESTING:
                nest = (*nest, each)
            known[each.mem_id] = nest
        return nest


def _with_ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.parent


class _Document:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._open: list[tuple[int, str]] = []  # each element of the last nest, and its indent
        self._numbers: dict[int, int] = {}  # of the next item, by ordered list
        self._last_is_one_line = False

    def add(self, nest: _Nest, text: str) -> None:
        pairs = zip(self._open, nest, strict=False)
        still_open = [held for held, _ in takewhile(lambda p: p[0][0] == p[1].mem_id, pairs)]
        indent = "".join(indent for _, indent in still_open)
        opened = nest[len(still_open) :]
        markers = [self._marker(node) for node in opened]
        # Items follow each other closely. Only a bullet or "1." may do so under a paragraph.
        is_sibling = len(self._open) > len(still_open) and self._open[len(still_open)][1] != "> "
        is_item = bool(markers) and markers[0] != "> "
        is_close = is_item and (is_sibling or (still_open and markers[0] in ("- ", "1. ")))
        if self.lines and not (is_close and self._last_is_one_line):
            self.lines.append(indent.rstrip())
        self._open = still_open + [
            (node.mem_id, marker if marker == "> " else " " * len(marker))
            for node, marker in zip(opened, markers, strict=True)
        ]
        first, *rest = _LINE_BREAK.split(text)
        self.lines.append(indent + "".join(markers) + first)
        indent = "".join(indent for _, indent in self._open)
        self.lines += (indent + line for line in rest)
        self._last_is_one_line = not rest

    def _marker(self, node: LexborNode) -> str:
        holder = node.parent
        if node.tag == "blockquote":
            return "> "
        if holder is None or holder.tag != "ol":
            return "- "
        start = (holder.attrs.get("start") or "")[:6]
        number = self._numbers.get(holder.mem_id, int(start) if start.isdecimal() else 1)
        self._numbers[holder.mem_id] = number + 1
        return f"{number}. "
