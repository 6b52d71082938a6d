"""The things that a page's JSON-LD describes."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.json import decode

from udfs.compiled.pages import squeezed
from udfs.extract.layout import Thing

ARTICLE_TYPE = re.compile("Article|Posting|Report|Recipe|Review|Question")
OTHER_TYPE = re.compile("Comment|Image|WebSite|Organization|Person|Event|Product|Collection")
# The properties that lead to the page itself. The rest lead to comments, pictures and other pages.
_ITSELF = ("@graph", "mainEntity", "mainEntityOfPage", "review")
_FIELD = re.compile(
    r'"(date[A-Z]\w+|uploadDate|author|articleSection|isAccessibleForFree)"\s*:\s*'
    r'(?:[\[\s]*\{[^{}]{0,300}?"name"\s*:\s*)?"?((?<=")[^"]{2,100}|false)'
)


def read_things(sources: list[str]) -> list[Thing]:
    """The top-level things in order, each with its `@type` as one string."""
    return [thing for source in sources for thing in _things_in(_parse(source))]


def _parse(source: str) -> Any:
    if "&quot;@" in source[:100]:
        source = html.unescape(source)
    with suppress(ValueError, RecursionError):
        return decode(source)
    try:
        return json.loads(source, strict=False)  # slower, but it takes line breaks in strings
    except (ValueError, RecursionError):
        # Templates often write broken JSON. The first of each field is most likely the page's.
        return dict(reversed(_FIELD.findall(source)))


def _things_in(parsed: Any) -> Iterator[Thing]:
    pending = [parsed]
    while pending:
        thing = pending.pop()
        if isinstance(thing, list):
            pending += reversed(thing)
        elif isinstance(thing, dict):
            types = (each for each in as_list(thing.get("@type")) if isinstance(each, str))
            thing["@type"] = kind = " ".join(types)
            yield thing
            # A product's reviews are its customers' comments.
            keys = _ITSELF[:-1] if "Product" in kind else _ITSELF
            pending += (thing[key] for key in keys if key in thing)


def as_list(value: Any) -> list[Any]:
    """Any property may have one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def own_values(things: list[Thing], name: str) -> list[Any]:
    """A property of the page's article, or else of the page, with references by `@id` followed."""
    owners = [each for each in things if each.get(name) not in (None, "", [])]
    owners = [each for each in owners if ARTICLE_TYPE.search(each["@type"])] or [
        each for each in owners if not OTHER_TYPE.search(each["@type"])
    ]
    if not owners:
        return []
    values = [inner for value in as_list(owners[0][name]) for inner in as_list(value)]
    return [_followed(value, things) for value in values]


def _followed(value: Any, things: list[Thing]) -> Any:
    if not isinstance(value, dict) or "@id" not in value or "name" in value or "url" in value:
        return value
    return next((each for each in things if each.get("@id") == value["@id"]), value)


def own_texts(things: list[Thing], name: str, part: str = "name") -> list[str]:
    """The same as plain text. Of a value that is itself a thing, `part` is taken."""
    values = (
        each.get(part) if isinstance(each, dict) else each for each in own_values(things, name)
    )
    return [text for each in values if isinstance(each, str) and (text := plain(each))]


def plain(value: str) -> str:
    """Templates escape their metadata twice, and JSON can spell half a character."""
    return squeezed(html.unescape(value))
