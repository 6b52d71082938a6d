"""The story in a page's data: JSON-LD, or the state that a framework's scripts would show."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape, unescape
from typing import Any, NamedTuple

from udfs.compiled.pages import AnyWord
from udfs.extract.signs import split_address
from udfs.extract.titles import MAX_TITLE, Titles, comparable

_BODY_KEY = re.compile(
    r"(?:article|story|post|news|full|main|rich|html)?_?(?:body|content|text|html|paragraphs|blocks)"
    r"(?:_?(?:html|text|elements|blocks|raw))?",
    re.I,
)
_TITLE_KEYS = ("headline", "headlines", "title", "articleTitle", "postTitle")
# What lies under these keys is not the page's own story.
_OTHERS_KEY = AnyWord(
    [
        *("comment", "reply", "replies", "review", "related", "recommend", "popular", "trending"),
        *("footer", "menu", "cookie", "consent", "privacy", "terms", "i18n", "translation"),
        *("product", "author"),
    ],
    any_case=True,
)
_OPENING = re.compile(r"""\s*(?:[\w$.\[\]"' ]{1,80}=\s*(?:JSON\.parse\()?)?(?=[{\["])""")
_ASSIGNMENT = re.compile(r'=\s*(?=\{\s*")')
_MAX_ASSIGNMENTS = 12
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.S)
_PARAGRAPH_END = re.compile(r"(?:<|\\u003[cC])(?:\\?/|\\u002[fF])p(?:>|\\u003[eE])")
_MARKUP = re.compile(r"</[a-z][a-z0-9]{0,9}>|<br ?/?>|<p>", re.I)
_DECODER = json.JSONDecoder(strict=False)

# Editors store rich text as a tree of nodes, and name its parts in much the same way.
_KIND_KEYS = ("style", "type", "nodeType", "_type", "__typename")
_INNER_KEYS = (
    *("html", "rendered", "text", "value", "content", "children", "items", "blocks", "paragraphs"),
    *("data", "model", "json", "root", "document", "body"),
)
_NOT_TEXT = re.compile(r"image|photo|video|embed|related|promo|advert|\bad\b|caption|newsletter")
_TAG_OF_KIND = [
    (re.compile(kind), tag)
    for kind, tag in (
        (r"head|^h\d", "h2"), ("item", "li"), ("list", "ul"), ("quote", "blockquote"),
        ("code.?block", "pre"), ("para|^p$|normal|unstyled|block$", "div"),
    )
]  # fmt: skip
_MAX_DEPTH = 12


class Story(NamedTuple):
    html: str
    title: str
    is_vouched_for: bool  # its title or address is the page's, or it is called the article's body


def stories_in_data(sources: Iterable[str], url: str, titles: Titles) -> Iterator[Story]:
    slug = split_address(url)[1].rstrip("/").rpartition("/")[2].partition(".")[0]
    for source in sources:
        stories = [story for data in _data(source) for story in _stories(data, titles, slug)]
        yield from stories or _markup_in_strings(source)


def _data(source: str) -> Iterator[Any]:
    """A script that is JSON, or that assigns JSON to a name."""
    opening = _OPENING.match(source)
    starts = [opening.end()] if opening else []
    starts += [found.end() for found in _ASSIGNMENT.finditer(source)][:_MAX_ASSIGNMENTS]
    for start in dict.fromkeys(starts):
        with suppress(ValueError, RecursionError):
            data = _DECODER.raw_decode(source, start)[0]
            yield _DECODER.decode(data) if isinstance(data, str) else data


def _stories(data: Any, titles: Titles, slug: str) -> Iterator[Story]:
    pending = [(data, "", False)]
    while pending:
        value, title, is_own = pending.pop()
        if isinstance(value, list):
            pending += [(each, title, is_own) for each in value if isinstance(each, dict | list)]
        elif isinstance(value, dict) and value.get("@type") != "Product":
            if own_title := _title(value):
                title = own_title
                is_own = titles.agreement(comparable(title)) > 0.6 or _is_at(value, slug)
            for key, inner in value.items():
                if isinstance(inner, str | dict | list) and inner:
                    if _BODY_KEY.fullmatch(key) and (html := _as_html(inner)):
                        yield Story(html, title, is_own or (key == "articleBody" and not title))
                    elif not isinstance(inner, str) and not _is_of_others(key):
                        pending.append((inner, title, is_own))


def _is_of_others(key: str) -> bool:
    return _OTHERS_KEY.is_in(key) or key[:4].lower() in ("next", "prev")


def _is_at(thing: dict[str, Any], slug: str) -> bool:
    names = (thing.get("slug"), thing.get("id"))
    return any(isinstance(name, str | int) and str(name) == slug != "" for name in names)


def _title(thing: dict[str, Any]) -> str:
    value = next((thing[key] for key in _TITLE_KEYS if key in thing), None)
    if isinstance(value, dict):
        value = value.get("rendered") or value.get("basic") or value.get("main")
    return " ".join(unescape(value[:MAX_TITLE]).split()) if isinstance(value, str) else ""


def _as_html(value: Any) -> str:
    if isinstance(value, dict) and _title(value):  # "content" may also hold the whole story
        return ""
    if not isinstance(value, str):
        return _rich_text(value, 0, is_block=True)
    if "&lt;/" in value and "</" not in value:
        value = unescape(value)
    if _MARKUP.search(value):
        return value
    return "".join(f"<p>{escape(unescape(line))}</p>" for line in value.splitlines())


def _rich_text(node: Any, depth: int, is_block: bool) -> str:
    """`is_block` holds down to the first list, whose items are paragraphs and the like."""
    if isinstance(node, str):
        return _as_html(node) if is_block else node if _MARKUP.search(node) else escape(node)
    if depth > _MAX_DEPTH or not isinstance(node, list | dict):
        return ""
    if isinstance(node, list):
        parts = filter(None, (_rich_text(each, depth + 1, is_block=False) for each in node))
        return "".join(f"<div>{part}</div>" if is_block else part for part in parts)
    kind = next((node[key].lower() for key in _KIND_KEYS if isinstance(node.get(key), str)), "")
    if _NOT_TEXT.search(kind) or _title(node):
        return ""
    tag = next((tag for pattern, tag in _TAG_OF_KIND if pattern.search(kind)), "")
    inner = next((node[key] for key in _INNER_KEYS if node.get(key)), None)
    if tag == "ul" and isinstance(inner, list):
        items = (_rich_text(each, depth + 1, is_block=False) for each in inner)
        html = "".join(item if item.startswith("<li>") else f"<li>{item}</li>" for item in items)
    else:
        html = _rich_text(inner, depth + 1, is_block and not tag)
    return f"<{tag}>{html}</{tag}>" if tag and html else html


def _markup_in_strings(source: str) -> Iterator[Story]:
    """Some frameworks write their state as code, or as one flat list, so no key names the body."""
    if not _PARAGRAPH_END.search(source):
        return
    for literal in _STRING.findall(source):
        if len(_PARAGRAPH_END.findall(literal)) > 1:
            with suppress(ValueError):
                text = _DECODER.decode(literal)
                html = text[max(text.find("<p"), 0) : text.rfind("</p>") + 4]
                if '\\"' not in html and '":"' not in html:
                    yield Story(html, "", False)
