"""Dates that a block's own words do not spell: those in `<time>`, and those on calendar badges."""

import re

from udfs.extract.dates.found import FoundDate
from udfs.extract.dates.spellings import find_dates
from udfs.extract.layout import Layout

# Inline elements between a `<time>` and its block.
_MAX_CLIMB = 4
_MAX_PIECE_LENGTH = len("September 2021")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th|日)?")
_YEAR = re.compile(r"(?:199|20\d)\d")
_NUMERIC_MONTH = re.compile(r"(\d{4})[-/.年] ?(\d\d?)月?|(\d\d?)[-/.](\d{4})")


def machine_dates(layout: Layout) -> dict[int, FoundDate]:
    """The first `<time datetime>` in each block that is alone in its element."""
    times = [node for node in layout.dated if node.tag == "time"]
    if not times:
        return {}
    boxes = layout.boxes
    owners = {block.node.mem_id: index for index, block in enumerate(layout.blocks)}
    spelled: dict[int, str] = {}
    for time in times:
        node = time.parent
        for _ in range(_MAX_CLIMB):
            if node is None or node.mem_id in owners:
                break
            node = node.parent
        if node is not None and (index := owners.get(node.mem_id)) is not None:
            box = boxes[layout.blocks[index].box]
            if box.end - box.start == 1:
                spelled.setdefault(index, (time.attrs.get("datetime") or "")[:10])
    found = ((index, find_dates(text)) for index, text in spelled.items())
    return {index: dates[0] for index, dates in found if dates and dates[0].year and dates[0].day}


def badge_date(layout: Layout, index: int) -> FoundDate | None:
    """The date of an element around this block that holds only "09", "Mar" and "2021"."""
    boxes = layout.boxes
    box = boxes[layout.blocks[index].box]
    if box.end - box.start == 1:
        box = boxes[box.parent]
    if not 2 <= box.end - box.start <= 3:
        return None
    pieces = [block.text for block in layout.blocks[box.start : box.end]]
    if max(map(len, pieces)) > _MAX_PIECE_LENGTH:
        return None
    text = _joined(pieces)
    if not text:
        return None
    found = find_dates(text, language=layout.language)
    is_whole = found and found[0].day and found[0].end - found[0].start >= len(text) - 1
    return found[0] if is_whole else None


def _joined(pieces: list[str]) -> str:
    days, years, others = [], [], []
    for piece in pieces:
        if day := _DAY.fullmatch(piece):
            days.append(day[1])
        elif _YEAR.fullmatch(piece):
            years.append(piece)
        else:
            others.append(piece)
    rest = " ".join(others)
    if len(days) == 1:
        if month := _NUMERIC_MONTH.fullmatch(rest):
            return f"{month[1] or month[4]}-{month[2] or month[3]}-{days[0]}"
        return " ".join([days[0], rest, *years])
    if years and not days:
        return (
            f"{years[0]}-{rest.replace('/', '-')}"
            if rest[:2].isdigit() and not rest[-1].isalpha()
            else f"{rest} {years[0]}"
        )
    return ""
