"""The main text as lines: one for each block, or for each row of a table."""

from udfs.extract.layout import Layout, Row

Line = int | Row  # a block is given by its index


def main_lines(layout: Layout) -> list[Line]:
    row_of = {index: row for row in layout.rows for cell in row.cells for index in cell}
    lines: list[Line] = []
    for index, block in enumerate(layout.blocks):
        if block.kept:
            line = row_of.get(index, index)
            if not lines or lines[-1] is not line:
                lines.append(line)
    return lines


def main_text(layout: Layout) -> str:
    return "\n".join([line_text(layout, line) for line in main_lines(layout)])


def line_text(layout: Layout, line: Line) -> str:
    """Tabs part the cells of a row, so an empty cell keeps its place."""
    blocks = layout.blocks
    if isinstance(line, int):
        return blocks[line].text
    cells = (" ".join(blocks[i].text for i in cell if blocks[i].kept) for cell in line.cells)
    return "\t".join(cells).rstrip("\t")
