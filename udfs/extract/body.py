"""Choosing the blocks of the main text."""

from collections.abc import Iterable

import numpy as np

from udfs.extract.bylines import bylines
from udfs.extract.classifier import BlockClassifier, block_classifier
from udfs.extract.layout import Layout
from udfs.extract.outline import Outline
from udfs.extract.page_types import PAGE_TYPES
from udfs.extract.words import Floats

# Short lines such as table cells repeat for good reasons; longer ones are a second rendering.
MIN_REPEAT_SIZE = 60
# Under this, a page has no main text rather than a poor one.
MIN_CHANCE = 0.05


def mark_main_text(layout: Layout, classifier: BlockClassifier | None = None) -> None:
    mark_main_texts([layout], classifier)


def mark_main_texts(layouts: Iterable[Layout], classifier: BlockClassifier | None = None) -> None:
    """Set each block's `score` and `kept`, and each page's `type_chances`.

    Pages marked together get the scores that they would get alone, to within rounding.
    """
    layouts = [layout for layout in layouts if layout.blocks]
    if not layouts:
        return
    classifier = classifier or block_classifier()
    page = Outline(*layouts)
    features = classifier.features(page)
    chance, types = classifier.chances(features)
    headline = np.where(page.is_headless, -1, page.first_copy[page.headlines])
    eligible = (page.size > 0) & (page.first_copy != page.blocks.spread(headline))
    eligible_chance = chance * eligible
    thresholds = [
        _threshold(eligible_chance[span], page.size[span], is_article)
        for span, is_article in zip(page.blocks.slices, types[:, 0], strict=True)
    ]
    kept = eligible & (chance > page.blocks.spread(np.array(thresholds)))
    # A page may hold its text once for each width of screen, which repeats whole runs of blocks.
    follows_on = np.diff(page.first_copy, prepend=-2) == 1
    in_a_run = follows_on & np.roll(follows_on, 1) & (page.first_copy != page.order)
    is_elsewhere = features.role != features.role[page.first_copy]
    repeats = (page.size > MIN_REPEAT_SIZE) & (is_elsewhere | in_a_run)
    kept &= ~(repeats & kept[page.first_copy])
    for layout, span, chances in zip(layouts, page.blocks.slices, types.tolist(), strict=True):
        layout.type_chances = dict(zip(PAGE_TYPES, chances, strict=True))
        _mark(layout, chance[span], kept[span])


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
