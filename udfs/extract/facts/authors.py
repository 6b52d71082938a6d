"""Choose a page's authors from its metadata and its bylines."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from udfs.extract.facts.bare_names import bare_names, in_a_closing_card
from udfs.extract.facts.lines import Lines
from udfs.extract.facts.names import HAN, is_a_person, is_capitalised, names_in
from udfs.extract.facts.signatures import labelled, marked, signed_in_han, with_neighbours
from udfs.extract.facts.site import Site
from udfs.extract.json_ld import own_values, plain
from udfs.extract.layout import Layout
from udfs.language.comparable import comparable
from udfs.outlets import is_agency

# Publishers coin their own names, such as `sailthru.author`.
_AUTHOR_META = re.compile(r"(?!twitter)(?:.*[:._-])?(?:authors?(?:[_-]?name)?|creator|byl|byline)")
_LABEL = re.compile(r"(?i:by|von|par|por|written by):? ")
_ADDRESS = re.compile(r"//|@|\w\.(?:[a-z]{2}|com|net|org)\b|<")
# The firm that built or owns the site.
_COMPANY = re.compile(r"(?i: (?:ltd|llc|gmbh|inc|plc|pvt)\b)")
_SURNAME_FIRST = re.compile(r"[^\s,]+, [^\s,]+(?: [A-Z]\.?)*")
_HONORIFIC = re.compile(r"^(?:Dr|Prof)\.? ")
_JAPANESE_NAME = re.compile(r"\w{1,3} \w{1,4}")
_CREDITS = 3  # lines
# A page can claim any number.
MAX_AUTHORS = 50


def read_authors(layout: Layout, lines: Lines, site: Site, is_article: bool) -> list[str]:
    names = _choose(layout, lines, site, is_article)
    if len(names) > 1 and not site.is_called(names[0]):  # "By Mara Quill, Harbour Post"
        names = [name for name in names if is_agency(name) or not site.is_called(name)]
    return (with_neighbours(lines, names[0]) if len(names) == 1 else names)[:MAX_AUTHORS]


def _choose(layout: Layout, lines: Lines, site: Site, is_article: bool) -> list[str]:
    """Metadata is the cleaner, but it often names the site, an account or the editor on duty."""
    stated = list(_stated(layout))
    people = [kept for names in stated if (kept := [n for n in names if not site.is_called(n)])]
    shown = next(labelled(lines, lines.top), []) if is_article or stated else []
    if layout.language == "zh":
        # The credits of editors and photographers may follow the writer's, as part of the text.
        closing = range(max(0, lines.bottom.start - _CREDITS), lines.bottom.start)
        shown = shown or next(labelled(lines, chain(lines.bottom, closing)), [])
        people = [names for names in people if _is_a_chinese_author(names[0], lines)]
        return shown or next(chain(people, signed_in_han(lines) if is_article else ()), [])
    if people:
        return _reconcile(people, shown, lines)
    if shown and site.is_called(shown[0]) and not is_a_person(shown[0]):
        return next(bare_names(lines), shown)  # posted from the site's own account
    if shown or not (is_article or stated):
        return shown
    below = range(lines.start or 0, len(lines.blocks))
    others = chain(
        marked(lines, lines.top, closely=True),
        # On someone's own site, the author has the site's name.
        (names for names in stated if is_a_person(names[0])),
        bare_names(lines),
        labelled(lines, lines.bottom),
        marked(lines, below, closely=False),
        in_a_closing_card(lines),
        stated if is_article else (),  # the outlet signs for its staff
    )
    return next(others, [])


def _stated(layout: Layout) -> Iterator[list[str]]:
    """Each list of authors in the metadata, the most trusted first."""
    by_tag: dict[str, list[str]] = {}
    for name, content in layout.metas:
        if _is_an_author_tag(name):
            by_tag.setdefault(name, []).append(plain(content))
    lists = [list(_in_json_ld(layout)), by_tag.pop("citation_author", [])]
    for values in dict.fromkeys(map(tuple, [*lists, by_tag.pop("author", []), *by_tag.values()])):
        fields = (_names_in_field(value, layout.language) for value in values[:MAX_AUTHORS])
        if not any(map(_COMPANY.search, values)) and (names := list(chain.from_iterable(fields))):
            yield list(dict.fromkeys(names))


def _in_json_ld(layout: Layout) -> Iterator[str]:
    for author in own_values(layout.things, "author"):
        parts = [author]
        if isinstance(author, dict):
            keys = ("name",) if author.get("name") else ("givenName", "familyName")
            parts = [author.get(key) for key in keys]
        words = [plain(part) for part in parts if isinstance(part, str)]
        if name := "".join(words[::-1]) if HAN.match("".join(words)) else " ".join(words):
            yield name


@lru_cache(maxsize=4096)
def _is_an_author_tag(name: str) -> bool:
    return bool(_AUTHOR_META.fullmatch(name))


def _names_in_field(value: str, language: str | None) -> list[str]:
    if _SURNAME_FIRST.fullmatch(value) and is_capitalised(value):
        return [value]
    if language == "ja" and _JAPANESE_NAME.fullmatch(value):
        return [value]
    label = _LABEL.match(value)
    names = names_in(value[label.end() if label else 0 :][:300])
    return [name for name in names if not _ADDRESS.search(name) and not value.startswith("http")]


def _reconcile(stated: list[list[str]], shown: list[str], lines: Lines) -> list[str]:
    """The byline wins where it has more names than the metadata, or other ones."""
    first = max((names for names in stated if names[0] == stated[0][0]), key=len)
    if not shown and not is_a_person(first[0]):
        shown = next(chain(marked(lines, lines.top, closely=True), bare_names(lines)), [])
    keys = set(map(_key, shown))
    for names in (first, *stated):
        own = set(map(_key, names))
        if own & keys:
            return shown if own < keys else names
    if not shown or not is_a_person(shown[0]) or comparable("".join(shown)) == comparable(first[0]):
        return first
    is_shown_too = is_a_person(first[0]) and any(first[0] in lines.texts[i] for i in lines.top)
    return first if is_shown_too else shown


def _key(name: str) -> str:
    return comparable(_HONORIFIC.sub("", name))


def _is_a_chinese_author(name: str, lines: Lines) -> bool:
    """Chinese news sites put their keywords, or the editor who posted the story, in the tag."""
    if HAN.match(name) and not is_a_person(name):
        return False
    shown = [text for text in lines.texts if name in text]
    return bool(shown) and not any(
        re.search(f"[编編][辑輯]?\\W*{re.escape(name)}", t) for t in shown
    )
