"""Pages with a label for each block, and altered copies that teach the rarer kinds of page."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np
from msgspec import structs

from udfs.extract.layout import Box, Layout
from udfs.extract.words import Floats

_UNSPACED = "\u3041-\u30fa\u3400-\u9fff\uac00-\ud7a3"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_SHINGLE = 4
_HTML5_TAGS = {"article", "main", "section", "header", "footer", "nav", "aside", "figure"}


@dataclass
class Example:
    layout: Layout
    labels: Floats  # the share of each block that is main text
    tokens: Floats  # in each block; 0 where the label is in doubt
    weight: float
    page_type: str
    type_weight: float
    altered: bool = False
    knows_words: bool = True  # False stands in for a language that the lexicon lacks
    language: str | None = None

    @property
    def paragraphs(self) -> list[int]:
        """Of an article's story."""
        is_prose = (self.labels > 0.5) & (self.tokens > 12)
        return np.flatnonzero(is_prose).tolist() if self.page_type == "article" else []


def changed(layout: Layout, **fields: Any) -> Layout:
    layout = copy(layout)
    for name, value in fields.items():
        setattr(layout, name, value)
    return layout


def _with_head(layout: Layout, meta: dict[str, str]) -> Layout:
    """With that for all of its metadata."""
    return changed(layout, meta=meta, schema_types=set(), json_ld=[], things=[])


def _shingles(tokens: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[shift:] for shift in range(_SHINGLE)), strict=False))


def label_blocks(layout: Layout, text: str) -> tuple[Floats, Floats]:
    """The share of each block's tokens that lie in a run shared with `text`, and their number."""
    by_block = [_TOKEN.findall(block.text) for block in layout.blocks]
    counts = np.array([len(tokens) for tokens in by_block], np.intp)
    owner = np.arange(len(counts)).repeat(counts)
    wanted = Counter(_shingles(_TOKEN.findall(text)))
    shingles = _shingles([token for tokens in by_block for token in tokens])
    hits = np.array([shingle in wanted for shingle in shingles])
    if not hits.any():
        return np.zeros(len(counts)), counts.astype(float)
    # Where the page repeats a passage, the copy among the most main text is the one meant.
    running, at = np.concatenate([[0], hits.cumsum()]), hits.nonzero()[0]
    company = running[np.minimum(at + 150, len(hits))] - running[np.maximum(at - 150, 0)]
    company = np.bincount(owner[at], company)[owner[at]] / np.bincount(owner[at])[owner[at]]
    for position in at[np.argsort(-company, kind="stable")].tolist():
        wanted[shingles[position]] -= 1
        hits[position] = wanted[shingles[position]] >= 0
    shared = np.bincount(owner, np.convolve(hits, np.ones(_SHINGLE)) > 0, len(counts))
    lines = {tuple(_TOKEN.findall(line)) for line in text.splitlines()}
    labels = np.clip((shared / np.maximum(counts, 1) - 0.25) / 0.6, 0, 1)
    for index, tokens in enumerate(by_block):
        if 0 < len(tokens) < _SHINGLE and tuple(tokens) in lines:
            labels[index] = max(labels[index], labels[max(index - 3, 0) : index + 4].mean())
    return labels, counts.astype(float)


def altered_copies(example: Example, random: Random) -> Iterator[Example]:
    example = replace(example, altered=True, type_weight=example.type_weight / 3)
    yield disguised(example, random)
    if example.page_type == "forum":
        yield disguised(_terse(example, random), random)
    if example.page_type != "article":
        return
    if random.random() < 0.3:
        yield _front(example, random)
    main = np.flatnonzero((example.labels > 0.5) & (example.tokens > 12))
    if len(main) > 3:
        # A brief: the page as it would be with only its first sentences.
        last = main[random.choice([0, 0, 1, 2])]
        order = np.arange(len(example.labels))
        brief = only(example, (order <= last) | (order > main[-1]) & (example.labels < 0.5))
        brief.weight *= 0.3
        brief.type_weight *= 0.5
        yield brief if random.random() < 0.5 else disguised(brief, random)
    if len(main) > 8 and random.random() < 0.4:
        yield _in_sections(example, random)
    if len(main) and random.random() < 0.6:
        yield bare_page(example, random)
    if len(main):
        yield disguised(_on_a_small_site(example, random), random)


def only(example: Example, stays: np.ndarray) -> Example:
    layout = example.layout
    moved = [0, *stays.cumsum().tolist()]
    headline = layout.headline
    shorter = changed(
        layout,
        blocks=[block for block, stay in zip(layout.blocks, stays, strict=True) if stay],
        boxes=[
            structs.replace(box, start=moved[box.start], end=moved[box.end]) for box in layout.boxes
        ],
        headline=moved[headline] if headline is not None and stays[headline] else None,
    )
    return replace(
        example, layout=shorter, labels=example.labels[stays], tokens=example.tokens[stays]
    )


def disguised(example: Example, random: Random) -> Example:
    """As an older or foreign site would write it: fewer telling names, tags and words."""
    lost = random.choice([0.3, 0.7, 1.0])
    plain = random.random() < 0.7
    breaks = random.random() < 0.25
    names = {name: "" if random.random() < lost else name for name in _names(example.layout)}
    boxes = [
        structs.replace(
            box,
            names=names[box.names],
            tag="div"
            if (plain and box.tag in _HTML5_TAGS) or (breaks and box.tag == "p")
            else box.tag,
        )
        for box in example.layout.boxes
    ]
    headline = example.layout.headline if random.random() < 0.9 else None
    layout = changed(example.layout, boxes=boxes, headline=headline)
    if plain:
        layout = _with_head(layout, {"description": layout.meta.get("description", "")})
    if random.random() < 0.3:
        layout = changed(layout, url="")
    return replace(example, layout=layout, weight=example.weight / 2, knows_words=lost == 0.3)


def _on_a_small_site(example: Example, random: Random) -> Example:
    """With only a few blocks of the template, and those mostly its sentences."""
    is_main = example.labels > 0.5
    stays = is_main & (is_main.cumsum() <= random.choice([3, 5, 8, 20]))
    others = np.flatnonzero((example.labels < 0.1) & (example.tokens > 0))
    odds = [6 if example.tokens[index] > 6 else 1 for index in others]
    stays[random.choices(others, odds, k=random.randint(2, 12)) if odds else []] = True
    stays[[index for index in others if example.tokens[index] > 6][-1:]] = True  # the footer's
    if example.layout.headline is not None:
        stays[example.layout.headline] = True
    return only(example, stays)


def _in_sections(example: Example, random: Random) -> Example:
    """With a stretch of the story moved into boxes of its own, as between two advertisements."""
    layout, story = example.layout, example.paragraphs
    first = random.choice(story[1:])
    last = random.choice([story[-1], *(index for index in story if index >= first)])
    parent = layout.boxes[layout.blocks[first].box].parent
    inside = [
        number
        for number, box in enumerate(layout.boxes)
        if number and box.parent == parent and first <= box.start < box.end <= last + 1
    ]
    if not inside:
        return disguised(example, random)
    # The new boxes take the place of the first one inside, since a parent comes before its child.
    at, levels = inside[0], random.randint(1, 3)
    span = layout.boxes[at].start, layout.boxes[inside[-1]].end
    names = [random.choice(["", "", "section", "block", "wrap", "x1f"]) for _ in range(levels)]
    added = [Box("div", names[n], at + n - 1 if n else parent, 0, *span) for n in range(levels)]
    boxes = [
        structs.replace(box, parent=box.parent + levels * (box.parent >= at))
        for box in layout.boxes
    ]
    for number in inside:
        boxes[number].parent = at + levels - 1
    blocks = [structs.replace(b, box=b.box + levels * (b.box >= at)) for b in layout.blocks]
    layout = changed(layout, blocks=blocks, boxes=boxes[:at] + added + boxes[at:])
    return replace(example, layout=layout, weight=example.weight / 2)


def _terse(example: Example, random: Random) -> Example:
    """A thread of one-line posts."""
    blocks = [
        structs.replace(block, text=block.text[: random.randint(15, 90)]) if label > 0.5 else block
        for block, label in zip(example.layout.blocks, example.labels, strict=True)
    ]
    tokens = np.where(example.labels > 0.5, np.minimum(example.tokens, 10), example.tokens)
    return replace(example, layout=changed(example.layout, blocks=blocks), tokens=tokens)


def _front(example: Example, random: Random) -> Example:
    """A section's front page: the site's menus and teasers, with no story among them."""
    layout = example.layout
    main = np.flatnonzero(example.labels > 0.5)
    order = np.arange(len(example.labels))
    first = min(main[0], main[0] if layout.headline is None else layout.headline)
    is_link = np.array([block.is_mostly_links for block in layout.blocks])
    is_short = np.array([len(block.text) < 150 for block in layout.blocks])
    stays = (order < first) | (order > main[-1]) & (is_link | is_short)
    if not stays.any():
        return disguised(example, random)
    front = only(example, stays)
    url = "/".join(layout.url.split("/")[:3]) + random.choice(
        ["/", "/world", "/news/local/", "/a/1"]
    )
    layout = _with_head(changed(front.layout, url=url, title="World"), {})
    return replace(front, layout=layout, page_type="listing", weight=0.0)


def _names(layout: Layout) -> list[str]:
    return list(dict.fromkeys(box.names for box in layout.boxes))


def bare_page(example: Example, random: Random) -> Example:
    """As written by hand: the headline and the start of the main text, straight in <body>."""
    stays = example.labels > 0.5
    stays &= stays.cumsum() <= random.choice([1, 2, 3, 6, 15, 40])
    if example.layout.headline is not None:
        stays[example.layout.headline] = True
    bare = only(example, stays)
    old = bare.layout
    boxes = [Box("body", "", 0, 0, 0, len(old.blocks))]
    if wrapper := random.choice(["", "article", "div", "main"]):
        boxes.append(Box(wrapper, "", 0, 1, 0, len(old.blocks)))
    top, blocks = len(boxes) - 1, []
    for index, block in enumerate(old.blocks):
        blocks.append(structs.replace(block, box=len(boxes), inline_names=""))
        boxes.append(Box(old.boxes[block.box].tag, "", top, top + 1, index, index + 1))
    url = random.choice(["", "https://site.example/", "https://site.example/page.html", old.url])
    layout = _with_head(changed(old, blocks=blocks, boxes=boxes, url=url), {})
    return replace(bare, layout=layout, weight=bare.weight / 3)
