"""Choosing the title's wording, where the headline shown and the titles in the head differ."""

import re
from functools import cache

import numpy as np
from rapidfuzz.fuzz import ratio

from udfs.extract.choose.page_types import PAGE_TYPES
from udfs.extract.fitted import Trees, bundled
from udfs.extract.headline import find_headline_above_text, is_replaced_below, shown_headline
from udfs.extract.layout import Layout
from udfs.extract.signs import split_address
from udfs.extract.titles import MAX_TITLE, SEPARATOR, Title, Titles, comparable, is_site
from udfs.extract.words import Floats

# Asked only of a title that no block shows.
_NAME_OF_A_SITE = re.compile(
    r"[\w ]{1,12}(?:[网網]站?|[日时時晚早周週子][报報]|[电電][视視]?[台臺]|在[线線]"
    r"|新[闻聞](?:中心)?|政府)"
    r"|(?:The )?(?:[A-Z]\w+ ){1,2}(?:Times|Post|News|Herald|Gazette|Tribune|Courier|Journal|Blog)"
)


@cache
def _ranker() -> Trees:
    return Trees.stored(bundled("titles"))


def choose_title(layout: Layout, titles: Titles, ranker: Trees | None = None) -> str | None:
    # A list or a shop's page may well be headed by nothing but the site's name.
    has_a_story = sum(layout.type_chances.get(kind, 1) for kind in PAGE_TYPES[:3]) > 0.1
    if layout.headline is None and has_a_story and all(map(_only_names_the_site, titles.all)):
        find_headline_above_text(layout, titles)
        is_home = split_address(layout.url)[1:] in (("", ""), ("/", ""))
        return shown_headline(layout) or (titles.window.whole if is_home else "") or None
    if layout.type_chances.get("article", 0) > 0.5 and is_replaced_below(layout):
        return shown_headline(layout)
    shown, window = shown_headline(layout), titles.window
    key = comparable(shown)
    if key and key == window.core_key and not _has_rival(layout, titles):
        # <title> is plain text, so it is free of what markup and style sheets add or leave out.
        return shown if shown.lower() == window.core.lower() else window.core
    if key and len(window.core) < len(window.trimmed) and key == comparable(window.trimmed):
        return shown  # the separator is the headline's own
    # Chinese headlines have dashes and spaces of their own, which look like separators.
    if (
        not shown.isascii()
        and window.key.startswith(key)
        and 1 < len(window.key) / len(key or "-") < 2
    ):
        return shown
    wordings, rows = candidates(layout, titles)
    if not wordings:
        return shown or window.whole or None
    return wordings[int((ranker or _ranker()).chance(rows).argmax())]


def _only_names_the_site(title: Title) -> bool:
    return not title.core or bool(_NAME_OF_A_SITE.fullmatch(title.core))


def _has_rival(layout: Layout, titles: Titles) -> bool:
    """A trail of links or a share box may repeat <title>, while the <h1> words it differently."""
    is_h1 = layout.boxes[layout.blocks[layout.headline or 0].box].tag == "h1"
    return not is_h1 and 45 < ratio(comparable(_first_h1(layout)), titles.window.core_key) < 100


def _first_h1(layout: Layout) -> str:
    box = next((box for box in layout.boxes if box.tag == "h1" and box.end > box.start), None)
    lines = layout.blocks[box.start : min(box.end, box.start + 3)] if box else []
    return " ".join(" ".join(block.text[:MAX_TITLE] for block in lines).split())


def candidates(layout: Layout, titles: Titles) -> tuple[list[str], Floats]:
    """The distinct wordings, and a row of features for each."""
    shown = shown_headline(layout)
    heads = (titles.shared, titles.window, titles.stated)
    sources = [shown, *(text for title in heads for text in (title.core, title.trimmed))]
    sources.append(titles.shared.whole if titles.shared.core else "")
    sources += (titles.window.whole, titles.window.parts[0], _first_h1(layout))
    keys = [comparable(source) for source in sources]
    wordings: dict[str, str] = {}
    is_a_story = layout.type_chances.get("article", 0) + layout.type_chances.get("forum", 0) > 0.5
    for source, key in zip(sources, keys, strict=True):
        if key and not (is_site(key, titles.site_names) and is_a_story):
            wordings.setdefault(key, source)

    slug = comparable(split_address(layout.url)[1].rstrip("/").rpartition("/")[2])
    headline = None if layout.headline is None else layout.blocks[layout.headline]
    page = [
        *(bool(keys[number]) for number in (0, 1, 5)),
        headline is not None and layout.boxes[headline.box].tag == "h1",
        titles.agreement(keys[0]) if keys[0] else 0,
        *(layout.type_chances.get(kind, 0) for kind in ("article", "forum", "service")),
        titles.shared.key == titles.window.key,
    ]
    longest = max(map(len, wordings), default=1)
    rows = [
        [
            *(key == other for other in keys),
            *(ratio(key, keys[number]) / 100 for number in (0, 1, 3)),
            bool(keys[0]) and key != keys[0] and key in keys[0],
            bool(keys[0]) and key != keys[0] and keys[0] in key,
            ratio(key, slug) / 100,
            len(key) / longest,
            min(len(text.encode()), 120) / 40,
            len(text.encode()) < 16,
            is_site(key, titles.site_names),
            any(len(name) > 3 and name in key for name in titles.site_names),
            "|" in text,
            bool(SEPARATOR.search(text)),
            ":" in text,
            any(character.isdigit() for character in text),
            text.istitle(),
            text.isupper(),
            sum(key in other for other in keys if other) / 4,
            sum(other in key for other in keys if other) / 4,
            text.endswith((".", "…", "!")),
            *page,
        ]
        for key, text in wordings.items()
    ]
    return list(wordings.values()), np.array(rows, np.float32)
