"""The main text of a page that scripts fill in, from what its HTML holds but does not show."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from udfs.compiled.pages import walk
from udfs.extract.data_blocks import Story, stories_in_data
from udfs.extract.layout import Layout
from udfs.extract.limits import check_markup
from udfs.extract.model import PageRefused
from udfs.extract.punctuation import measure_punctuation
from udfs.extract.titles import Titles

# Sizes are in UTF-8. If a page shows more main text than this, its data is not read.
MAX_SHOWN = 1200
# A framework's state is large, so past this only JSON-LD is read.
MAX_SHOWN_BY_A_SHELL = 450
# Room for a notice such as "Loading".
MAX_SHELL_TEXT = 100
# Where nothing ties a story to the page, the page must show next to none, and the story be long.
MAX_SHOWN_UNVOUCHED, MIN_UNVOUCHED = 200, 250
_TITLE_WORD = re.compile(r"[\u3400-\u9fff]{2}|[^\W\d\u3400-\u9fff]{4,}")


def read_unshown(layout: Layout, titles: Titles) -> Story | None:
    """Make a story in the page's data its main text, if that is far more than the page shows."""
    texts = [block.text for block in layout.blocks if block.kept]
    shown = len("".join(texts)[: MAX_SHOWN + 1].encode())
    body = layout.tree.body
    if shown > MAX_SHOWN or body is None:
        return None
    if shown > MAX_SHOWN_BY_A_SHELL:
        sources = [source for source in layout.json_ld if '"articleBody"' in source]
    else:
        sources = [script.text() for script in layout.tree.css("script:not([src])")]
    stories = list(stories_in_data(sources, layout.url, titles))
    story = max(stories, key=lambda each: (each.is_vouched_for, len(each.html)), default=None)
    holder = _parsed(story.html) if story else None
    if story is None or holder is None:
        return None
    lines = [block.text for block in walk(holder.parser).blocks]
    size = sum(len(line.encode()) for line in lines)
    if size < 2 * shown or measure_punctuation(lines).prose_share < 0.6:
        return None
    if not story.is_vouched_for:
        # A shell may have only the site's name for a title. A list has many titled stories.
        is_alone = {each.title for each in stories} - {""} == {story.title}
        is_likely = is_alone if story.title else _is_about(layout.title or "", lines)
        if shown > MAX_SHOWN_UNVOUCHED or size < MIN_UNVOUCHED or not is_likely:
            return None
        if story.title and layout.headline_agreement > 0.75:
            return None
    _append(layout, body, holder)
    return story._replace(title=story.title.encode("utf-8", "replace").decode())


def _parsed(html: str) -> LexborNode | None:
    markup = f"<article>{html}".encode("utf-8", "replace")
    try:
        check_markup(markup)
    except PageRefused:
        return None
    return LexborHTMLParser(markup).css_first("article")


def _is_about(title: str, lines: list[str]) -> bool:
    words, text = set(_TITLE_WORD.findall(title.lower())), " ".join(lines).lower()
    return len(words) > 1 and 2 * sum(word in text for word in words) >= len(words)


def _append(layout: Layout, body: LexborNode, story: LexborNode) -> None:
    """At the end of the page, where it moves no other block."""
    body.insert_child(story)
    walked = walk(layout.tree)
    for block, old in zip(walked.blocks, layout.blocks, strict=False):
        block.score, block.decided_by = old.score, "in_data" if old.kept else old.decided_by
    for block in walked.blocks[len(layout.blocks) :]:
        is_caption = walked.boxes[block.box].tag == "figcaption"
        block.kept = bool(block.text) and not is_caption and block.text != layout.title
        block.score, block.decided_by = float(block.kept), "in_data"
    layout.blocks, layout.boxes, layout.is_from_data = walked.blocks, walked.boxes, True


def text_or_description(layout: Layout, text: str) -> str:
    """The text, or the description in its place if the page shows next to nothing."""
    if len(text) >= MAX_SHELL_TEXT or text.endswith((".", "。")):
        return text
    if sum(len(block.text) for block in layout.blocks) >= MAX_SHELL_TEXT:
        return text
    description = layout.meta.get("og:description") or layout.meta.get("description", "")
    lines = (" ".join(line.split()) for line in description.splitlines())
    return max(text, "\n".join(filter(None, lines)), key=len)
