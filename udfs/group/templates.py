"""Taking a site's template out of its articles.

Repetition alone proves nothing: posts repeat on list pages, stories are reprinted, and headings and
code recur. So a line is template only if several different articles have it beside prose of their
own. An article's "margins" are the repeated lines before and after its body.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse

from udfs.batches import Row

# A site's template is found within windows of 64 to 2,048 of its articles.
MIN_WINDOW, MAX_DOUBLINGS = 64, 5
# A line in the margins is template if this many articles have it, and this share of the site.
MIN_ARTICLES, MIN_SITE_SHARE = 3, 0.02
# If it is longer than the articles' own text, or as short as a heading, it needs one of these
# (articles, share of the site) instead.
MANY_ARTICLES = ((4, 0.8), (8, 0.3))
# A line inside the body must be on this share of the site, or on the larger if it is very short.
MIN_SHARE_INSIDE, MIN_SHARE_INSIDE_IF_SHORT = 0.5, 0.9
# A first line with more UTF-8 bytes than this is a paragraph, not a headline.
MAX_TITLE_BYTES = 120
# Sizes are in UTF-8 bytes, because a sentence has about as many in Chinese as in English.
MAX_HEADING_BYTES = 30
# Less than this is a date, a credit or a caption.
MIN_PROSE_BYTES = 80
MAX_CREDITS_IN_MARGIN = 2

_CODE = re.compile(r"^[\s<$@]|[;{}]$|^[\W\d]*$|^(?:import|from \S+ import|#include|package) ")
# A sentence, or a quotation mark or bracket that nothing closes.
_NEITHER_HEADING_NOR_CODE = re.compile(r"^\w.*[^\W\d][.!。！]$|^[“«「【][^”»」】]*$")
_TITLE_WORD = re.compile(r"[\u3400-\u9fff]{2}|[^\W\d\u3400-\u9fff]{4,}")


@dataclass(frozen=True)
class _Article:
    title: str
    lines: list[str]


@dataclass(frozen=True)
class _Template:
    in_some_margins: set[str]  # long lines, in a few articles that are mostly their own text
    in_many_margins: set[str]
    anywhere: set[str]


def without_template(pages: Sequence[tuple[str | None, str]]) -> list[str]:
    """The text of each (title, text) of one site, without the lines that are its template."""
    titles: dict[str, str] = {}
    for title, text in pages:
        titles[text] = min(titles.get(text, title or text), title or text)
    if len(titles) < MIN_ARTICLES:
        return [text for _, text in pages]
    articles = {text: _Article(title, text.split("\n")) for text, title in titles.items()}
    site = _Site(list(articles.values()))
    cleaned = {text: site.cleaned(article) for text, article in articles.items()}
    return [cleaned[text] for _, text in pages]


def without_site_title(pages: list[Row]) -> list[Row]:
    """A `title` that most of a site's different texts have is the site's name.

    The first line of the `text` then takes its index, if that reads as a headline.
    """
    # Versions and copies of one article mostly share their longest line.
    titled = {(page["title"], max(page["text"].split("\n"), key=len)) for page in pages}
    counts = Counter(title for title, _ in titled)
    for name, count in counts.items():
        articles = (
            {page["article_id"] for page in pages if page["title"] == name}
            if 2 * count > len(titled)
            else ()
        )
        if name and min(count, len(articles)) >= MIN_ARTICLES:
            return [
                page | _first_line_as_title(page["text"]) if page["title"] == name else page
                for page in pages
            ]
    return pages


def _first_line_as_title(text: str) -> Row:
    first, _, rest = text.partition("\n")
    is_headline = _size(first) <= MAX_TITLE_BYTES and first[-1:].isalpha() and first[0].isalnum()
    return {"title": first, "text": rest} if rest and is_headline else {"title": None}


def recurring_lines(pages: Iterable[tuple[str | None, str]]) -> set[str]:
    """The lines that a site has under several titles, and so may be template."""
    lines = defaultdict(set)
    for title, text in pages:
        lines[title].update(text.split("\n"))
    seen = Counter(chain.from_iterable(lines.values()))
    return {line for line, on in seen.items() if on >= MIN_ARTICLES and not _CODE.search(line)}


class _Site:
    def __init__(self, articles: list[_Article]) -> None:
        self._size = len(articles)
        self._article_counts = Counter(
            chain.from_iterable(set(article.lines) for article in articles)
        )
        self._common = {
            line for line, count in self._article_counts.items() if count >= MIN_ARTICLES
        }
        self._repeated = set(filterfalse(_CODE.search, self._common))
        articles = [article for article in articles if self._has_repeats(article)]
        self._template = self._find_template(articles)
        self._excerpts = self._excerpts_by_title(articles)

    def cleaned(self, article: _Article) -> str:
        lines = article.lines
        if not self._has_repeats(article):
            return "\n".join(lines)
        template, excerpts = self._template, self._excerpts
        kept = dict(enumerate(lines))
        if not template.anywhere.isdisjoint(lines):
            for index, line in enumerate(lines):
                if line in template.anywhere and (article.title, line) not in excerpts:
                    del kept[index]
        doubtful = []
        for index in self._margins(lines):
            line = lines[index]
            if index in kept and (article.title, line) not in excerpts:
                if line in template.in_many_margins:
                    del kept[index]
                elif line in template.in_some_margins:
                    doubtful.append(index)
        if doubtful:
            # The article's least repeated prose is its own. Template is at least twice as common.
            own = min(
                (self._article_counts[line] for line in kept.values() if _is_prose(line)), default=0
            )
            for index in doubtful:
                if self._article_counts[lines[index]] >= 2 * own:
                    del kept[index]
        text = "\n".join(kept.values())
        return text if text.strip() else "\n".join(lines)

    def _has_repeats(self, article: _Article) -> bool:
        return not self._repeated.isdisjoint(article.lines)

    def _find_template(self, articles: list[_Article]) -> _Template:
        beside_own_text, in_margin, anywhere = defaultdict(set), defaultdict(set), defaultdict(set)
        is_common = self._common.__contains__
        for article in articles:
            own = "\n".join(filterfalse(is_common, article.lines))
            rest = "\n".join(filter(is_common, article.lines))
            is_mostly_own = _size(own) >= _size(rest)
            if not (
                _is_long(own) and (is_mostly_own or _title_fits_own_text(article.title, own, rest))
            ):
                continue
            for line in self._repeated.intersection(article.lines):
                anywhere[line].add(article.title)
            for index in self._margins(article.lines):
                in_margin[article.lines[index]].add(article.title)
                if is_mostly_own:
                    beside_own_text[article.lines[index]].add(article.title)
        few = max(MIN_ARTICLES, MIN_SITE_SHARE * self._size)
        many = min(max(count, share * self._size) for count, share in MANY_ARTICLES)
        return _Template(
            in_some_margins={
                line for line, on in beside_own_text.items() if len(on) >= few and _is_long(line)
            },
            in_many_margins={line for line, on in in_margin.items() if len(on) >= many},
            anywhere={
                line
                for line, on in anywhere.items()
                if len(on) >= max(many, _share_needed_inside(line) * self._size)
            },
        )

    def _margins(self, lines: list[str]) -> set[int]:
        """The indexes of the repeated lines that stand before or after the body."""
        indexes = range(len(lines))
        return {*self._margin(lines, indexes), *self._margin(lines, indexes[::-1])}

    def _margin(self, lines: list[str], inwards: range) -> Iterator[int]:
        credits = 0
        for index in inwards:
            line = lines[index]
            if line not in self._repeated:
                credits += 1
                if credits > MAX_CREDITS_IN_MARGIN or _size(line) >= MIN_PROSE_BYTES:
                    return
            elif not credits or _is_long(line):
                yield index

    def _excerpts_by_title(self, articles: list[_Article]) -> set[tuple[str, str]]:
        """(title, line) for each line that other pages mostly quote under that title."""
        titles = {article.title for article in articles}
        shown: Counter[tuple[str, str]] = Counter()
        for article in articles:
            if titles.isdisjoint(article.lines):
                continue
            heading = None
            for line in article.lines:
                if line in titles:
                    heading = line if line != article.title else None
                elif heading and line in self._repeated:
                    shown[heading, line] += 1
        return {pair for pair, count in shown.items() if 2 * count >= self._article_counts[pair[1]]}


def _title_fits_own_text(title: str, own: str, rest: str) -> bool:
    """Whether the title is about the article's own lines, and not the repeated ones."""
    words = set(_TITLE_WORD.findall(title.lower()))
    in_own, in_rest = (sum(word in text for word in words) for text in (own.lower(), rest.lower()))
    return in_own > in_rest or (in_own == in_rest and _size(own) >= MIN_PROSE_BYTES)


def _share_needed_inside(line: str) -> float:
    if _NEITHER_HEADING_NOR_CODE.search(line):
        return 0  # `MANY_ARTICLES` is enough
    return MIN_SHARE_INSIDE if _is_long(line) else MIN_SHARE_INSIDE_IF_SHORT


def _is_prose(line: str) -> bool:
    return _is_long(line) or line.endswith(tuple(".!?。！？"))


def _is_long(text: str) -> bool:
    return len(text) > MAX_HEADING_BYTES or _size(text) > MAX_HEADING_BYTES


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())
