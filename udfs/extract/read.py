"""Reading one page, from its bytes to a `Page`."""

from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from udfs.compiled.pages import walk
from udfs.content import as_text, charset_of
from udfs.extract.anchors.model import Link, Links
from udfs.extract.anchors.read import read_links
from udfs.extract.choose.body import mark_main_text
from udfs.extract.choose.table import RULES, BlockRule, apply_rules
from udfs.extract.dates.found import in_utc
from udfs.extract.dates.read import PageDates, read_dates
from udfs.extract.facts.read import Facts, read_facts
from udfs.extract.facts.rights import Headers
from udfs.extract.fitted import Trees
from udfs.extract.head import canonical_url, read_head
from udfs.extract.headline import find_headline
from udfs.extract.language import language_of
from udfs.extract.layout import Layout
from udfs.extract.limits import check_is_text, check_size
from udfs.extract.lines import main_text
from udfs.extract.markdown.write import write_markdown
from udfs.extract.model import Page
from udfs.extract.render.tree import render
from udfs.extract.rules import Rule, follow_body, follow_title, select
from udfs.extract.tables import find_rows
from udfs.extract.titles import Titles
from udfs.extract.unshown import read_unshown, text_or_description
from udfs.extract.verdict import Verdict, judge
from udfs.extract.wording import choose_title
from udfs.hrefs import Addresses


@dataclass(slots=True)
class Findings:
    """All that was found on a page, with the evidence."""

    layout: Layout
    verdict: Verdict
    dates: PageDates
    links: Links
    facts: Facts

    def fields(self) -> dict[str, Any]:
        """Those of `Page`, without `links`."""
        layout, dates = self.layout, self.dates
        return {
            "title": layout.title,
            "text": layout.text,
            "is_article": self.verdict.reason is None,
            "page_type": self.verdict.page_type,
            "language": layout.language,
            "filter_reason": self.verdict.reason,
            "canonical_url": canonical_url(layout, layout.url),
            "published_date": dates.published_date,
            "published_at": dates.published_at,
            "published_offset": dates.published_offset,
            "published_precision": dates.published_precision,
            "published_method": dates.published_method,
            "published_local": dates.published_local,
            "modified_at": dates.modified_at,
            **self.facts._asdict(),
        }

    @property
    def page(self) -> Page:
        return Page(links=list(map(Link, *self.links)), **self.fields())


def read_page(
    html: bytes | str,
    url: str,
    *,
    fetched_at: datetime | str | None = None,
    content_type: str | None = None,
    last_modified: str | datetime | None = None,
    headers: Mapping[str, str] | None = None,
) -> Page:
    """Read a page's headline, main text, type, dates and links.

    `fetched_at` may be ISO 8601 text, and is taken as UTC if it has no zone. `content_type` and
    `last_modified` are those HTTP headers, and the others in `headers` are read for `opt_outs`.
    Raises `PageRefused` for a page past a limit.
    """
    layout = lay_out(html, url, content_type)
    page = describe(layout, fetched_at, last_modified, (headers or {}).items()).page
    return page._with_markdown_from(partial(read_markdown, html, url, content_type))


def read_markdown(
    html: bytes | str,
    url: str,
    content_type: str | None = None,
    within: str | None = None,
    rule: Rule | None = None,
) -> str:
    """The main text as Markdown. Given `within`, only the lines that this text also has."""
    return write_markdown(lay_out(html, url, content_type, rule), within)


def read_with_evidence(
    html: bytes | str,
    url: str,
    fetched_at: datetime | str | None = None,
    content_type: str | None = None,
    last_modified: str | datetime | None = None,
    rule: Rule | None = None,
) -> Findings:
    return describe(lay_out(html, url, content_type, rule), fetched_at, last_modified)


def describe(
    layout: Layout,
    fetched_at: datetime | str | None,
    last_modified: str | datetime | None,
    headers: Headers = (),
) -> Findings:
    """Find the dates, type, links and facts of a page that is laid out."""
    if isinstance(fetched_at, str):
        fetched_at = datetime.fromisoformat(fetched_at)
    fetched_at = in_utc(fetched_at)
    dates = read_dates(layout, layout.url, fetched_at=fetched_at, last_modified=last_modified)
    verdict = judge(layout, dates)
    links = read_links(layout, fetched_at)
    facts = read_facts(layout, verdict.reason is None, links, headers)
    return Findings(layout, verdict, dates, links, facts)


def lay_out(
    html: bytes | str, url: str, content_type: str | None = None, rule: Rule | None = None
) -> Layout:
    """Parse a page, and find its headline, main text and language."""
    layout, titles = parse(html, url, content_type, rule)
    mark_main_text(layout)
    write_out(layout, titles)
    return layout


def write_out(
    layout: Layout,
    titles: Titles,
    ranker: Trees | None = None,
    rules: Sequence[BlockRule] = RULES,
) -> None:
    """Set the title, text and language of a page whose main text is marked."""
    layout.title = layout.selected.title or choose_title(layout, titles, ranker)
    is_ruled = follow_body(layout)
    story = None if is_ruled else read_unshown(layout, titles)
    if story and story.title and layout.headline_agreement <= 0.75:
        layout.title = story.title
    find_rows(layout)
    if not is_ruled:
        apply_rules(layout, rules)
    layout.texts = [block.text for block in layout.blocks]
    layout.kept = [index for index, block in enumerate(layout.blocks) if block.kept]
    layout.text = text_or_description(layout, main_text(layout))
    layout.language = language_of(layout)


def parse(
    html: bytes | str, url: str, content_type: str | None = None, rule: Rule | None = None
) -> tuple[Layout, Titles]:
    """The steps that need no fitted model."""
    check_size(html)
    tree = render(_as_utf8(html, content_type, url), content_type)
    selected = select(tree, rule or {})
    layout = walk(tree)
    layout.selected = selected
    layout.url = url.encode("utf-8", "replace").decode()  # lone surrogates cannot be stored
    read_head(layout)
    layout.addresses = Addresses(layout.url, layout.base)
    titles = Titles(layout)
    find_headline(layout, titles)
    follow_title(layout)
    return layout, titles


def _as_utf8(html: bytes | str, content_type: str | None, url: str) -> bytes:
    """What the parser takes. It replaces invalid bytes itself, so UTF-8 goes in as it is."""
    if not isinstance(html, str):
        check_is_text(html, content_type)
        if charset_of(html, content_type, url) == "utf-8":
            return bytes(html).removeprefix(BOM_UTF8)
        html = as_text(html, content_type, url)
    return html.encode("utf-8", "replace")
