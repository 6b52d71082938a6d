"""Single lines that the model can take for the story's: pointers, captions and credits."""

from collections.abc import Iterator
from urllib.parse import unquote

from udfs.extract.choose.story import MAX_LABEL, MAX_LINKS, POINTER, SENTENCE_ENDS, Story
from udfs.extract.layout import IS_CODE
from udfs.extract.vocabulary import any_of

_CAPTION = any_of("phrases", "caption")
_CREDIT = any_of("phrases", "credit", before=r"[\W_]{0,4}")
MAX_CREDIT, MAX_POINTER = 130, 220  # in characters
# The model is at least this sure of a heading that belongs to the story.
SURE = 0.8
# So many blocks at either end of the story may be a credit, or give its address.
MARGIN = 6


def pointers(story: Story) -> Iterator[int]:
    """ "Read more:" with its link, or as a label over links."""
    blocks, labels = story.blocks, set[int]()
    for index in story.kept:
        if blocks[index].is_mostly_links:
            # A label that the model saw through may still lead links that it did not.
            labels.add(max(index - 1, 0))
            is_short = len(blocks[index].text) <= MAX_POINTER
            if is_short and POINTER.match(story.plain(index)) and story.may_be_the_sites(index):
                yield index
        elif len(blocks[index].text) <= MAX_LABEL and story.may_be_the_sites(index):
            labels.add(index)
    for label in labels:
        end, limit = label + 1, min(label + MAX_LINKS, len(blocks))
        while end < limit and (blocks[end].is_mostly_links or not blocks[end].text):
            end += 1
        has_links = any(block.text for block in blocks[label + 1 : end])
        if has_links and len(blocks[label].text) <= MAX_LABEL and POINTER.match(story.plain(label)):
            yield from range(label, end)


def captions(story: Story) -> list[int]:
    """Unless they are much of the text, as in a story told in pictures."""
    boxes, blocks, kept = story.boxes, story.blocks, story.kept
    found = [
        index
        for index in kept
        if (box := boxes[blocks[index].box]).tag == "figcaption"
        or boxes[box.parent].tag == "figcaption"
        or _CAPTION.match(blocks[index].text)
    ]
    return found if 4 * len(found) <= len(kept) else []


def _margins(story: Story) -> set[int]:
    return {*story.kept[:MARGIN], *story.kept[-MARGIN:]}


def credits(story: Story) -> Iterator[int]:
    """The model has seen few Chinese pages, and misses some of their bylines."""
    for index in _margins(story):
        block = story.blocks[index]
        # 记者： also opens an interviewer's question.
        is_short = len(block.text) <= MAX_CREDIT and not block.text.endswith(("。", "？"))
        if is_short and _CREDIT.match(block.text) and story.may_be_the_sites(index):
            yield index


def own_addresses(story: Story) -> Iterator[int]:
    """ "Permalink: …", which blogs often set as a quotation or a list."""
    for index in _margins(story):
        label, found, address = story.blocks[index].text.rpartition("://")
        if found and len(label) <= MAX_LABEL and not story.blocks[index].marks & IS_CODE:
            own = _bare(story.layout.url.partition("://")[2])
            if "/" in own and _bare(address) == own:
                yield index


def _bare(address: str) -> str:
    return unquote(address.lower()).removeprefix("www.").rstrip("/")


def empty_headings(story: Story) -> Iterator[int]:
    """From the end inwards: headings and labels whose section is gone."""
    for index in reversed(story.kept):
        block = story.blocks[index]
        is_label = len(block.text) <= MAX_LABEL and block.text.endswith((":", "："))
        is_heading = story.is_heading(block) and not block.text.endswith(SENTENCE_ENDS)
        if not (is_label or is_heading) or not story.may_be_the_sites(index):
            return
        had_a_section = index + 1 < story.boxes[story.boxes[block.box].parent].end
        leads_links = any(each.is_mostly_links for each in story.blocks[index + 1 : index + 2])
        if block.score >= SURE and not (had_a_section or leads_links):
            return
        yield index
