"""Limits of size and nesting, checked before the parser runs.

An HTML parser searches its open elements at each tag, compares a tag's attributes with each
other, and copies unclosed formatting into each new paragraph. Each is quadratic without a limit.
"""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from udfs.compiled.pages import Nesting, TagSurvey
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
# Following the tags costs nearly as much as parsing, so pages too small to do harm skip it.
_SMALL_PAGE = 500_000

# Random and compressed bytes are a tenth control codes. Guessing their charset is slow.
MAX_CONTROL_SHARE = 0.05
_CONTROL_CODES = bytes([*range(1, 9), 11, *range(14, 27), *range(28, 32)])
_SMALL_FILE = 1000  # too few bytes to tell by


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
    may_be_past_a_limit = (
        survey.openings > MAX_DEPTH
        or survey.maybe_unclosed * survey.openings > MAX_FORMATTING_COPIES
        or survey.copied_bytes > MAX_COPIED_BYTES
        or survey.most_attributes > MAX_ATTRIBUTES
        or len(markup) - 0.75 * survey.in_long_gaps > _SMALL_PAGE  # long gaps are mostly scripts
    )
    if not may_be_past_a_limit:
        return
    found = Nesting(markup, MAX_DISTINCT_NAMES)
    _check(found.depth, MAX_DEPTH, "too_deep", "levels of nesting")
    _check(found.copies, MAX_FORMATTING_COPIES, "too_deep", "copies of unclosed formatting")
    _check(found.copied_bytes, MAX_COPIED_BYTES, "too_deep", "bytes of unclosed tags to copy")
    _check(
        found.most_attributes, MAX_ATTRIBUTES, "too_many_attributes", "attributes on one element"
    )
    _check(len(found.names), MAX_DISTINCT_NAMES, "too_many_names", "names of tags and attributes")


def _check(count: int, limit: int, reason: str, what: str) -> None:
    if count > limit:
        raise PageRefused(reason, f"The page has more than {limit:,} {what}, which is the limit.")
