"""What a page says about itself in <meta>, <link> and JSON-LD."""

import re

from ada_url import join_url
from selectolax.lexbor import LexborNode

from udfs.compiled.pages import marked_elements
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
            attributes = node.attributes
            get = attributes.get
            name = get("property") or get("name") or get("itemprop") or get("http-equiv")
            if name and (content := get("content")):
                meta.setdefault(name.lower(), content)
            # Microdata in the body describes the item around it, which may be a comment.
            if "itemprop" in attributes and _parent_tag(node) not in ("head", "body"):
                layout.dated.append(node)
            else:
                layout.metas.append(attributes)
        elif tag == "script":
            layout.json_ld.append(node.text())
            layout.schema_types.update(_SCHEMA_TYPE.findall(layout.json_ld[-1]))
        elif tag == "link":
            meta.setdefault("<canonical>", node.attrs.get("href") or "")
        elif tag == "base":
            layout.base = layout.base or node.attrs.get("href")
        elif tag != "title":
            layout.dated.append(node)
        elif _parent_tag(node) not in _DRAWINGS:
            meta.setdefault("<title>", node.text())
    layout.things = read_things(layout.json_ld)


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
