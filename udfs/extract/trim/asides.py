"""Single lines that speak for the site: pointers to other stories, prompts, notices and credits."""

from collections.abc import Iterator
from urllib.parse import unquote

from udfs.extract.bylines import is_byline
from udfs.extract.layout import IS_CODE, Block, Layout
from udfs.extract.trim import phrases

# Lengths in characters. A longer line is the story's, whatever it mentions.
MAX_LABEL, MAX_CREDIT, MAX_POINTER, MAX_PROMPT, MAX_NOTICE = 45, 130, 220, 350, 900
# So many blocks at either end of the story may be a notice, a prompt or a credit.
HEAD, TAIL = 4, 6
MAX_LINKS = 40  # under one label
# A link on a line of its own is a pointer, unless the classifier is this sure of it.
SURE = 0.8
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_QUOTED_OR_LISTED = frozenset({"blockquote", "li", "dd", "th"})
_SENTENCE_ENDS = tuple('.!?。！？”"')


def plain(block: Block) -> str:
    return block.text[: MAX_NOTICE + 1].lower().replace("’", "'")


def is_link(block: Block) -> bool:
    return block.linked > 0.7 * len(block.text)


def leads_on_site(layout: Layout, block: Block) -> bool:
    if not block.anchors or not is_link(block):
        return False
    return layout.addresses.is_on_site(block.anchors[0].href)


def asides(layout: Layout, kept: list[int]) -> set[int]:
    blocks = layout.blocks
    found: set[int] = set()
    margins = {*kept[:HEAD], *kept[-TAIL:]}
    for index in kept:
        block = blocks[index]
        if len(block.text) > MAX_NOTICE or not (index in margins or _may_be_aside(block)):
            continue
        text = plain(block)
        if index in margins and _is_colophon(layout, block, text):
            found.add(index)
        elif _is_the_sites_own(layout, block):
            found.update(_aside(layout, index, text, index in margins))
    # A label that the classifier saw through may still lead links that it did not.
    for index in kept:
        if index and is_link(blocks[index]) and not blocks[index - 1].kept:
            found.update(_pointed_to(layout, index - 1))
    found.update(_small_print(layout, kept[-TAIL:], found))
    found.update(_sign_off(layout, [index for index in kept if index not in found]))
    return found


def _is_the_sites_own(layout: Layout, block: Block) -> bool:
    """Code, quotations and the items of a list or a table may say anything."""
    box = layout.boxes[block.box]
    if box.tag in _QUOTED_OR_LISTED or layout.boxes[box.parent].tag in _QUOTED_OR_LISTED:
        return False
    return not block.marks & IS_CODE and (box.tag != "td" or box.end - box.start > 1)


def _may_be_aside(block: Block) -> bool:
    """A cheap test, which spares most of the story's paragraphs the patterns."""
    text = block.text
    if len(text) > MAX_PROMPT:
        return False
    return (
        bool(block.linked)
        or not text.endswith(_SENTENCE_ENDS)
        or len(text) <= MAX_LABEL
        or ("ubscri" in text or "ign up" in text or "关注" in text)
    )


def _aside(layout: Layout, index: int, text: str, in_margin: bool) -> Iterator[int]:
    block = layout.blocks[index]
    if len(text) <= MAX_POINTER and phrases.POINTER.match(text):
        yield from [index] if 2 * block.linked > len(text) else _pointed_to(layout, index)
    if (
        (len(text) <= 2 * MAX_LABEL and phrases.WIDGET.fullmatch(text))
        or (len(text) <= MAX_LABEL and phrases.PICTURE_CREDIT.search(text))
        or (len(text) <= MAX_PROMPT and phrases.is_prompt(text))
        or (in_margin and (phrases.is_notice(text) or _is_credit(layout, block, text)))
        or _is_other_headline(layout, block)
    ):
        yield index


def _is_credit(layout: Layout, block: Block, text: str) -> bool:
    # 记者： also opens an interviewer's question.
    if len(text) > MAX_CREDIT or text[-1] in "。？！" or layout.boxes[block.box].tag in HEADINGS:
        return False
    return bool(phrases.CREDIT.match(text)) or (text[:3] == "by " and is_byline(block.text))


def _is_colophon(layout: Layout, block: Block, text: str) -> bool:
    """The post's address or licence, which blogs often set as a quotation or a list."""
    if len(block.text) > MAX_PROMPT or block.marks & IS_CODE:
        return False
    return ("://" in text and _gives_own_address(layout, text)) or bool(phrases.LICENCE.match(text))


def _gives_own_address(layout: Layout, text: str) -> bool:
    """A label and the page's own address, which differs on every page of a template."""
    label, _, address = text.rpartition("://")
    own = unquote(layout.url.lower().partition("://")[2]).removeprefix("www.").rstrip("/")
    given = unquote(address).removeprefix("www.").rstrip("/")
    return len(label) <= MAX_LABEL and "/" in own and given == own


def _is_other_headline(layout: Layout, block: Block) -> bool:
    return (
        block.score < SURE
        and block.linked > 0.9 * len(block.text) > 25
        and layout.boxes[block.box].tag == "p"
        and layout.type_chances.get("article", 0) > 0.8
        and leads_on_site(layout, block)
    )


def _pointed_to(layout: Layout, label: int) -> Iterator[int]:
    """A label such as "Related", and the links under it."""
    blocks = layout.blocks
    if len(blocks[label].text) > MAX_LABEL or not phrases.POINTER.match(plain(blocks[label])):
        return
    end, limit = label + 1, min(label + MAX_LINKS, len(blocks))
    while end < limit and (is_link(blocks[end]) or not blocks[end].text):
        end += 1
    if any(block.text for block in blocks[label + 1 : end]):
        yield from range(label, end)


def _small_print(layout: Layout, tail: list[int], found: set[int]) -> Iterator[int]:
    """The paragraph under "Disclaimer", and the addresses and scraps after a notice."""
    has_begun = is_headed = False
    for index in tail:
        text = plain(layout.blocks[index])
        is_scrap = len(text) < MAX_LABEL and not text.endswith(_SENTENCE_ENDS)
        if index in found and phrases.is_notice(text):
            has_begun, is_headed = True, len(text) < 15
        elif has_begun and (is_headed or is_scrap or phrases.CONTACT.search(text[:MAX_CREDIT])):
            is_headed = False
            yield index
        elif index not in found:
            has_begun = False


def _sign_off(layout: Layout, kept: list[int]) -> Iterator[int]:
    """From the end inwards: signatures, and headings whose section is gone."""
    for index in reversed(kept[-TAIL:]):
        block = layout.blocks[index]
        is_label = len(block.text) <= MAX_LABEL and block.text.endswith((":", "："))
        leads_links = any(map(is_link, layout.blocks[index + 1 : index + 2]))
        is_heading = (is_label or layout.boxes[block.box].tag in HEADINGS) and (
            block.score < SURE or leads_links
        )
        is_signature = len(block.text) <= MAX_POINTER and phrases.SIGN_OFF.match(block.text)
        if not (is_heading or is_signature) or not _is_the_sites_own(layout, block):
            return
        yield index
