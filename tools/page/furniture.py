"""Made-up pages: real articles with other pages' comments, teasers, prompts and stories put in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
from msgspec import structs

from tools.page.examples import Example, bare_page, changed, disguised, only
from tools.page.fit_words import aside_scores, asides_of
from tools.page.lines import PATTERNS, LineWriter, as_block
from tools.page.pieces import Piece, cut_out, inserted, moved, unnamed
from udfs.extract.layout import AFTER_BREAK, AFTER_IMAGE, STARTS_BOLD, STARTS_ITALIC, Block, Box
from udfs.extract.words import Floats

_KINDS_OF_CARD = 2 * ["teasers", "comments", "appended"] + 4 * ["parts"]
# The kinds of line that go before a story, amid it and after it. "real" ones are other pages'.
_BEFORE = 3 * ["byline", "date"] + 2 * ["byline", "caption", "real", "story"] + ["widget", "notice"]
_AMID = 2 * ["pointer", "story", "heading"] + ["address", "caption", "widget", "prompt", "related"]
_AFTER = 3 * ["sign_off", "real", "story"] + 2 * ["prompt"] + 3 * ["notice"]
_AFTER += ["byline", "pointer", "related", "widget", "comments"]
_OF_THE_STORY = ("story", "heading", "address")
# In tokens. A reader minds a stray line more than its length would suggest.
_LINE_WEIGHT = 25


class Furniture:
    """What some pages have beside their stories, by language."""

    def __init__(self, examples: list[Example], asides: Floats, writer: LineWriter) -> None:
        """`asides` are weights for wording, fitted without these pages."""
        self._writer = writer
        self._lines: dict[str | None, list[Block]] = defaultdict(list)
        self._sections: dict[str | None, list[Piece]] = defaultdict(list)
        self._stories: dict[str | None, list[Example]] = defaultdict(list)
        self._lists: list[Piece] = []
        for example in examples:
            if len(story := example.paragraphs) > 2:
                self._lines[example.language] += list(_telling_lines(example, asides))[:8]
                self._sections[example.language] += list(_sections(example, story))[:4]
                self._lists += list(_lists(example))[:3]
                if example.layout.headline is not None:
                    self._stories[example.language].append(example)

    def put_in(self, example: Example, random: Random) -> Iterator[Example]:
        """The page in its own template, and written by hand."""
        if len(story := example.paragraphs) < 3:
            return
        others = [other for other in self._stories[example.language] if other is not example]
        own = replace(example, altered=True, weight=example.weight / 2)
        own.type_weight /= 10  # or a thread would pass for a story with its comments
        for _ in range(3 if example.language == "zh" else 1):  # Chinese pages are scarce
            yield self._with_lines(_shortened(own, story, random.randint(3, 12)), random)
        if self._lists and random.random() < 0.3:
            yield self._with_a_list(_shortened(own, story, random.randint(1, 6)), random)
        if random.random() < 0.4:  # a brief is outweighed by what follows it
            own = _shortened(own, story, random.randint(1, 3))
        for made in (own, bare_page(own, random)) if len(others) > 3 else ():
            if not (story := made.paragraphs):
                continue
            box = made.layout.boxes[made.layout.blocks[story[-1]].box]
            if box.end - box.start > 1:
                continue  # its paragraphs have no boxes to put anything between
            label, sections = 0, self._sections[example.language]
            if made is own and sections and random.random() < 0.4:
                piece = random.choice(sections)
                piece = unnamed(piece) if random.random() < 0.6 else piece
            else:
                kind = random.choice(_KINDS_OF_CARD)
                piece = _cards(made, box, kind, others, self._writer, random)
                label = int(kind == "parts")
                if kind != "comments":
                    made = replace(made, type_weight=4 * made.type_weight)
            made = self._with_lines(made, random) if random.random() < 0.6 else made
            last = made.layout.boxes[made.layout.blocks[made.paragraphs[-1]].box]
            parent = made.layout.boxes[last.parent]
            is_outside = not label and parent.depth and random.random() < 0.3
            where = (parent.parent, parent.end) if is_outside else (last.parent, last.end)
            made = inserted(made, piece, *where, label)
            yield disguised(made, random) if random.random() < 0.3 else made

        if len(others) > 3 and own.layout.headline is not None and random.random() < 0.3:
            yield _list_of_posts(own, others, self._writer, random)

    def _with_a_list(self, made: Example, random: Random) -> Example:
        """With another story's list or table as the end of its own."""
        last = made.paragraphs[-1]
        number = made.layout.blocks[last].box
        box = made.layout.boxes[number]
        parent = box.parent if box.end - box.start == 1 else number
        return inserted(made, random.choice(self._lists), parent, last + 1, 1)

    def _with_lines(self, made: Example, random: Random) -> Example:
        """With lines that only their wording tells from the paragraphs beside them."""
        story = made.paragraphs
        places = [(story[-1], 1, _AFTER)] * random.choice([0, 1, 1, 1, 2, 3])
        places += [(each, 1, _AMID) for each in story[:-1] if random.random() < 0.9 / len(story)]
        places += [(story[0], 0, _BEFORE)] * random.choice([0, 0, 1, 1, 2])
        chosen = [(beside, offset, random.choice(kinds)) for beside, offset, kinds in places]
        # From the end, so that indexes hold. A closing line of the story goes before any aside.
        for beside, offset, kind in sorted(chosen, key=lambda c: (-c[0] - c[1], c[2] == "story")):
            for block in reversed(self._lines_of_kind(kind, made, random)):
                made = _beside(made, block, beside, offset, kind, random)
        return made

    def _lines_of_kind(self, kind: str, made: Example, random: Random) -> list[Block]:
        language = made.language if random.random() < 0.9 else random.choice(list(PATTERNS))
        if kind == "real" and self._lines[made.language]:
            block = random.choice(self._lines[made.language])
        elif kind == "address":
            block = self._writer.fill("{url}", "en")
        elif kind == "heading":
            block = self._writer.fill(random.choice(["{title}", "{name}", "{date}"]), "en")
        elif kind == "date":
            block = self._writer.write_date(language)
        else:
            block = self._writer.write("sign_off" if kind == "real" else kind, language)
        marks = random.choice([0, 0, 0, 0, STARTS_BOLD, STARTS_ITALIC])
        marks |= AFTER_IMAGE * (kind == "caption" and random.random() < 0.7)
        lines = [structs.replace(block, marks=marks, inline_names="")]
        stories = self._stories[made.language]
        if kind == "related" and stories:
            titles = (each.layout.title for each in random.choices(stories, k=random.randint(1, 4)))
            lines += [as_block(title, "/a") for title in titles if title]
        return lines


def _shortened(example: Example, story: list[int], paragraphs: int) -> Example:
    order, last = np.arange(len(example.labels)), story[:paragraphs][-1]
    return only(example, (order <= last) | (order > story[-1]) & (example.labels < 0.5))


def _beside(
    example: Example, block: Block, paragraph: int, offset: int, kind: str, random: Random
) -> Example:
    """With the block set out like a paragraph, and put before it (offset 0) or after it (1)."""
    number = example.layout.blocks[paragraph].box
    box = example.layout.boxes[number]
    if box.end - box.start == 1 and number:
        style = Box(random.choice(["h2", "h3", "h4"]), "", 0, 0, 0) if kind == "heading" else box
        piece, parent = Piece([block], [_like(style, 0, 0, 0)]), box.parent
    else:  # line breaks part the paragraphs
        block = structs.replace(block, marks=block.marks | AFTER_BREAK)
        piece, parent = Piece([block], []), number
    made = inserted(example, piece, parent, paragraph + offset, int(kind in _OF_THE_STORY))
    made.tokens[paragraph + offset] = max(made.tokens[paragraph + offset], _LINE_WEIGHT)
    return made


def _telling_lines(example: Example, asides: Floats) -> Iterator[Block]:
    """The page's own asides, where their wording gives them away."""
    blocks = [example.layout.blocks[index] for index in asides_of(example)]
    for block, score in zip(blocks, aside_scores([b.text for b in blocks], asides), strict=True):
        if score > 1 and len(block.text.encode()) > 20:
            yield moved(example, block, 0)


def _sections(example: Example, story: list[int]) -> Iterator[Piece]:
    """The boxes after a story that have prose, and none of the story."""
    layout, end = example.layout, story[-1] + 1
    for number, box in enumerate(layout.boxes):
        if box.start < end or not 1 < box.end - box.start <= 50 or box.start > story[-1] + 80:
            continue
        blocks, end = layout.blocks[box.start : box.end], box.end
        prose = sum(len(block.text.encode()) > 80 and not block.linked for block in blocks)
        if prose and example.labels[box.start : box.end].max() < 0.1:
            yield cut_out(example, number)


def _lists(example: Example) -> Iterator[Piece]:
    """A story's lists, tables and quotations whose lines are short, and so resemble asides."""
    for number, box in enumerate(example.layout.boxes):
        if box.tag in ("ul", "ol", "table", "blockquote") and 1 < box.end - box.start <= 80:
            inside = slice(box.start, box.end)
            if example.labels[inside].mean() > 0.8 and np.median(example.tokens[inside]) < 12:
                yield cut_out(example, number)


def _like(box: Box, parent: int, depth: int, start: int) -> Box:
    return Box(box.tag, box.names, parent, depth, start, start + 1)


def _cards(
    example: Example,
    paragraph: Box,
    kind: str,
    others: list[Example],
    writer: LineWriter,
    random: Random,
) -> Piece:
    """Other stories, set out as teasers, comments, appended stories, or parts of this one."""
    layout = example.layout
    language = example.language if random.random() < 0.7 else random.choice(list(PATTERNS))
    heading = Box(random.choice(["h2", "h3", "h3", "h4"]), "", 0, 0, 0)
    headline = layout.boxes[layout.blocks[layout.headline or 0].box]
    wrapper = random.choice(["div", "div", "section", "article" if kind != "parts" else "div", ""])
    is_cut, has_reply, has_date, is_linked = (random.random() < 0.5 for _ in range(4))
    title_style = heading if random.random() < 0.7 else paragraph
    blocks: list[Block] = []
    boxes = [Box("div", "", 0, 0, 0)]

    def add(text: str, style: Box, parent: int, href: str = "") -> None:
        boxes.append(_like(style, parent, boxes[parent].depth + 1, len(blocks)))
        blocks.append(structs.replace(as_block(text, href), box=len(boxes) - 1))

    label = {"teasers": "related", "comments": "comments"}.get(kind)
    is_plain = has_reply if kind == "comments" else is_cut
    is_labelled = label is not None and (random.random() < 0.5 or not is_plain)
    if label and is_labelled:
        add(writer.write(label, language).text, heading, 0)
    is_signed = not is_labelled or random.random() < 0.8
    signature = random.choice(["{name}", "{word}{|{n}}", "{name} {says|wrote}:", "{name}, {date}"])
    for other in random.sample(others, random.randint(1 if kind == "appended" else 2, 4)):
        title = other.layout.blocks[other.layout.headline or 0].text
        texts = [other.layout.blocks[index].text for index in other.paragraphs]
        card = len(boxes) if wrapper else 0
        boxes += [Box(wrapper, "", 0, 1, len(blocks))] if wrapper else []
        if kind == "teasers":
            add(title, title_style, card, "/a")
            texts = [texts[0][: random.randint(90, 220)] + "…"] if is_cut else [texts[0][:300]]
        elif kind == "comments":
            if is_signed:
                add(writer.fill(signature, "en").text, paragraph, card)
            texts = [random.choice(texts)[:400]]
        elif kind == "appended":
            add(title, headline if is_cut or wrapper != "article" else heading, card)
            texts = texts[: random.randint(1, 5)]
        else:  # sections, the entries of a round-up, of a diary, or live updates
            if has_date and is_cut:
                stamp = writer.fill("{date}" if is_linked else "{time}", "en").text
                add(stamp, heading if is_linked else paragraph, card)
            elif is_linked:
                is_own = has_date and has_reply
                add(title, heading, card, "/a" if is_own else "https://elsewhere.example/a")
            else:
                add(title, headline if has_date else heading, card)
            texts = texts[: random.randint(1, 3)]
        if kind == "appended" or (has_date and kind != "parts" and is_signed):
            add(writer.write_date(language).text, paragraph, card)
        for text in texts:
            add(text, paragraph, card)
        if has_reply and kind == "comments":
            add(writer.write("reply", language).text, paragraph, card, "#r")
        boxes[card].end = len(blocks)
    boxes[0].end = len(blocks)
    return Piece(blocks, boxes)


def _list_of_posts(
    example: Example, others: list[Example], writer: LineWriter, random: Random
) -> Example:
    """With no story before them, teasers are the main text."""
    is_headline = np.arange(len(example.labels)) == example.layout.headline
    page = bare_page(only(example, is_headline), random)
    heading = page.layout.blocks[0]
    title = max(heading.text.split(), key=len, default="")[:12]
    layout = changed(page.layout, blocks=[structs.replace(heading, text=title)], title=title)
    piece = _cards(page, Box("p", "", 0, 0, 0), "teasers", others, writer, random)
    page = replace(page, layout=layout, page_type="listing", type_weight=0.1)
    return inserted(page, piece, layout.boxes[heading.box].parent, 1, 1)
