"""What a page allows: the licence of its text, and what it asks of robots."""

import re
from collections.abc import Iterable, Iterator

from udfs.compiled.pages import AnyWord
from udfs.extract.anchors.model import Links
from udfs.extract.facts.lines import Lines
from udfs.extract.json_ld import own_texts
from udfs.extract.layout import IS_CODE, Layout
from udfs.extract.vocabulary import any_of

Headers = Iterable[tuple[str, str]]
ROBOTS_HEADERS = ("x-robots-tag", "tdm-reservation")
OPT_OUTS = ("noindex", "noarchive", "noai", "tdm-reservation")
_SYNONYMS = {"none": "noindex", "nocache": "noarchive"}
# Any other word before a colon names the one robot that the rest is meant for.
_FOR_ONE_ROBOT = re.compile(r"(?:^|,)\s*(?!max-|unavailable_after)[a-z][\w-]*\s*:.*", re.S)

_LICENCE_METAS = ("license", "dc.rights", "dcterms.rights", "dc.license", "dcterms.license")
_LICENCE_SITE = "creativecommons.org/"
_MAY_NAME_A_LICENCE = AnyWord(
    ["cc by", "cc-by", "ccby", "cc0", "cc 2.", "cc 3.", "cc 4.", "commons", "署名", "姓名標示"],
    any_case=True,
)
_NAMED = re.compile(
    r"(?:\bcc[ -]?by|licenses/by|commons.{0,3}attribution|署名(?=[-— ])|姓名標示)"
    r"(?P<terms>(?:[^\d.。;/]{0,60}))/?(?P<version>[1-4]\.[05])?",
    re.A,
)
_TERMS = {
    "NC": re.compile(r"\bnc\b|non-? ?commercial|非商[业業]", re.A),
    "ND": re.compile(r"\bnd\b|no[- ]?deriv|禁止演绎|禁止改作", re.A),
    "SA": re.compile(r"\bsa\b|share[- ]?alike|相同方式", re.A),
}
_CC0 = re.compile(r"\bcc0\b|publicdomain/zero", re.A)
_OF_THE_TEXT, _OF_A_PICTURE = any_of("phrases", "licensed"), any_of("phrases", "pictured")
_LONGEST_NOTICE = 400


def read_opt_outs(layout: Layout, headers: Headers) -> list[str]:
    """What the page or its headers ask of every robot."""
    found = set()
    for name, value in (*layout.metas, *((name.lower(), value) for name, value in headers)):
        if name == "tdm-reservation" and (value or "").strip() == "1":
            found.add(name)
        elif name in ("robots", "x-robots-tag"):
            asked = _FOR_ONE_ROBOT.sub("", (value or "")[:1000].lower())
            # In "max-image-preview: none", the last word is a value.
            words = re.split(r"[\s,;]+", re.sub(r":\s*", ":", asked))
            found.update(_SYNONYMS.get(word, word) for word in words)
    return [name for name in OPT_OUTS if name in found]


def read_licence(layout: Layout, lines: Lines, links: Links) -> str | None:
    return next(filter(None, map(_spdx_id, _declared(layout, lines, links))), None)


def _declared(layout: Layout, lines: Lines, links: Links) -> Iterator[str]:
    yield from (layout.meta[name] for name in _LICENCE_METAS if name in layout.meta)
    yield from own_texts(layout.things, "license", "url")
    yield from filter(None, [layout.meta.get("<license>")])
    linked = {
        index: anchor
        for index, block in enumerate(layout.blocks if _LICENCE_SITE in "".join(links.url) else ())
        for anchor in block.anchors
        if _LICENCE_SITE in anchor.href
    }
    # A notice by the text comes before the footer's, which is for the rest of the site.
    named = _MAY_NAME_A_LICENCE.among(lines.texts, longest=_LONGEST_NOTICE)
    for index in sorted({*linked, *named}):
        block, link = layout.blocks[index], linked.get(index)
        is_amid_the_text = (lines.first or 0) < index < (lines.last or 0) - 2 and block.kept
        if len(block.text) > _LONGEST_NOTICE or block.marks & IS_CODE or is_amid_the_text:
            continue
        text, place = block.text.lower(), lines.describe(index)
        if _OF_A_PICTURE.search(text) or "in_figure" in place or "in_comments" in place:
            continue
        is_marked = link and "license" in (link.node.attrs.get("rel") or "")
        is_in_footer = "in_site_frame" in place and index > (lines.last or 0)
        if _OF_THE_TEXT.search(text) or (is_marked and index >= (lines.last or 0)) or is_in_footer:
            yield from (link.href if link else "", text)


def _spdx_id(written: str) -> str | None:
    """Of a Creative Commons licence's address or name. It has a version only if the page does."""
    # Some blog hosts write "CC 4.0 BY-SA".
    written = re.sub(r"cc (\d\.\d) (by[-a-z]*)", r"cc \2 \1", written[:_LONGEST_NOTICE].lower())
    if named := _NAMED.search(written):
        terms = [term for term, pattern in _TERMS.items() if pattern.search(named["terms"])]
        return "-".join(filter(None, ["CC-BY", *terms, named["version"]]))
    return "CC0-1.0" if _CC0.search(written) else None
