"""Finding the block that shows the headline: the one that the page's titles agree with."""

import re

from udfs.compiled.blocks import headline_candidates, prose_before
from udfs.extract.choose.story import SENTENCE_ENDS
from udfs.extract.dates.spellings import find_dates
from udfs.extract.layout import STARTS_BOLD, Block, Layout
from udfs.extract.render.type_setting import PERMALINK_SIGNS
from udfs.extract.titles import MAX_TITLE, Titles, comparable, is_site, leads_home

_TITLE_NAMES = re.compile(r"tit|headline|heading|subject", re.I)
_MASTHEAD_NAMES = re.compile(r"logo|brand|site-?_?(?:title|name)|blog-?(?:title|name)", re.I)
_HEADING_WEIGHT = {"h1": 3.0, "h2": 1.6, "h3": 1.0, "h4": 0.7, "h5": 0.5, "h6": 0.5}
_CRUMB = re.compile(r"[>»›〉＞]")  # a trail of links may end in the headline
_UNSEEN = re.compile(r"[\u200b\ufeff\ue000-\uf8ff]")  # zero-width spaces, and icons
# In characters. A block that opens like one of the titles may be the headline.
_OPENING = 5
# Under this, only an <h1> can be the headline.
MIN_AGREEMENT = 0.3
# Far more headings than come before any real headline.
MAX_CANDIDATES = 200
# Blocks above the story, and the least that one must look like a headline: bold will do.
REACH, MIN_LOOKS = 8, 0.3
# An <h1> that matches the title and has prose after it.
SURE_SCORE = 8.8
# In UTF-8: two or three words.
MAX_SECTION_NAME = 24


def find_headline(layout: Layout, titles: Titles) -> None:
    """Set `headline`, and a first `title` for the classifier to compare blocks with."""
    blocks, boxes = layout.blocks, layout.boxes
    openings = {part[:_OPENING].lower() for title in titles.all for part in title.parts}
    candidates = headline_candidates(layout, _HEADING_WEIGHT, openings, _OPENING)
    prose = prose_before(blocks)
    best, is_titled = 2.0, any(title.core for title in titles.all)
    for index in candidates[:MAX_CANDIDATES]:
        block = blocks[index]
        if len(block.text) > MAX_TITLE or not (key := comparable(block.text)):
            continue
        if not is_titled and is_site(key, titles.site_names):
            continue
        agreement = titles.agreement(key)
        if agreement < MIN_AGREEMENT and boxes[block.box].tag != "h1" and is_titled:
            continue
        prose_ahead = prose[min(index + 16, len(blocks))] - prose[index + 1]
        score = 5 * agreement + _looks(layout, block) - 4 * is_site(key, titles.site_names)
        score += min(prose_ahead / 200, 1.2) - 2 * prose[index] / (prose[-1] + 1)
        score += index == 0 and not titles.all  # a fragment opens with its heading
        if score > best:
            layout.headline, layout.headline_agreement, best = index, agreement, score
            if score > SURE_SCORE:
                break
    layout.title = shown_headline(layout) or titles.shared.core or titles.window.core or None


def find_headline_above_text(layout: Layout, titles: Titles) -> None:
    """Where the titles only name the site, the headline is what looks like one, above the story."""
    blocks = layout.blocks
    opening = _opening(layout)
    best = MIN_LOOKS
    for index in range(max(opening - REACH, 0), opening):
        block = blocks[index]
        key = comparable(block.text[:MAX_TITLE])
        digits = sum(map(str.isdigit, key))
        if 8 < len(key.encode()) < 200 and 3 * digits < len(key) and not block.linked:
            looks = _looks(layout, block) + 0.6 * _is_in_title_box(layout, block)
            if looks >= best and not is_site(key, titles.site_names):
                layout.headline, best = index, looks
    if layout.headline is not None:
        blocks[layout.headline].kept = False


def is_replaced_below(layout: Layout) -> bool:
    """Move the headline from a section's name, such as "Press releases", to the story under it.

    The story's is then the only heading of its rank, lies in another box, and has the date.
    """
    blocks, boxes, banner = layout.blocks, layout.boxes, layout.headline
    if banner is None or len(blocks[banner].text.encode()) > MAX_SECTION_NAME:
        return False
    opening = _opening(layout)
    above = range(max(opening - REACH, banner + 1), opening)
    index = next((i for i in above if boxes[blocks[i].box].tag in ("h1", "h2", "h3")), None)
    if index is None or blocks[index].linked or len(blocks[index].text) <= len(blocks[banner].text):
        return False
    box = boxes[blocks[index].box]
    if (
        boxes[boxes[blocks[banner].box].parent].end > opening
        or any(block.kept and boxes[block.box].tag == box.tag for block in blocks[opening:])
        or not any(find_dates(block.text[:MAX_TITLE]) for block in blocks[index + 1 : opening])
    ):
        return False
    layout.headline, blocks[index].kept = index, False
    return True


def _opening(layout: Layout) -> int:
    kept = (
        i
        for i, block in enumerate(layout.blocks)
        if block.kept and block.text.endswith(SENTENCE_ENDS)
    )
    return next(kept, 0)


def _is_in_title_box(layout: Layout, block: Block) -> bool:
    box = layout.boxes[block.box]
    for _ in range(4):
        box = layout.boxes[box.parent]
        if box.end - box.start <= 2 and _TITLE_NAMES.search(box.names[:200]):
            return True
    return False


def shown_headline(layout: Layout) -> str:
    if layout.headline is None:
        return ""
    block = layout.blocks[layout.headline]
    text = _CRUMB.split(block.text)[-1] if len(block.anchors) > 1 else block.text
    return " ".join(_UNSEEN.sub("", text).strip(f" {PERMALINK_SIGNS}").split())


def _looks(layout: Layout, block: Block) -> float:
    """How much a block's markup is that of a headline, not of a menu item or a masthead."""
    box = layout.boxes[block.box]
    names = f"{box.names[:200]} {block.inline_names[:200]}"
    href = block.anchors[0].href if block.anchors else ""
    return (
        _HEADING_WEIGHT.get(box.tag, 0.0)
        + 0.6 * bool(_TITLE_NAMES.search(names))
        + 0.3 * bool(block.marks & STARTS_BOLD)
        - 0.8 * bool(block.linked and not href.startswith("#"))
        - 1.0 * (box.tag == "li")
        - 1.0 * ("undisplayed" in names)
        - 2.0 * bool(_MASTHEAD_NAMES.search(f"{names} {layout.boxes[box.parent].names[:200]}"))
        - 3.0 * leads_home(href)
    )
