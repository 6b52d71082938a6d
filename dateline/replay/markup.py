"""Rewriting an archived page, so that whatever it loads or links to comes from the archive."""

import re
from dataclasses import replace
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from dateline.replay.addresses import AS_FRAME, NOWHERE, WITHOUT_BANNER, Rewriter, web_url
from dateline.replay.styles import rewrite_css

_LINKS, _FRAMES = ("a", "area"), ("frame", "iframe")
_ADDRESSES = ("href", "xlink:href", "src", "poster", "background", "data", "action", "formaction")
# Each of these makes a request, embeds a page, or would make a browser refuse a rewritten file.
_DROPPED_ATTRIBUTES = ("ping", "srcdoc", "integrity", "crossorigin", "manifest", "attributionsrc")
# Scripts never run, so a picture that a script would load is loaded at once.
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src")
_TOUCHED = {*_ADDRESSES, *_DROPPED_ATTRIBUTES, *_LAZY_SOURCES, "srcset", "style", "rel"}
# Scripts, and the elements that can hide a link from this rewriting or change one afterwards.
_DROPPED_ELEMENTS = "script, base, template, set, animate, meta[http-equiv], meta[name=referrer]"
_SRCSET_CANDIDATE = re.compile(r"([^\s,]\S*?)(,+(?:\s|$)|\s[^,]*|$)")
_REFRESH = re.compile(r"[\s\d.]*+[;,]\s*+(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_DOCTYPE = re.compile(r"(?:\s|<\?[^>]*>|(?><!--.*?-->))*+(<!doctype[^>]*>)", re.I | re.DOTALL)


def rewrite_html(
    html: str, url: str, timestamp: str, banner: str = "", encoding: str = "utf-8", asked: str = ""
) -> str:
    """Resources get the page's own `timestamp`, and links keep the one that was `asked` for.

    `banner` is markup, and is not rewritten. A page without one links to pages without one.
    """
    tree = LexborHTMLParser(html.encode("utf-8", "replace"))
    if banner and tree.css_first("html > frameset"):
        return rewrite_html(_around_frameset(tree, url), url, timestamp, banner, asked=asked)
    base = tree.css_first("base[href]")
    url = (base and web_url(base.attrs.get("href") or "", url)) or url
    rewrite = Rewriter(url, timestamp, encoding)
    rewrite_link = replace(rewrite, timestamp=asked or timestamp)
    _fix_link_targets(tree)
    _show_refresh_as_link(tree)
    for node in reversed(tree.css(_DROPPED_ELEMENTS)):
        node.decompose()
    for node in tree.css("*"):
        attributes = node.attributes
        if not _TOUCHED.isdisjoint(attributes):
            _rewrite_element(node, attributes, rewrite, rewrite_link, bool(banner))
    for style in tree.css("style"):
        for text in list(style.iter(include_text=True)):
            if text.is_text_node:
                text.replace_with(rewrite_css(text.text_content or "", rewrite))
    if banner:
        _prepend(tree, banner)
    # The doctype decides whether an old page is laid out in quirks mode, so it stays as written.
    doctype = _DOCTYPE.match(html)
    return (doctype[1] if doctype else "") + ((tree.root and tree.root.html) or "")


def _around_frameset(tree: LexborHTMLParser, url: str) -> str:
    """A frameset has no body for the banner, so it is framed in a page that has one."""
    title = tree.css_first("title")
    size = "width:100%;height:calc(100% - var(--dateline-banner))"
    frame = f'<iframe src="{escape(url)}" style="position:fixed;inset:0;border:0;{size}"></iframe>'
    return f"<!doctype html><title>{escape(title.text()) if title else ''}</title>{frame}"


def _rewrite_element(
    node: LexborNode,
    old: dict[str, str | None],
    rewrite: Rewriter,
    rewrite_link: Rewriter,
    has_banner: bool,
) -> None:
    if node.tag == "link" and not _is_style_or_icon(old.get("rel") or ""):
        old, dropped = {}, list(old)  # hints such as `preconnect` escape the page's policy
    else:
        dropped = [name for name in _DROPPED_ATTRIBUTES if name in old]
    if node.tag == "img" and (lazy := next(filter(None, map(old.get, _LAZY_SOURCES)), None)):
        old = old | {"src": lazy}
    for name in dropped:
        del node.attrs[name]
    for name, value in old.items():
        if not value:
            continue
        if name in _ADDRESSES and node.tag in _LINKS:
            address = rewrite_link(
                value, "" if has_banner and "target" not in old else WITHOUT_BANNER
            )
            if address == NOWHERE:
                _unlink(node, name, value)
            else:
                node.attrs[name] = address
        elif name in _ADDRESSES:
            node.attrs[name] = (
                rewrite_link(value, AS_FRAME) if node.tag in _FRAMES else rewrite(value)
            )
        elif name == "srcset":
            node.attrs[name] = _SRCSET_CANDIDATE.sub(lambda one: rewrite(one[1]) + one[2], value)
        elif name == "style":
            node.attrs[name] = rewrite_css(value, rewrite)


def _fix_link_targets(tree: LexborHTMLParser) -> None:
    """Keep only the targets that the sandbox allows: the page's own inline frames."""
    inner = {frame.attrs.get("name") for frame in tree.css("iframe[name]")}
    base = tree.css_first("base[target]")
    default = base.attrs.get("target") if base else None
    for link in tree.css("a, area" if default in inner else "a[target], area[target]"):
        if (target := link.attrs.get("target") or default) in inner and target:
            link.attrs["target"] = target
        elif "target" in link.attrs:
            del link.attrs["target"]


def _unlink(node: LexborNode, name: str, address: str) -> None:
    """Following such a link would blank the page. A mail or phone address stays as a tooltip."""
    del node.attrs[name]
    if address.lower().startswith(("mailto:", "tel:")):
        node.attrs["title"] = address


def _is_style_or_icon(rel: str) -> bool:
    return set(rel.lower().split()) - {"alternate", "shortcut"} in ({"stylesheet"}, {"icon"})


def _show_refresh_as_link(tree: LexborHTMLParser) -> None:
    """The sandbox blocks a meta refresh, so show its target as a link."""
    meta = tree.css_first("meta[http-equiv=refresh i]")
    if meta and (refresh := _REFRESH.match(meta.attrs.get("content") or "")):
        _prepend(tree, f'<p>This page led on to <a href="{escape(refresh[1])}">another</a>.</p>')


def _prepend(tree: LexborHTMLParser, markup: str) -> None:
    """`markup` is one element."""
    element = LexborHTMLParser(markup).css_first("body > *")
    if element and tree.body:
        if first := tree.body.first_child:
            first.insert_before(element)
        else:
            tree.body.insert_child(element)
