"""Single lines that speak for the site: pointers to other stories, prompts, notices and credits."""

from collections.abc import Iterator
from urllib.parse import unquote

from udfs.extract.choose import phrases
from udfs.extract.choose.bylines import is_byline
from udfs.extract.choose.story import MAX_ASIDE, MAX_LABEL, SENTENCE_ENDS, TAIL, Story
from udfs.extract.layout import IS_CODE

MAX_CREDIT, MAX_POINTER = 130, 220  # in characters
MAX_LINKS = 40  # under one label
# A link on a line of its own is a pointer, unless the model is this sure of it.
SURE = 0.8
DOUBTFUL = 0.7


def pointers(story: Story) -> Iterator[int]:
    """ "Read more:" with its link, or as a label over links."""
    blocks = story.blocks
    for index, text in story.asides:
        is_linked = blocks[index].is_mostly_links
        if is_linked and len(text) <= MAX_POINTER and phrases.POINTER.match(text):
            yield index
    labels = {index for index, _ in story.asides}
    # A label that the model saw through may still lead links that it did not.
    labels |= {index - 1 for index in story.kept if index and blocks[index].is_mostly_links}
    for label in labels:
        if len(blocks[label].text) <= MAX_LABEL and phrases.POINTER.match(story.plain(label)):
            end, limit = label + 1, min(label + MAX_LINKS, len(blocks))
            while end < limit and (blocks[end].is_mostly_links or not blocks[end].text):
                end += 1
            if any(block.text for block in blocks[label + 1 : end]):
                yield from range(label, end)


def other_headlines(story: Story) -> Iterator[int]:
    for index, text in story.asides if story.layout.type_chances.get("article", 0) > 0.8 else ():
        block = story.blocks[index]
        is_a_link = block.linked > 0.9 * len(text) > 25 and story.boxes[block.box].tag == "p"
        if is_a_link and block.score < SURE and story.leads_on_site(block):
            yield index


def widgets(story: Story) -> Iterator[int]:
    short = (line for line in story.asides if len(line[1]) <= 2 * MAX_LABEL)
    return (index for index, text in short if phrases.WIDGET.fullmatch(text))


def captions(story: Story) -> list[int]:
    """Unless they are much of the text, as in a story told in pictures."""
    boxes, blocks, kept = story.boxes, story.blocks, story.kept
    tags = ((i, boxes[blocks[i].box].tag, boxes[boxes[blocks[i].box].parent].tag) for i in kept)
    found = [index for index, own, parent in tags if "figcaption" in (own, parent)]
    return found if 4 * len(found) <= len(kept) else []


def picture_credits(story: Story) -> Iterator[int]:
    short = (line for line in story.asides if len(line[1]) <= MAX_LABEL)
    return (index for index, text in short if phrases.PICTURE_CREDIT.search(text))


def prompts(story: Story) -> Iterator[int]:
    return (i for i, text in story.asides if len(text) <= MAX_ASIDE and phrases.is_prompt(text))


def notices(story: Story) -> Iterator[int]:
    return (i for i, text in story.margins if phrases.is_notice(text) and story.may_be_the_sites(i))


def credits(story: Story) -> Iterator[int]:
    for index, text in story.margins:
        block = story.blocks[index]
        # 记者： also opens an interviewer's question.
        if len(text) > MAX_CREDIT or text[-1] in "。？！" or story.is_heading(block):
            continue
        is_credit = phrases.CREDIT.match(text) or (text[:3] == "by " and is_byline(block.text))
        if is_credit and story.may_be_the_sites(index):
            yield index


def colophons(story: Story) -> Iterator[int]:
    """The post's address or licence, which blogs often set as a quotation or a list."""
    for index, text in story.margins:
        if len(text) > MAX_ASIDE or story.blocks[index].marks & IS_CODE:
            continue
        if phrases.LICENCE.match(text) or _gives_own_address(story.layout.url, text):
            yield index


def _gives_own_address(url: str, text: str) -> bool:
    label, found, address = text.rpartition("://")
    if not found or len(label) > MAX_LABEL:
        return False
    own = unquote(url.lower().partition("://")[2]).removeprefix("www.").rstrip("/")
    return "/" in own and unquote(address).removeprefix("www.").rstrip("/") == own


def small_print(story: Story) -> Iterator[int]:
    """The paragraph under "Disclaimer", and the addresses and scraps after a notice."""
    has_begun = is_headed = False
    for index, text in story.margins[-TAIL:]:
        is_scrap = len(text) < MAX_LABEL and not text.endswith(SENTENCE_ENDS)
        if story.blocks[index].decided_by == "notice":
            has_begun, is_headed = True, len(text) < 15
        elif has_begun and (is_headed or is_scrap or phrases.CONTACT.search(text[:MAX_CREDIT])):
            is_headed = False
            yield index
        elif story.blocks[index].kept:
            has_begun = False


def stragglers(story: Story) -> Iterator[int]:
    """A doubtful last line, outside the box that holds the headline and all the rest."""
    *rest, last = story.kept[-2:] or [0]
    if rest and story.layout.headline is not None and story.blocks[last].score < DOUBTFUL:
        box = story.boxes[story.blocks[rest[0]].box]
        while box.start > min(story.layout.headline, story.opening):
            box = story.boxes[box.parent]
        if last >= box.end:
            yield last


def sign_offs(story: Story) -> Iterator[int]:
    """From the end inwards: signatures, and headings whose section is gone."""
    for index in reversed(story.kept[-TAIL:]):
        block = story.blocks[index]
        is_label = len(block.text) <= MAX_LABEL and block.text.endswith((":", "："))
        leads_links = any(each.is_mostly_links for each in story.blocks[index + 1 : index + 2])
        is_heading = story.is_heading(block) and not block.text.endswith(SENTENCE_ENDS)
        is_heading = (is_label or is_heading) and (block.score < SURE or leads_links)
        is_signature = len(block.text) <= MAX_POINTER and phrases.SIGN_OFF.match(block.text)
        if not (is_heading or is_signature) or not story.may_be_the_sites(index):
            return
        yield index
