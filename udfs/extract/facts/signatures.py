"""The bylines that a page shows."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from udfs.compiled.pages import AnyWord, elements_named
from udfs.extract.facts.lines import Lines
from udfs.extract.facts.names import (
    HAN,
    HAN_NAME,
    HAN_PLACE,
    has_a_job,
    is_a_person,
    is_capitalised,
    names_in,
)

_LONGEST_BYLINE = 200
_LABEL = re.compile(
    r"(?:^\W*|(?<=[\d|·•/–—,]) ?|(?<=-) |(?<= -)|(?<=[\d ][AaPp][Mm]) |(?<=ago) |(?<=Uhr) )"
    r"(?:[Bb]y|BY|[Vv]on|Par|Por|Door|Av|Af"
    r"|(?i:authors?|contributors?|autor(?:in|en)?|auteur|text|words|автор|текст)(?= ?:))"
    r"(?: ?: ?| |$)"
    r"|\b(?i:(?:written|posted|published|story|words|reporting|reported|article|post|text|guide"
    r"|analysis|opinion|review|interview|authored|submitted) by"
    r"|(?:geschrieben|verfasst|artikel|kommentar|kolumne|beitrag) von"
    r"|(?:écrit|publié|rédigé) par|(?:escrito|publicado) por)(?: ?: ?| |$)"
)
_MAY_BE_LABELLED = AnyWord(
    [
        *("by", "von", "par", "por", "door", "av", "af", "text", "words", "contributor"),
        *("contributors", "author", "authors", "autor", "autorin", "autoren", "auteur"),
        *("автор", "Автор", "АВТОР", "текст", "Текст", "ТЕКСТ"),
    ],
    any_case=True,
    whole=True,
)
_HAN_LABEL = re.compile(
    r"(?:^|(?<=[\W\d网網报報社]))(?:本文|原文|文章)?"
    r"(?:作者|撰文|撰稿|采写|採寫|执笔) ?[:：/／|｜丨] ?"
    r"|(?:^|(?<=[（(【\s]))文 ?[:：/／|｜丨╱] ?"
    rf"|(?:^|(?<=[|｜》])) ?作者 ?(?={HAN_NAME}$)"
    r"|^(?=\w{2,4}(?:[ 、]\w{2,4})* [发發]自 ?\w{2,8}$)|^原[创創][:： ]+(?=\w{2,20} \d{4}\D)"
    r"|[（(](?=\w{2,4} ?撰[稿文][）)])"
    # In brackets, or on a line of its own: a sentence also speaks of 记者.
    r"|[（(【][^（(【）)】，。]{0,14}?(?=(?:记者|記者)[^，。]{2,40}[）)】])"
    r"|^[^，。：“]{0,14}?(?=(?:记者|記者)[^，。？！“]{2,50}$)"
    r"|(?:^|【)(?=[\w、]{2,14}[╱／/]\w{2,6}報導(?:】|$))"
    # A broadcaster's reporter signs off with a name and 報導, in brackets or after the date.
    r"|[（(](?=[\u3400-\u9fff、 ]{2,12}[报報][导導道][）)]\W*$)"
    r"|(?<=\d )(?=[\u3400-\u9fff]{2,4} ?報導$)"
    r"|(?<=[讯訊]) ?(?=[记記]者[\w、 ]{2,12}[报報][导導道][：:])"
    r"|(?<=日电)[（(](?=[\w、]{2,15}[）)])"
)
_HAN_NAMES = rf"(?P<names>{HAN_NAME}(?:[ 、]{HAN_NAME}){{0,3}})"
# Each says what stands before and after a list of names.
_HAN_SIGNATURES = [
    re.compile(before + _HAN_NAMES + after)
    for before, after in (
        ("(?:日[讯訊] ?|。)[（(]", "(?<![摄攝图圖])[）)]"),
        (r"^\w{2,12}[报報网網社](?: ?[/／╱] ?| )", r"(?:$| \d{4}\D)"),
        (r"^\w{2,12}(?:[电電][视視]?[台臺])", "[报報][导導道]$"),
        ("^", rf"(?: ?文 ?[/／] ?[图圖摄攝]| {HAN_PLACE})$"),
    )
]
_MAY_BE_LABELLED_IN_HAN = re.compile("[者文写寫稿笔導电]|道[）)]|[发發]自|原[创創]")
_NOT_A_HAN_BYLINE = re.compile(
    r"(?:摄|攝|供图|[记記]者(?:会|會|站|节|热线|了解|获悉|采访|从|在|问|：?$))\W*$|图[/／]|[记記]者(?:热线|即时|会|會)"
)
_TEAM = re.compile(
    r"([A-Z][\w.’'-]*(?: [A-Z][\w.’'-]*){0,2}) "
    r"(?i:reporters?|correspondents?|staff(?: writers?)?|team)"
    r"(?=$| ?[|,·•]| \d)"
)
_DATELINE_REACH = 70

_AUTHOR_NAMES = AnyWord(("author", "byline", "autor", "writer", "contributor"), any_case=True)
_NOT_THE_AUTHORS = re.compile(
    "comment|reviewer|bio(?!-?name)|desc|date|time|role|job|position|social|count|label|photo|credit"
)
_AUTHOR_LINK = re.compile(
    r"/(?:authors?|autor(?:en|es|in)?|auteurs?|by|byline|writers?|contributors?|journalists?|staff"
    r"|profiles?|people|team|experts?)/[^/?#]|[?&]author=",
    re.IGNORECASE,
)
_ABOUT = re.compile(r"^(?i:about the author|about|meet the author|meet|author)\b[: ]*")
_SMALL_BOX = 4


def labelled(lines: Lines, indexes: Iterable[int]) -> Iterator[list[str]]:
    """Names after "By", 作者 or the like."""
    for index in indexes:
        text = lines.texts[index]
        if not text.isascii() and HAN.search(text):
            is_a_menu_item = lines.blocks[index].linked >= len(text)
            names = [] if is_a_menu_item else _after_a_han_label(text)
        elif len(text) <= _LONGEST_BYLINE and _MAY_BE_LABELLED.is_in(text):
            names = _after_a_label(lines, index)
        else:
            continue
        if names and lines.belongs_to_article(index):
            yield names


def signed_in_han(lines: Lines) -> Iterator[list[str]]:
    """Chinese names with no label: beside the outlet's name, or in brackets by the story's ends."""
    for index in (*lines.top, *lines.bottom[:6]):
        text = lines.texts[index]
        if index in (lines.first, lines.last):
            text = text[:_DATELINE_REACH] if index == lines.first else text[-_DATELINE_REACH:]
        elif len(text) > _DATELINE_REACH or lines.blocks[index].is_mostly_links:
            continue
        for signature in _HAN_SIGNATURES:
            if (signed := signature.search(text)) and lines.belongs_to_article(index):
                yield names_in(signed["names"])


def _after_a_label(lines: Lines, index: int) -> list[str]:
    text = lines.texts[index]
    label = _LABEL.search(text)
    if label is None:
        return []
    rest = text[label.end() :]
    if not rest and index + 1 < len(lines.texts):  # the label has a line of its own
        index += 1
        rest = lines.texts[index][:_LONGEST_BYLINE]
    if team := _TEAM.match(rest):
        return names_in(rest) if is_a_person(team[1]) else [team[0]]
    names = names_in(rest)
    block = lines.blocks[index]
    linked = [anchor.text for anchor in block.anchors if anchor.text]
    # Where names are links, what follows them is a job or a trade, such as "Master Gardener".
    opens_with_a_link = names and linked and rest.startswith(linked[0]) and is_a_person(linked[0])
    if opens_with_a_link and (has_a_job(rest) or not linked[0].startswith(names[0])):
        others = [name for name in names[1:] if name in linked]
        names = list(dict.fromkeys(names_in(linked[0]) + others))
    # "By Friday, the harbour ..." opens a sentence.
    if block.kept and names and not all(map(is_a_person, names)) and rest.endswith("."):
        return []
    names = [name for name in names if is_capitalised(name) or name in linked]
    # What follows the first name may be a topic or a trade.
    return names[:1] + [name for name in names[1:] if not lines.is_a_phrase(name)]


def _after_a_han_label(text: str) -> list[str]:
    """A paragraph is signed where it opens or where it ends."""
    for start in (0, len(text) - _DATELINE_REACH)[: 1 + (len(text) > _DATELINE_REACH)]:
        if not _MAY_BE_LABELLED_IN_HAN.search(text, start, start + _DATELINE_REACH):
            continue
        label = _HAN_LABEL.search(text, start, start + 2 * _DATELINE_REACH)
        if label is None:
            continue
        signed = re.split("[）)】]", text[label.start() :])[0]
        if not _NOT_A_HAN_BYLINE.search(signed) and (names := names_in(text[label.end() :])):
            return names
    return []


def _names_an_author(names: str) -> bool:
    return _AUTHOR_NAMES.is_in(names) and not _NOT_THE_AUTHORS.search(names.lower())


def marked(lines: Lines, indexes: Iterable[int], *, closely: bool) -> Iterator[list[str]]:
    """Names in a link to an author's page, or in an element that is named for the author."""
    for index in indexes:
        block = lines.blocks[index]
        if not 1 < len(block.text) <= _LONGEST_BYLINE:
            continue
        box = lines.boxes[block.box]
        texts = [each.text for each in block.anchors if _AUTHOR_LINK.search(each.href)]
        if not texts and closely and box.end - box.start == 1:
            inner = elements_named(block.node, b"author")[:_SMALL_BOX]
            texts = [
                " ".join(node.text().split())
                for node in inner
                if not _NOT_THE_AUTHORS.search(node.attrs.get("class") or "")
            ]
        if not texts and _is_in_an_authors_box(lines, index):
            texts = [block.text]
        if not texts:
            continue
        names = [name for text in texts for name in names_in(_without_label(text))]
        names = [name for name in names if is_capitalised(name) and (closely or is_a_person(name))]
        names = [name for name in names if not lines.is_a_phrase(name)]
        if names and lines.belongs_to_article(index) and not lines.is_in_a_sidebar(index):
            yield list(dict.fromkeys(names))


def with_neighbours(lines: Lines, name: str) -> list[str]:
    """Each of several authors can have a line, all in one style."""
    index = next((index for index in lines.top if lines.texts[index] == name), None)
    if index is None or not _is_in_an_authors_box(lines, index):
        return [name]

    def is_alike(other: int) -> bool:
        one, two = (lines.boxes[lines.blocks[each].box] for each in (index, other))
        text = lines.texts[other]
        is_a_name = names_in(text) == [text] and is_a_person(text) and not lines.is_a_phrase(text)
        return (one.tag, one.names) == (two.tag, two.names) and bool(one.names) and is_a_name

    before = list(takewhile(is_alike, range(index - 1, -1, -1)))
    after = takewhile(is_alike, range(index + 1, len(lines.texts)))
    return list(dict.fromkeys(lines.texts[each] for each in (*before[::-1], index, *after)))


def _is_in_an_authors_box(lines: Lines, index: int) -> bool:
    block = lines.blocks[index]
    box = lines.boxes[block.box]
    if box.tag == "address":
        return is_a_person(block.text)
    if _names_an_author(f"{box.names} {block.inline_names}"[:300]):
        return box.end - box.start <= _SMALL_BOX
    for _ in range(3):
        box = lines.boxes[box.parent]
        if box.end - box.start > 2 * _SMALL_BOX:
            break
        if _names_an_author(box.names[:300]):
            return is_a_person(_without_label(block.text))
    return False


def _without_label(text: str) -> str:
    label = _LABEL.search(text) or _ABOUT.match(text)
    return text[label.end() :] if label else text
