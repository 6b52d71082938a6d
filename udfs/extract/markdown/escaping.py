"""Keeping a page's own words and addresses from being read as Markdown."""

import re
from urllib.parse import quote

# An underscore inside a word is never emphasis, and "!" matters only just before a link.
_ANYWHERE = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w*(?:;|$))|!$")
_OPENS_A_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[#>]|\+(?: |$)|-(?:[ -]|$)))")
_ENDS_AN_ADDRESS = re.compile(r"[\s()<>\\|`]|(?<=\w);")


def escaped(text: str) -> str:
    return _ANYWHERE.sub(r"\\\g<0>", text)


def as_paragraph(line: str) -> str:
    """An escaped line, kept from opening a heading, a list, a quotation or a rule."""
    return _OPENS_A_BLOCK.sub(r"\1\\", line, count=1)


def as_heading(line: str, level: int) -> str:
    """A heading loses the hashes at its end, unless one is escaped."""
    return f"{'#' * level} {line[:-1]}\\#" if line.endswith("#") else f"{'#' * level} {line}"


def destination(url: str) -> str:
    return _ENDS_AN_ADDRESS.sub(lambda found: r"\;" if found[0] == ";" else quote(found[0]), url)


def paragraphs(text: str) -> str:
    """Markdown for a text whose structure is unknown."""
    lines = filter(None, (" ".join(line.split()) for line in text.split("\n")))
    return "\n\n".join(as_paragraph(escaped(line)) for line in lines)
