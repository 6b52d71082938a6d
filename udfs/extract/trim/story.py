"""Trimming the main text down to the story."""

from collections.abc import Iterable

from udfs.extract.layout import Layout
from udfs.extract.signs import declared_type
from udfs.extract.trim.asides import asides
from udfs.extract.trim.sections import later_sections

# In UTF-8, outside links: a sentence.
MIN_PROSE = 60
# On lists and shop pages, teasers are the main text and "Subscribe" may be what is sold.
_WITH_A_STORY = ("article", "forum", "documentation")


def trim(layout: Layout) -> None:
    blocks = layout.blocks
    chance = sum(layout.type_chances.get(kind, 1) for kind in _WITH_A_STORY)
    kept = [index for index, block in enumerate(blocks) if block.kept]
    opening = next((index for index in kept if _is_prose(layout, index)), None)
    has_a_story = chance > 0.35 or layout.is_from_data or (chance > 0.1 and declared_type(layout))
    if opening is None or not has_a_story:
        return
    _drop(layout, later_sections(layout, opening, kept[-1]))
    if layout.type_chances.get("forum", 0) < 0.5:
        kept = [index for index in kept if blocks[index].kept]
        found = asides(layout, kept)
        # A page with nothing else is itself a notice, or a picture with its caption.
        if any(_is_prose(layout, index) for index in kept if index not in found):
            _drop(layout, found)


def _is_prose(layout: Layout, index: int) -> bool:
    block = layout.blocks[index]
    size = len(block.text[:MIN_PROSE].encode())
    is_past_headline = layout.headline is None or index > layout.headline
    return is_past_headline and size >= MIN_PROSE and 2 * block.linked < len(block.text)


def _drop(layout: Layout, indexes: Iterable[int]) -> None:
    for index in list(indexes):
        layout.blocks[index].kept = False
