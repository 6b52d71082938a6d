"""Choosing the blocks of the main text."""

import numpy as np

from udfs.compiled.pages import Outline
from udfs.extract.bylines import bylines
from udfs.extract.classifier import BlockClassifier, block_classifier
from udfs.extract.layout import Layout
from udfs.extract.page_types import PAGE_TYPES
from udfs.extract.signs import claims
from udfs.extract.words import Floats

# Short lines such as table cells repeat for good reasons; longer ones are a second rendering.
MIN_REPEAT_SIZE = 60
# Under this, a page has no main text rather than a poor one.
MIN_CHANCE = 0.05


def mark_main_text(layout: Layout, classifier: BlockClassifier | None = None) -> None:
    """Set each block's `score` and `kept`, and the page's `type_chances`."""
    if not layout.blocks:
        return
    page = Outline(layout)
    chance, types = (classifier or block_classifier()).chances(page, claims(layout))
    size, first_copy = page.size, page.first_copy
    eligible = size > 0
    if layout.headline is not None:
        eligible &= first_copy != first_copy[layout.headline]
    kept = eligible & (chance > _threshold(chance * eligible, size, types[0]))
    repeats = (kept & (size > MIN_REPEAT_SIZE) & kept[first_copy]).nonzero()[0]
    for index in repeats[first_copy[repeats] != repeats].tolist():
        kept[index] = not _is_a_second_rendering(page, index)
    layout.type_chances = dict(zip(PAGE_TYPES, types.tolist(), strict=True))
    _mark(layout, chance, kept)


def _is_a_second_rendering(page: Outline, repeat: int) -> bool:
    """A page may hold its text once for each width of screen, which repeats runs of blocks."""
    first = page.first_copy[repeat]
    run = page.first_copy[max(repeat - 2, 0) : repeat + 1].tolist()
    return page.role[repeat] != page.role[first] or run == [first - 2, first - 1, first]


def _mark(layout: Layout, chance: Floats, kept: np.ndarray) -> None:
    kept[_hidden(layout, kept)] = False
    for block, score, keep in zip(layout.blocks, chance.tolist(), kept.tolist(), strict=True):
        block.score, block.kept = score, keep
    for index in bylines(layout):
        layout.blocks[index].kept = False


def _hidden(layout: Layout, kept: np.ndarray) -> list[int]:
    """Blocks that are themselves marked as hidden. If most are, a script shows them later."""
    blocks, indexes = layout.blocks, kept.nonzero()[0].tolist()
    hidden = [i for i in indexes if layout.boxes[blocks[i].box].names.endswith("undisplayed")]
    return hidden if 2 * len(hidden) <= len(indexes) else []


def _threshold(chance: Floats, size: Floats, is_article: float) -> float:
    """The less sure the classifier is of a page, the lower the cut that gives the best F1.

    That cut is in proportion to the best expected F1. An article has one body, though, so
    there nothing far less likely than its best block is kept.
    """
    order = (-chance).argsort(kind="stable")
    found = (chance * size)[order].cumsum()
    best_f1 = 2 * (found / (size[order].cumsum() + found[-1] + 1e-9)).max()
    return float(max(0.35 * best_f1, 0.5 * is_article * chance[order[0]], MIN_CHANCE))
