"""Made-up pages: real articles with other pages' comments, teasers, prompts and stories put in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec import structs

from tools.page.examples import Example, bare_page, changed, disguised, only
from udfs.extract.choose.cues import TEXT_CUES
from udfs.extract.layout import Anchor, Block, Box
from udfs.language.detect import detect_language

_TELLING = " ".join(TEXT_CUES[kind] for kind in ("related", "promo", "legal", "biography"))
_KINDS_OF_CARD = 2 * ["teasers", "comments"] + ["appended"] + 3 * ["parts"]
_TELLING_WORDS = frozenset(_TELLING.split())


class Piece(NamedTuple):
    """Blocks with their boxes, numbered from 0. The first box holds the others."""

    blocks: list[Block]
    boxes: list[Box]


class Furniture:
    """What some pages have beside their stories, by language."""

    def __init__(self, examples: list[Example]) -> None:
        self._lines: dict[str | None, list[Block]] = defaultdict(list)
        self._sections: dict[str | None, list[Piece]] = defaultdict(list)
        self._stories: dict[str | None, list[Example]] = defaultdict(list)
        for example in examples:
            if len(story := _paragraphs(example)) > 2:
                language = _language(example, story)
                self._lines[language] += list(_lines(example, story))[:6]
                self._sections[language] += list(_sections(example, story))[:4]
                if example.layout.headline is not None:
                    self._stories[language].append(example)

    def put_in(self, example: Example, random: Random) -> Iterator[Example]:
        """The page in its own template, and written by hand."""
        if len(story := _paragraphs(example)) < 3:
            return
        language = _language(example, story)
        others = [other for other in self._stories[language] if other is not example]
        own = replace(example, altered=True, weight=example.weight / 2)
        own.type_weight /= 10  # or a thread would pass for a story with its comments
        if random.random() < 0.3:  # a brief is outweighed by what follows it
            order, last = np.arange(len(own.labels)), story[random.randrange(3)]
            own = only(own, (order <= last) | (order > story[-1]) & (own.labels < 0.5))
        for made in (own, bare_page(own, random)) if len(others) > 3 else ():
            if not (story := _paragraphs(made)):
                continue
            box = made.layout.boxes[made.layout.blocks[story[-1]].box]
            if box.end - box.start > 1:
                continue  # its paragraphs have no boxes to put anything between
            label = 0
            if made is own and self._sections[language] and random.random() < 0.5:
                piece = random.choice(self._sections[language])
                piece = _unnamed(piece) if random.random() < 0.6 else piece
            else:
                kind = random.choice(_KINDS_OF_CARD)
                piece, label = _cards(made, box, kind, others, random), int(kind == "parts")
            made = _inserted(made, piece, box.parent, box.end, label)
            made = self._with_lines(made, story, language, random)
            yield disguised(made, random) if random.random() < 0.3 else made

        if len(others) > 3 and own.layout.headline is not None and random.random() < 0.3:
            yield _list_of_posts(own, others, random)

    def _with_lines(
        self, made: Example, story: list[int], language: str | None, random: Random
    ) -> Example:
        for after in sorted({story[-1], random.choice(story)}, reverse=True):
            box = made.layout.boxes[made.layout.blocks[after].box]
            if self._lines[language] and box.end == after + 1 and random.random() < 0.4:
                piece = Piece([random.choice(self._lines[language])], [_like(box, 0, 0, 0)])
                made = _inserted(made, piece, box.parent, after + 1, 0)
        return made


def _paragraphs(example: Example) -> list[int]:
    is_prose = (example.labels > 0.5) & (example.tokens > 12)
    return np.flatnonzero(is_prose).tolist() if example.page_type == "article" else []


def _language(example: Example, story: list[int]) -> str | None:
    return detect_language(" ".join(example.layout.blocks[i].text[:200] for i in story[:4]), "")


def _moved(example: Example, block: Block, box: int) -> Block:
    """A link within the site stays one on whichever site it is put."""
    is_on_site = example.layout.addresses.is_on_site
    anchors = [structs.replace(a, href="/a") if is_on_site(a.href) else a for a in block.anchors]
    return structs.replace(block, box=box, anchors=anchors)


def _lines(example: Example, story: list[int]) -> Iterator[Block]:
    """Lines in and just after a story that their own words or links give away."""
    for index in range(story[0], min(story[-1] + 10, len(example.labels))):
        block = example.layout.blocks[index]
        if example.labels[index] < 0.1 and 5 < example.tokens[index] < 90:
            words = {
                *block.text.lower().split(),
                *map("".join, zip(block.text, block.text[1:], strict=False)),
            }
            telling = len(words & _TELLING_WORDS)
            if telling + (0.3 * len(block.text) < block.linked) > 1:
                yield _moved(example, block, 0)


def _sections(example: Example, story: list[int]) -> Iterator[Piece]:
    """The boxes after a story that have prose, and none of the story."""
    layout, end = example.layout, story[-1] + 1
    for number, box in enumerate(layout.boxes):
        if box.start < end or not 1 < box.end - box.start <= 50 or box.start > story[-1] + 80:
            continue
        blocks, end = layout.blocks[box.start : box.end], box.end
        prose = sum(len(block.text.encode()) > 80 and not block.linked for block in blocks)
        if prose and example.labels[box.start : box.end].max() < 0.1:
            inner = layout.boxes[number : max(block.box for block in blocks) + 1]
            boxes = [
                structs.replace(
                    each,
                    parent=max(each.parent - number, 0),
                    depth=each.depth - box.depth,
                    start=each.start - box.start,
                    end=each.end - box.start,
                )
                for each in inner
            ]
            yield Piece([_moved(example, block, block.box - number) for block in blocks], boxes)


def _unnamed(piece: Piece) -> Piece:
    blocks = [structs.replace(block, inline_names="") for block in piece.blocks]
    return Piece(blocks, [structs.replace(box, names="") for box in piece.boxes])


def _like(box: Box, parent: int, depth: int, start: int) -> Box:
    return Box(box.tag, box.names, parent, depth, start, start + 1)


def _cards(
    example: Example, paragraph: Box, kind: str, others: list[Example], random: Random
) -> Piece:
    """Other stories, set out as teasers, comments, appended stories, or parts of this one."""
    layout = example.layout
    heading = Box(random.choice(["h2", "h3", "h3", "h4"]), "", 0, 0, 0)
    headline = layout.boxes[layout.blocks[layout.headline or 0].box]
    wrapper = random.choice(["div", "div", "section", "article" if kind != "parts" else "div"])
    is_cut, has_reply, has_date, is_linked = (random.random() < 0.5 for _ in range(4))
    blocks: list[Block] = []
    boxes = [Box("div", "", 0, 0, 0)]

    def add(text: str, style: Box, parent: int, href: str = "") -> None:
        anchors = [Anchor(href, text, None)] if href else []  # type: ignore[arg-type]
        boxes.append(_like(style, parent, boxes[parent].depth + 1, len(blocks)))
        blocks.append(Block(text, None, anchors, box=len(boxes) - 1, linked=len(text) * bool(href)))  # type: ignore[arg-type]

    cue = {"teasers": "related", "comments": "comment"}.get(kind)
    if cue and (random.random() < 0.5 or not (has_reply if kind == "comments" else is_cut)):
        words = TEXT_CUES[cue].split()
        add(random.choice(["{}", "{}", "3 {}"]).format(random.choice(words).title()), heading, 0)
    for other in random.sample(others, random.randint(2, 4)):
        title = other.layout.blocks[other.layout.headline or 0].text
        texts = [other.layout.blocks[index].text for index in _paragraphs(other)]
        date, card = f"{random.randint(1, 28)} March 2020", len(boxes)
        boxes.append(Box(wrapper, "", 0, 1, len(blocks)))
        if kind == "teasers":
            add(title, heading, card, "/a")
            texts = [texts[0][: random.randint(90, 220)] + "…"] if is_cut else [texts[0][:300]]
        elif kind == "comments":
            add(random.choice(title.split() or ["-"])[:12], paragraph, card)
            texts = [random.choice(texts)[:400]]
        elif kind == "appended":
            add(title, headline, card)
            texts = texts[: random.randint(1, 5)]
        else:  # sections, the entries of a round-up, or live updates
            if has_date and is_cut:
                add(f"10:{len(blocks):02}", paragraph, card)
            elif is_linked:
                add(title, heading, card, "/a" if has_date else "https://elsewhere.example/a")
            else:
                add(title, headline if has_date else heading, card)
            texts = texts[: random.randint(1, 3)]
        if kind == "appended" or (has_date and kind != "parts"):
            add(date, paragraph, card)
        for text in texts:
            add(text, paragraph, card)
        if has_reply and kind == "comments":
            add(random.choice(TEXT_CUES["comment"].split()).title(), paragraph, card, "#r")
        boxes[card].end = len(blocks)
    boxes[0].end = len(blocks)
    return Piece(blocks, boxes)


def _list_of_posts(example: Example, others: list[Example], random: Random) -> Example:
    """With no story before them, teasers are the main text."""
    is_headline = np.arange(len(example.labels)) == example.layout.headline
    page = bare_page(only(example, is_headline), random)
    heading = page.layout.blocks[0]
    title = max(heading.text.split(), key=len, default="")[:12]
    layout = changed(page.layout, blocks=[structs.replace(heading, text=title)], title=title)
    piece = _cards(page, Box("p", "", 0, 0, 0), "teasers", others, random)
    page = replace(page, layout=layout, page_type="listing", type_weight=0.1)
    return _inserted(page, piece, layout.boxes[heading.box].parent, 1, 1)


def _inserted(example: Example, piece: Piece, parent: int, at: int, label: int) -> Example:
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
    added = [structs.replace(block, box=first + block.box) for block in piece.blocks]
    headline = layout.headline and layout.headline + count * (layout.headline >= at)
    blocks = layout.blocks[:at] + added + layout.blocks[at:]
    return replace(
        example,
        layout=changed(layout, blocks=blocks, boxes=boxes, headline=headline),
        labels=np.insert(example.labels, at, np.full(count, label)),
        tokens=np.insert(example.tokens, at, [len(b.text.encode()) // 6 for b in added]),
    )
