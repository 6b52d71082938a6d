"""Limits of size and nesting, checked before the parser runs.

An HTML parser searches its open elements at each tag, compares a tag's attributes with each
other, and copies unclosed formatting into each new paragraph. Each is quadratic without a limit.
"""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter

from udfs.compiled.pages import FORMATTING, TagSurvey
from udfs.extract.model import PageRefused

# The largest of 5,000 real pages has 5.3 MB.
MAX_LENGTH = 20_000_000
MAX_TAGS = 250_000
# Browsers stop nesting at 512, but old pages that never close a tag go deeper and still read well.
MAX_DEPTH = 5_000
MAX_ATTRIBUTES = 2_000
MAX_DISTINCT_NAMES = 20_000
MAX_FORMATTING_COPIES = 500_000
# Each copy of unclosed formatting, or of an unclosed link, has all of its attributes.
MAX_COPIED_BYTES = 50_000_000
# Following the tags costs about as much as parsing, so pages too small to do harm skip it.
_SMALL_PAGE = 500_000

# Random and compressed bytes are a tenth control codes. Guessing their charset is slow.
MAX_CONTROL_SHARE = 0.05
_CONTROL_CODES = bytes([*range(1, 9), 11, *range(14, 27), *range(28, 32)])
_SMALL_FILE = 1000  # too few bytes to tell by

_KEPT_ALIKE = 3  # the parser copies no more than three identical formatting elements
# Empty elements, and those whose end is implied by the next one.
_NEVER_NEST = frozenset(
    b"a area base br col dd dt embed head hr img input li link meta option p param source tbody "
    b"td th tr track wbr".split()
)
_ROOTS = (b"html", b"body")  # repeats of these add their attributes up
# An inline element's end tag is ignored while one of these is open inside it.
_BLOCKS = frozenset(
    b"article aside blockquote button center div dl fieldset figure footer form h1 h2 h3 h4 h5 h6 "
    b"header main nav object ol pre section select table ul".split()
)
_ATTRIBUTES = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
# Scripts are most of a large page, and the matcher skips `[^<]++` far faster than `.*?`.
_TAG = re.compile(
    rb"<(?:!--(?:[^-]++|-(?!->))*+(?:-->)?"
    rb"|(script|style|textarea|title)(?=[\s>])(%s)(?:[^<]++|<(?!/\1))*+(?:</\1)?"
    rb"|(/?[a-z][^\s/>]*+)(%s))" % (_ATTRIBUTES, _ATTRIBUTES),
    re.I,
)
_Tag = tuple[bytes, bytes, bytes, bytes]  # name and attributes: of raw text, or of any other tag
_ATTRIBUTE_NAME = re.compile(rb"""([^\s/=]++)(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")


def check_size(html: bytes | str) -> None:
    if len(html) > MAX_LENGTH:
        unit = "characters" if isinstance(html, str) else "bytes"
        message = f"The page has {len(html):,} {unit}, and the limit is {MAX_LENGTH:,}."
        raise PageRefused("too_large", message)


def check_is_text(html: bytes, content_type: str | None) -> None:
    """Refuse a binary file that was served as a page, or a page in an unknown compression."""
    if len(html) < _SMALL_FILE:
        return
    if html[:2] in (BOM_UTF16_LE, BOM_UTF16_BE) or "utf-16" in (content_type or "").lower():
        return
    sample = bytes(html[:: len(html) // 1000])
    if len(sample.translate(None, _CONTROL_CODES)) < (1 - MAX_CONTROL_SHARE) * len(sample):
        message = f"The page is binary: the limit for control codes is {MAX_CONTROL_SHARE:.0%}."
        raise PageRefused("not_text", message)


def check_markup(markup: bytes) -> None:
    """Refuse a page past a limit."""
    survey = TagSurvey(markup, 2 * MAX_ATTRIBUTES)
    _check(survey.tags, MAX_TAGS, "too_many_tags", "tags")
    may_nest = (
        survey.openings > MAX_DEPTH
        or survey.maybe_unclosed * survey.openings > MAX_FORMATTING_COPIES
        or survey.copied_bytes > MAX_COPIED_BYTES
    )
    # Long gaps between tags are nearly always scripts.
    is_large = len(markup) - 0.75 * survey.in_long_gaps > _SMALL_PAGE
    if may_nest or is_large or survey.most_attributes > MAX_ATTRIBUTES:
        tags = _TAG.findall(markup)
        if may_nest:
            _check_nesting(tags)
        _check_names(tags)


def _check(count: int, limit: int, reason: str, what: str) -> None:
    if count > limit:
        raise PageRefused(reason, f"The page has more than {limit:,} {what}, which is the limit.")


def _check_attributes(written: bytes) -> None:
    count = len(_ATTRIBUTE_NAME.findall(written))
    _check(count, MAX_ATTRIBUTES, "too_many_attributes", "attributes on one element")


def _check_nesting(tags: list[_Tag]) -> None:
    nesting = _Nesting()
    for _, _, name, attributes in tags:
        name = name.lower()
        if name[:1] == b"/":
            nesting.close(name[1:])
        elif name:
            nesting.open(name, attributes)


def _check_names(tags: list[_Tag]) -> None:
    written = [attributes or of_raw_text for _, of_raw_text, _, attributes in tags]
    spellings = {tag[2] for tag in tags}
    roots = {name for name in spellings if name.lower() in _ROOTS}
    of_roots = b" ".join({attributes for _, _, name, attributes in tags if name in roots})
    for attributes in (*written, of_roots):
        if len(attributes) > 2 * MAX_ATTRIBUTES:
            _check_attributes(attributes)
    names = {name.lower() for name in spellings if name[:1].isalpha()}
    if sum(map(len, written)) > _SMALL_PAGE:
        names.update(*map(_ATTRIBUTE_NAME.findall, set(written)))
    _check(len(names), MAX_DISTINCT_NAMES, "too_many_names", "names of tags and attributes")


class _Nesting:
    """What stays open, by a rough copy of the parser's rules."""

    def __init__(self) -> None:
        self.stack: list[bytes] = []
        self.places: dict[bytes, list[int]] = {}  # in the stack, by name
        self.block_places = [-1]
        self.formats: dict[bytes, list[bytes]] = {name: [] for name in FORMATTING}
        self.alike: Counter[bytes] = Counter()
        self.unclosed = self.copies = 0
        self.link_bytes = self.format_bytes = self.copied_bytes = 0

    def open(self, name: bytes, attributes: bytes) -> None:
        if name in FORMATTING:
            self.formats[name].append(name + attributes)
            self.alike[name + attributes] += 1
            if self.alike[name + attributes] <= _KEPT_ALIKE:
                self.unclosed += 1
                self.format_bytes += len(name + attributes)
        elif name == b"a":
            self.link_bytes = len(attributes)
        elif name in (b"td", b"th") and self.places.get(b"table"):
            # Whatever the last cell left open ends with it.
            for left_open in self.stack[: self.places[b"table"][-1] : -1]:
                self.close(left_open)
        elif self.unclosed or self.link_bytes:
            self.copies += self.unclosed
            self.copied_bytes += self.format_bytes + self.link_bytes
            _check(self.copies, MAX_FORMATTING_COPIES, "too_deep", "copies of unclosed formatting")
            _check(
                self.copied_bytes, MAX_COPIED_BYTES, "too_deep", "bytes of unclosed tags to copy"
            )
        if name in _NEVER_NEST or (attributes[-1:] == b"/" and self.places.get(b"svg")):
            return
        if name in _BLOCKS:
            self.block_places.append(len(self.stack))
        elif name in _ROOTS:
            return
        self.places.setdefault(name, []).append(len(self.stack))
        self.stack.append(name)
        _check(len(self.stack), MAX_DEPTH, "too_deep", "levels of nesting")

    def close(self, name: bytes) -> None:
        if name == b"a":
            self.link_bytes = 0
        elif self.formats.get(name):
            closed = self.formats[name].pop()
            if self.alike[closed] <= _KEPT_ALIKE:
                self.unclosed -= 1
                self.format_bytes -= len(closed)
            self.alike[closed] -= 1
        places = self.places.get(name)
        if places and (name in _BLOCKS or name in FORMATTING or places[-1] > self.block_places[-1]):
            self._close_from(places[-1])

    def _close_from(self, place: int) -> None:
        while len(self.stack) > place:
            self.places[self.stack.pop()].pop()
        while self.block_places[-1] >= place:
            self.block_places.pop()
