"""Bylines with no label and no markup, recognised by the lines around them."""

import re
from collections.abc import Iterator

from udfs.extract.facts.lines import Lines
from udfs.extract.facts.names import count_plain_words, is_a_person, names_in

_LONGEST_LINE, _LONGEST_NAME = 120, 40
_SEPARATOR = re.compile(r" ?[|·•] ?| [-–—] ")
_HAS_A_DATE = re.compile(r"\b(?:19|20)\d\d\b|\d min|\bago\b")
_IS_A = re.compile(r" (?:is|was|has|writes|covers|joined) ")
_A_TOPIC = re.compile("(?i)categor|tag|topic|section|crumb|kicker|rubri|subject|label|location|nav")
_HOST = re.compile("^(?:https?:)?//[^/]*")
# In characters. There the author may come up: "Follow Mara Quill".
_SIGN_OFF = 200
# In blocks.
_AFTER_HEADLINE, _TO_THE_DATE, _SMALL_BOX = 6, 2, 4


def bare_names(lines: Lines) -> Iterator[list[str]]:
    """A full name by the headline, beside the date, a portrait or a biography."""
    for index in lines.top:
        text = lines.texts[index]
        is_a_sentence = lines.blocks[index].kept and text.endswith((".", "”", '"'))
        if not 4 < len(text) <= _LONGEST_LINE or text.islower() or is_a_sentence:
            continue
        for part in _SEPARATOR.split(text)[:3]:
            if " " not in part or not part[0].isupper():
                continue
            names = names_in(part)
            if not names or not is_a_person(names[0]) or not part.startswith(names[0]):
                continue
            if _is_a_topic(lines, index, names[0]):
                continue
            is_supported = (
                _is_beside_the_date(lines, index, names[0])
                or _opens_the_story(lines, index, names)
                or _has_a_portrait(lines, index, names[0])
                or _has_a_biography(lines.texts[lines.bottom.start :], names[0])
            )
            if is_supported and lines.belongs_to_article(index):
                yield [name for name in names if is_a_person(name) and not lines.is_a_phrase(name)]


def in_a_closing_card(lines: Lines) -> Iterator[list[str]]:
    """A name on a line of its own after the story, with a biography close under it."""
    for index in lines.bottom[3:]:
        name = lines.texts[index]
        if " " in name and len(name) <= _LONGEST_NAME and name[0].isupper():
            under = lines.texts[index + 1 : index + 1 + _SMALL_BOX]
            if _has_a_biography(under, name) and is_a_person(name) and names_in(name) == [name]:
                yield [name]


def _is_a_topic(lines: Lines, index: int, name: str) -> bool:
    """Sections, places and buttons look like names, but are links or recur in the story."""
    block = lines.blocks[index]
    links = (each.href for each in block.anchors if name in each.text)
    return (
        any(not href.startswith("mailto:") and not _is_named_for(href, name) for href in links)
        or bool(_A_TOPIC.search(f"{lines.boxes[block.box].names} {block.inline_names}"))
        or lines.is_a_phrase(name)
        or lines.prose.count(name) > block.kept + 1
        or name in lines.texts[lines.start or 0]
    )


def _is_named_for(href: str, name: str) -> bool:
    """As a profile is. A button's address may have its last word too, but in a host or a plural."""
    words = name.lower().split()
    has_surname = re.search(f"{re.escape(words[-1])}(?![a-z])", _HOST.sub("", href))
    return bool(has_surname or "".join(words) in href) and not _A_TOPIC.search(href)


def _is_surely_a_name(lines: Lines, index: int, name: str) -> bool:
    """A date or the story nearby is weak evidence, so the name must be unmistakable."""
    block = lines.blocks[index]
    return (
        lines.headline is not None
        and 0 < index - lines.headline <= _AFTER_HEADLINE
        and lines.boxes[block.box].tag not in ("h1", "h2", "h3", "li")
        and not count_plain_words(name, lines.prose)
        and lines.prose.count(name, 0, len(lines.prose) - _SIGN_OFF) <= block.kept
    )


def _is_beside_the_date(lines: Lines, index: int, name: str) -> bool:
    near = lines.texts[max(0, index - _TO_THE_DATE) : index + _TO_THE_DATE + 1]
    is_dated = any(len(text) <= _LONGEST_LINE and _HAS_A_DATE.search(text) for text in near)
    return is_dated and _is_surely_a_name(lines, index, name)


def _opens_the_story(lines: Lines, index: int, names: list[str]) -> bool:
    """As in print, where a line of names comes before the first paragraph."""
    is_only_names = len(lines.texts[index]) <= len(" and ".join(names))
    # The model may leave a byline out of the text, but then it must be set like a paragraph.
    block = lines.blocks[index]
    is_first = index + 1 == lines.first and (block.kept or lines.boxes[block.box].tag == "p")
    return is_first and is_only_names and _is_surely_a_name(lines, index, names[0])


def _has_a_portrait(lines: Lines, index: int, name: str) -> bool:
    box, node = lines.boxes[lines.blocks[index].box], lines.blocks[index].node
    if box.end - box.start > _SMALL_BOX:
        return False
    while box.depth and node.parent:
        box = lines.boxes[box.parent]
        if box.end - box.start > _SMALL_BOX:
            break
        node = node.parent
    return any(name in (image.attrs.get("alt") or "") for image in node.css("img"))


def _has_a_biography(texts: list[str], name: str) -> bool:
    first_name = name.partition(" ")[0]
    return any(
        _IS_A.match(text, len(name)) or _IS_A.match(text, len(first_name))
        for text in texts
        if text.startswith(first_name)
    )
