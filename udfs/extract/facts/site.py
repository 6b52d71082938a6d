"""What a page's site calls itself."""

import re
from collections.abc import Iterator
from functools import lru_cache

from udfs.extract.json_ld import own_texts, plain
from udfs.extract.layout import Layout
from udfs.extract.titles import MAX_TITLE, SEPARATOR, leads_home
from udfs.language.comparable import comparable
from udfs.outlets import name_stem

_LONGEST_NAME = 60
_NO_NAME = re.compile("//|^(?:null|undefined)$|Powered by")
_COPYRIGHT = re.compile("©|[Cc]opyright|版权所有|版權所有|主办")
_FOOTER_BLOCKS, _LONGEST_NOTICE = 25, 120


@lru_cache(maxsize=1024)
def _spellings(domain: str, *names: str) -> tuple[set[str], tuple[str, ...]]:
    """The stems of a site's names, and the names that those of its channels may open with."""
    parts = {part for name in set(names) for part in SEPARATOR.split(name)[::2]}
    keys = {*map(comparable, [*parts, domain, domain.partition(".")[0]])} - {""}
    return set(map(name_stem, keys)), tuple(k for k in keys if not k.isascii() and len(k) > 2)


class Site:
    def __init__(self, layout: Layout) -> None:
        self._layout, self.domain = layout, layout.addresses.site or ""
        stated = [
            plain(layout.meta.get("og:site_name", "")),
            *own_texts(layout.things, "publisher"),
            plain(layout.meta.get("sitename", "")),  # Chinese government sites must give it
            *self._in_the_title(),
            plain(layout.meta.get("application-name", "")),
        ]
        self._names = [
            name.strip("@:")
            for name in stated
            if 1 < len(name) <= _LONGEST_NAME and not _NO_NAME.search(name)
        ]
        self.name = self._names[0] if self._names else None

    def _in_the_title(self) -> Iterator[str]:
        title = plain(self._layout.meta.get("<title>", "")[:MAX_TITLE])
        parts = SEPARATOR.split(title)[::2]
        head, tail = parts[0].partition(": ")[0].strip(), parts[-1].strip()
        # As in "Coast Wire: Ferry returns". Only the address tells it from a headline's start.
        if head != title and comparable(head) == comparable(self.domain.partition(".")[0]):
            yield head
        if len(parts) > 1 and tail not in (self._layout.title or ""):
            yield tail

    def is_called(self, name: str) -> bool:
        """Whether this is the site's name, or that of one of its channels."""
        stems, openings = _spellings(self.domain, *self._names)
        return name_stem(name) in stems or (
            bool(openings) and comparable(name).startswith(openings)
        )

    def goes_by(self, name: str) -> bool:
        """Like `is_called`, but the copyright line or the link home may also give it."""
        if self.is_called(name):
            return True
        layout = self._layout
        for block in layout.blocks[-_FOOTER_BLOCKS:]:
            is_a_notice = len(block.text) <= _LONGEST_NOTICE and _COPYRIGHT.search(block.text)
            if is_a_notice and not block.kept and not name.isascii() and name in block.text:
                return True
        return any(
            layout.addresses.is_on_site(anchor.href)
            for block in layout.blocks
            if block.anchors and name in block.text
            for anchor in block.anchors
            if anchor.text.removesuffix("首页") == name and leads_home(anchor.href)
        )
