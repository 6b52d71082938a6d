"""Choosing the blocks of the main text."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from udfs.compiled.pages import Outline
from udfs.extract.choose.classifier import BlockClassifier, block_classifier
from udfs.extract.choose.page_types import PAGE_TYPES
from udfs.extract.choose.story import Story
from udfs.extract.layout import IS_CODE, Layout
from udfs.extract.signs import claims
from udfs.extract.words import Floats

# Short lines such as table cells repeat for good reasons; longer ones are a second rendering.
MIN_REPEAT_SIZE = 60
# Under this, a page has no main text rather than a poor one.
MIN_CHANCE = 0.05
# In blocks: a few pieces of code, with their files' names and their buttons.
MAX_GAP = 8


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
    layout.type_chances = dict(zip(PAGE_TYPES, types.tolist(), strict=True))
    for block, score, keep in zip(layout.blocks, chance.tolist(), kept.tolist(), strict=True):
        block.score, block.kept = score, keep


def _threshold(chance: Floats, size: Floats, is_article: float) -> float:
    """The less sure the classifier is of a page, the lower the cut that gives the best F1.

    That cut is in proportion to the best expected F1. An article has one body, though, so
    there nothing far less likely than its best block is kept.
    """
    order = (-chance).argsort(kind="stable")
    found = (chance * size)[order].cumsum()
    best_f1 = 2 * (found / (size[order].cumsum() + found[-1] + 1e-9)).max()
    return float(max(0.35 * best_f1, 0.5 * is_article * chance[order[0]], MIN_CHANCE))


def hidden(story: Story) -> list[int]:
    """Blocks that are themselves marked as hidden. If most are, a script shows them later."""
    kept = story.kept
    found = [i for i in kept if story.boxes[story.blocks[i].box].names.endswith("undisplayed")]
    return found if 2 * len(found) <= len(kept) else []


def second_renderings(story: Story) -> Iterator[int]:
    """A page may hold its text once for each width of screen, which repeats runs of blocks."""
    blocks, firsts = story.blocks, dict[str, int]()

    def role(index: int) -> tuple[str, int, str]:
        box = story.boxes[blocks[index].box]
        return box.tag, box.depth, story.boxes[box.parent].names

    for index in story.kept:
        first = firsts.setdefault(blocks[index].text, index)
        if first != index and len(blocks[index].text.encode()) > MIN_REPEAT_SIZE:
            is_a_run = all(firsts.get(blocks[index - n].text) == first - n for n in (1, 2))
            if is_a_run or role(index) != role(first):
                yield index


def rest_of_tables(story: Story) -> Iterator[int]:
    """A table that is mostly main text keeps its short cells and its links too."""
    blocks, by_table = story.blocks, defaultdict[int, list[int]](list)
    for row in story.layout.rows:
        cells = (index for cell in row.cells for index in cell if blocks[index].text)
        by_table[row.table] += (index for index in cells if index != story.layout.headline)
    for indexes in by_table.values():
        if sum(len(blocks[i].text) * (2 * blocks[i].kept - 1) for i in indexes) > 0:
            yield from indexes


def code_amid_the_story(story: Story) -> Iterator[int]:
    """Highlighters set code in figures and tables, which the model learns to doubt."""
    blocks = story.blocks
    for before, after in pairwise([*story.kept, min(story.last + 3, len(blocks))]):
        if 1 < after - before <= MAX_GAP:
            between = range(before + 1, after)
            code = (i for i in between if blocks[i].marks & IS_CODE and blocks[i].text)
            yield from (index for index in code if blocks[index].decided_by == "model")
