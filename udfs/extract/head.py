"""What a page says about itself in <meta>, <link> and JSON-LD."""

import re

from ada_url import join_url
from selectolax.lexbor import LexborNode

from udfs.compiled.pages import marked_elements, meta_fields
from udfs.extract.json_ld import read_things
from udfs.extract.layout import Layout
from udfs.extract.titles import leads_home
from udfs.hrefs import is_plain_address

_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*(?:\[\s*)?"(\w{1,40})"')
# An icon has a <title> of its own.
_DRAWINGS = frozenset({"svg", "symbol", "g", "path", "defs"})


def read_head(layout: Layout) -> None:
    """Search the tree for what all readers need, while it is still in the CPU's cache."""
    describing, layout.pointers = marked_elements(layout.tree)
    meta = layout.meta
    for node in describing:
        tag = node.tag
        if tag == "meta":
            name, content, is_microdata = meta_fields(node)
            if name and content:
                meta.setdefault(name, content)
            # Microdata in the body describes the item around it, which may be a comment.
            if is_microdata and _parent_tag(node) not in ("head", "body"):
                layout.dated.append(node)
            elif name and content:
                layout.metas.append((name, content))
        elif tag == "script":
            layout.json_ld.append(node.text())
            layout.schema_types.update(_SCHEMA_TYPE.findall(layout.json_ld[-1]))
        elif tag == "link":
            is_licence = "license" in (node.attrs.get("rel") or "").lower()
            if not is_licence or _parent_tag(node) == "head":
                meta.setdefault("<license>" if is_licence else "<canonical>", _href(node))
        elif tag == "base":
            layout.base = layout.base or _href(node)
        elif tag != "title":
            layout.dated.append(node)
        elif _parent_tag(node) not in _DRAWINGS:
            meta.setdefault("<title>", node.text())
    layout.things = read_things(layout.json_ld)


def _href(node: LexborNode) -> str:
    return node.attrs.get("href") or ""


def _parent_tag(node: LexborNode) -> str | None:
    return node.parent.tag if node.parent else None


def canonical_url(layout: Layout, url: str) -> str | None:
    written = layout.meta.get("<canonical>", "").strip()
    shared = layout.meta.get("og:url", "").strip()
    # Many templates give every page the home page's `og:url`.
    if not written and shared.startswith(("http://", "https://")) and not leads_home(shared):
        written = shared
    if is_plain_address(written) and is_plain_address(url):
        return written
    try:
        address = join_url(url, written) if written else ""
    except ValueError:
        return None
    return address if address.startswith(("http://", "https://")) else None
