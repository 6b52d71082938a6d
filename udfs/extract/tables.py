"""Tables of data, as against tables that lay a page out: which blocks share a row, and where."""

from collections import defaultdict
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from udfs.extract.layout import IS_CODE, Layout, Row

# A cell with more in it is a page's column.
MAX_CELL_BLOCKS, MAX_CELL_LENGTH = 8, 600
# Spans are followed no further, which bounds the tabs that a page can ask for.
MAX_COLUMNS = 64
_CELLS = ("td", "th")
_IN_A_CELL = frozenset({"p", "div", "ul", "ol", "li", "center"})


def find_rows(layout: Layout) -> None:
    """Set `rows`, for each table that has main text in it."""
    blocks, boxes = layout.blocks, layout.boxes
    kept_cells = {_cell(layout, block.box) for block in blocks if block.kept} - {0}
    tables: dict[int, dict[int, list[int]]] = {
        boxes[boxes[cell].parent].parent: defaultdict(list) for cell in sorted(kept_cells)
    }
    for index, box in enumerate(boxes if tables else ()):
        if box.tag in _CELLS and box.end > box.start and boxes[box.parent].parent in tables:
            tables[boxes[box.parent].parent][box.parent].append(index)
    layout.rows = [row for table in tables for row in _rows(layout, table, tables[table].values())]


def _cell(layout: Layout, index: int) -> int:
    """The cell that a box is, or lies just inside; 0 for none."""
    for _ in range(4):
        box = layout.boxes[index]
        if box.tag not in _IN_A_CELL:
            return index if box.tag in _CELLS else 0
        index = box.parent
    return 0


def _rows(layout: Layout, table: int, cells_by_row: Iterable[list[int]]) -> list[Row]:
    boxes = layout.boxes
    rows = [cells for cells in cells_by_row if all(_is_datum(layout, cell) for cell in cells)]
    if sum(len(cells) > 1 for cells in rows) < 2:
        # No grid: what is empty is a spacer, and line breaks part paragraphs.
        spans = ([range(boxes[c].start, boxes[c].end) for c in cells] for cells in rows)
        return [Row(table, row) for row in spans if len(row) > 1 and max(map(len, row)) == 1]
    held = {
        _cell_node(layout, cell).mem_id: range(boxes[cell].start, boxes[cell].end)
        for cells in rows
        for cell in cells
    }
    return [Row(table, cells) for cells in _grid(_cell_node(layout, rows[0][0]), held)]


def _is_datum(layout: Layout, cell: int) -> bool:
    box = layout.boxes[cell]
    if box.end - box.start > MAX_CELL_BLOCKS:
        return False
    blocks = layout.blocks[box.start : box.end]
    if any(block.marks & IS_CODE or _cell(layout, block.box) != cell for block in blocks):
        return False
    return len(blocks) == 1 or sum(len(block.text) for block in blocks) <= MAX_CELL_LENGTH


def _cell_node(layout: Layout, cell: int) -> LexborNode:
    return _enclosing(layout.blocks[layout.boxes[cell].start].node, _CELLS)


def _enclosing(node: LexborNode, tags: tuple[str, ...]) -> LexborNode:
    while node.tag not in tags and node.parent is not None:
        node = node.parent
    return node


def _grid(any_cell: LexborNode, held: dict[int, range]) -> list[list[range]]:
    """Each row's blocks by column, as a browser places cells that span rows and columns."""
    grid = []
    for section in _enclosing(any_cell, ("table",)).iter():
        taken_until = [0] * MAX_COLUMNS
        for number, row in enumerate(node for node in section.iter() if node.tag == "tr"):
            cells: list[range] = []
            for cell in (node for node in row.iter() if node.tag in _CELLS):
                while len(cells) < MAX_COLUMNS and taken_until[len(cells)] > number:
                    cells.append(range(0))
                first = len(cells)
                cells.append(held.get(cell.mem_id, range(0)))
                cells += [range(0)] * (min(first + _span(cell, "colspan"), MAX_COLUMNS) - first - 1)
                for column in range(first, min(len(cells), MAX_COLUMNS)):
                    taken_until[column] = number + _span(cell, "rowspan")
            if any(cells):
                grid.append(cells)
    return grid


def _span(cell: LexborNode, name: str) -> int:
    written = (cell.attrs.get(name) or "").strip()[:4]
    return max(int(written), 1) if written.isdecimal() else 1
