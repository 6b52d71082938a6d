"""Cutting a box out of one labelled page, and putting it into another."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from tools.page.examples import Example, changed
from udfs.extract.layout import Block, Box


class Piece(NamedTuple):
    """Blocks with their boxes, numbered from 0. The first box, if any, holds the others."""

    blocks: list[Block]
    boxes: list[Box]


def moved(example: Example, block: Block, box: int) -> Block:
    """A link within the site stays one on whichever site it is put."""
    is_on_site = example.layout.addresses.is_on_site
    anchors = [structs.replace(a, href="/a") if is_on_site(a.href) else a for a in block.anchors]
    return structs.replace(block, box=box, anchors=anchors)


def cut_out(example: Example, number: int) -> Piece:
    layout, box = example.layout, example.layout.boxes[number]
    blocks = layout.blocks[box.start : box.end]
    boxes = [
        structs.replace(
            each,
            parent=max(each.parent - number, 0),
            depth=each.depth - box.depth,
            start=each.start - box.start,
            end=each.end - box.start,
        )
        for each in layout.boxes[number : max(block.box for block in blocks) + 1]
    ]
    return Piece([moved(example, block, block.box - number) for block in blocks], boxes)


def unnamed(piece: Piece) -> Piece:
    blocks = [structs.replace(block, inline_names="") for block in piece.blocks]
    return Piece(blocks, [structs.replace(box, names="") for box in piece.boxes])


def inserted(example: Example, piece: Piece, parent: int, at: int, label: int) -> Example:
    """With the piece as a child of box `parent`, before block `at`."""
    layout, count, first = example.layout, len(piece.blocks), len(example.layout.boxes)
    around = {0}
    inner = parent
    while inner:
        around.add(inner)
        inner = layout.boxes[inner].parent
    boxes = [
        structs.replace(box, end=box.end + count)
        if number in around
        else structs.replace(box, start=box.start + count, end=box.end + count)
        if box.start >= at
        else box
        for number, box in enumerate(layout.boxes)
    ]
    boxes += [
        structs.replace(
            box,
            parent=first + box.parent if number else parent,
            depth=box.depth + layout.boxes[parent].depth + 1,
            start=box.start + at,
            end=box.end + at,
        )
        for number, box in enumerate(piece.boxes)
    ]
    added = [structs.replace(b, box=first + b.box if piece.boxes else parent) for b in piece.blocks]
    headline = layout.headline
    if headline is not None and headline >= at:
        headline += count
    blocks = layout.blocks[:at] + added + layout.blocks[at:]
    return replace(
        example,
        layout=changed(layout, blocks=blocks, boxes=boxes, headline=headline),
        labels=np.insert(example.labels, at, np.full(count, label)),
        tokens=np.insert(example.tokens, at, [len(b.text.encode()) // 6 for b in added]),
    )
