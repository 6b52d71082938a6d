"""Choosing the blocks of the main text."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from udfs.compiled.blocks import Outline, best_outcomes, mark_blocks
from udfs.extract.choose.classifier import BlockClassifier, block_classifier
from udfs.extract.choose.page_types import PAGE_TYPES
from udfs.extract.choose.story import Story
from udfs.extract.layout import IS_CODE, Block, Layout
from udfs.extract.signs import claims

# Short lines such as table cells repeat for good reasons; longer ones are a second rendering.
MIN_REPEAT_SIZE = 60
# The less sure the classifier is of a page, the lower the threshold that gives the best F1. An
# article has one body, though, so there nothing far less likely than its best block is kept.
OF_BEST_F1, OF_BEST_CHANCE = 0.34, 0.48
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
    layout.type_chances = dict(zip(PAGE_TYPES, types.tolist(), strict=True))
    best_f1, best_chance = best_outcomes(page, chance)
    in_an_article = OF_BEST_CHANCE * layout.type_chances["article"] * best_chance
    mark_blocks(page, chance, max(OF_BEST_F1 * best_f1, in_an_article, MIN_CHANCE))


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
    """Highlighters set code in figures and tables, which the model learns to doubt.

    A short line that leads code, such as "Run this:", goes with it.
    """
    blocks = story.blocks
    for before, after in pairwise([*story.kept, min(story.last + 3, len(blocks))]):
        if 1 < after - before <= MAX_GAP:
            for index in range(before + 1, after):
                is_doubted = blocks[index].text and blocks[index].decided_by == "model"
                if is_doubted and (blocks[index].marks & IS_CODE or _leads_code(blocks, index)):
                    yield index


def _leads_code(blocks: list[Block], index: int) -> bool:
    is_a_label = blocks[index].text.endswith((":", "：")) and not blocks[index].is_mostly_links
    return is_a_label and any(block.marks & IS_CODE for block in blocks[index + 1 : index + 2])
