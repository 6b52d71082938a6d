"""The titles that a page gives in its head, and which part of each is the site's name."""

import re
from html import unescape

from rapidfuzz.fuzz import ratio

from udfs.compiled.pages import squeezed
from udfs.extract.layout import Layout
from udfs.extract.signs import split_address
from udfs.language.comparable import comparable

# Longer than any headline; it also bounds the cost of comparing strings.
MAX_TITLE = 300
SEPARATOR = re.compile(
    r"(?=[ |｜丨_－–—-])"  # lets the search pass over other characters quickly
    r"( ?(?:[|｜丨]+|--+|_+(?![a-z])|(?<![a-z])_+) ?| (?:[-–—»«·•/>~›⋆]+|::?) "
    r"|(?<=[\u3400-\u9fff”》）！？]) ?[-－–—](?![\d—]) ?|(?<![\d—])[-－–](?=[\u3400-\u9fff《]))"
)
_MASTHEAD_BLOCKS, _FOOTER_BLOCKS, _MAX_NAME = 30, 15, 40
_COPYRIGHT = re.compile(r"(?:©|[Cc]opyright|版[权權]所有)[\W\d]*$")
_STATED_HEADLINE = re.compile(rf'"headline"\s*:\s*"([^"\\]{{1,{MAX_TITLE}}})"')


def _tidy(title: str) -> str:
    return squeezed(unescape(title[: 4 * MAX_TITLE]))[:MAX_TITLE]


class Title:
    """One title, cut at its separators."""

    def __init__(self, written: str, site_names: set[str]) -> None:
        self.whole = written
        pieces = SEPARATOR.split(written)
        self.parts = pieces[::2]
        self.keys = [comparable(part) for part in self.parts]
        self.key = "".join(self.keys)
        own = [n for n, key in enumerate(self.keys) if key and not is_site(key, site_names)]
        self.core = self.core_key = self.trimmed = ""
        if own:
            longest = max(own, key=lambda n: len(self.parts[n]))
            # Sites put their name last far more often than first.
            core = own[0] if 2 * len(self.parts[own[0]]) >= len(self.parts[longest]) else longest
            self.core, self.core_key = self.parts[core], self.keys[core]
            last = own[-1] if len(own) < len(self.parts) else max(core, own[-1] - 1)
            self.trimmed = "".join(pieces[2 * own[0] : 2 * last + 1])


def is_site(key: str, site_names: set[str]) -> bool:
    return key in site_names or key.removeprefix("the") in site_names


def leads_home(href: str) -> bool:
    return href in ("/", "/index.html") or ("//" in href and href.rstrip("/").count("/") == 2)


def _names_shown(layout: Layout) -> set[str]:
    """The masthead's link to the home page, and a <title> that only repeats the copyright line."""
    _, path, query = split_address(layout.url)
    names = set()
    if len(path) > 1 or query:  # a home page's headline may link to itself
        for block in layout.blocks[:_MASTHEAD_BLOCKS]:
            for anchor in block.anchors[:1]:
                is_named_home = leads_home(anchor.href) and len(anchor.text) <= _MAX_NAME
                if is_named_home and layout.addresses.is_on_site(anchor.href):
                    names.add(comparable(anchor.text))
    title = layout.meta.get("<title>", "").strip()
    if 2 < len(title) <= _MAX_NAME:
        for block in layout.blocks[-_FOOTER_BLOCKS:]:
            before, found, after = block.text[:200].partition(title)
            if found and (_COPYRIGHT.search(before[-30:]) or after.strip()[:2] in ("版权", "版權")):
                names.add(comparable(title))
    return names


class Titles:
    def __init__(self, layout: Layout) -> None:
        meta = layout.meta
        labels = [comparable(label) for label in split_address(layout.url)[0].split(".")]
        named = (meta.get(name, "")[:MAX_TITLE] for name in ("og:site_name", "application-name"))
        # Some sites write each page's headline there.
        short = (key for key in map(comparable, named) if len(key.encode()) <= _MAX_NAME)
        self.site_names = {*short, *labels[:-1], "".join(labels[-2:])}
        self.site_names = (self.site_names | _names_shown(layout)) - {""}
        stated = next(filter(None, map(_STATED_HEADLINE.search, layout.json_ld)), None)
        shared = meta.get("og:title") or meta.get("twitter:title", "")
        written = [
            _tidy(shared),
            _tidy(meta.get("<title>", "")),
            _tidy(stated[1] if stated else ""),
        ]
        read = {title: Title(title, self.site_names) for title in dict.fromkeys(written)}
        self.shared, self.window, self.stated = (read[title] for title in written)
        self.all = [title for title in read.values() if title.key]

    def agreement(self, key: str) -> float:
        """From 0 to 1: how far the titles vouch for a block as the headline."""
        best = 0.0
        for title in self.all:
            if key == title.core_key:
                return 1.0
            likeness = ratio(key, title.core_key) / 100
            best = max(best, 0.8 * likeness if likeness > 0.55 else 0.0)
            if key in title.key:
                is_suffix = key == title.keys[-1]
                best = max(best, min(0.95, (0.4 if is_suffix else 1.5) * len(key) / len(title.key)))
        return best
