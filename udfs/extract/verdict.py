"""The article filter. An article is a title followed by prose: news, a blog post or a thread."""

from dataclasses import dataclass
from math import log

from udfs.extract.dates.read import PageDates
from udfs.extract.layout import IS_CODE, Block, Layout
from udfs.extract.lookalikes import signs_against
from udfs.extract.notices import notice
from udfs.extract.punctuation import Punctuation, measure_punctuation
from udfs.extract.signs import claims_to_be_a_manual, declared_type

_TYPE_OF_REASON = {
    "list_address": "listing",
    "list_of_posts": "listing",
    "home_page": "listing",
    "media": "other",
    "recipe": "other",
    "little_prose": "other",
}


@dataclass(frozen=True, slots=True)
class Verdict:
    page_type: str
    reason: str | None  # None for an article
    evidence: dict[str, float]  # log-odds for an article, by cause; it is one if they sum above 0
    punctuation: Punctuation


def judge(layout: Layout, dates: PageDates) -> Verdict:
    kept = [layout.blocks[index] for index in layout.kept]
    prose = [block.text for block in kept if not block.marks & IS_CODE]
    punctuation = measure_punctuation(prose or [layout.text])
    date_sources = dates.sources
    # A notice is served at any address, dated or not.
    reason = notice(layout, shows_date=not date_sources.isdisjoint(("text", "time", "rule")))
    if reason or not layout.text:
        return Verdict("other", reason or "no_text", {}, punctuation)
    if layout.is_from_data:  # the classifiers saw only the shell
        return Verdict(declared_type(layout) or "article", None, {"in_data": 1.0}, punctuation)

    if not kept:  # the text is from the head, so the head must also say what the page is
        kind = declared_type(layout) if punctuation.prose_bytes else None
        evidence = {"declared": 1.0} if kind else {}
        return Verdict(kind or "other", None if kind else "no_text", evidence, punctuation)

    chances = layout.type_chances
    shows_date = not date_sources.isdisjoint(("text", "time", "url", "rule"))
    may_be_a_post = shows_date or not claims_to_be_a_manual(layout)
    evidence = {"page_type": _log_odds(chances, may_be_a_post), **signs_against(layout, kept)}
    if shows_date:
        evidence["dated"] = 1.2
    if layout.selected.body:
        evidence["body_selected_by_rule"] = 5.0
    if len(prose) == len(kept) and punctuation.prose_share < 0.25:  # code has no sentences
        # Under a sure headline, bare lines may be a report, such as results or a poem.
        is_a_report = layout.headline_agreement > 0.75 and len(kept) > 3
        evidence["little_prose"] = -1.0 if punctuation.prose_bytes or is_a_report else -3.0
    if punctuation.prose_bytes and _is_bare(layout, kept):
        evidence["nothing_but_prose"] = 9.0

    if sum(evidence.values()) > 0:
        is_thread = chances.get("forum", 0.0) > max(chances.get("article", 0.0), 0.4)
        return Verdict("forum" if is_thread else "article", None, evidence, punctuation)
    others = [kind for kind in chances if kind not in ("article", "forum")]
    likeliest = max(others, key=chances.__getitem__, default="other")
    reason = min(evidence, key=evidence.__getitem__)
    if reason not in _TYPE_OF_REASON:
        return Verdict(likeliest, likeliest, evidence, punctuation)
    return Verdict(_TYPE_OF_REASON[reason], reason, evidence, punctuation)


def _log_odds(chances: dict[str, float], may_be_a_post: bool) -> float:
    """Technical posts read like manuals, and the undated ones are those that the crawl can date."""
    manual = chances.get("documentation", 0.0)
    article = chances.get("article", 0.5) + chances.get("forum", 0.0)
    article += manual if may_be_a_post else manual * (1 - manual)
    article = min(max(article, 0.002), 0.998)
    return log(article / (1 - article))


def _is_bare(layout: Layout, kept: list[Block]) -> bool:
    """With no menus or template, there is nothing for the fitted model to go by, and no need."""
    if len(layout.blocks) > 1.5 * len(kept) + 6 or len(layout.boxes) > 3 * len(kept) + 12:
        return False
    links = sum(len(block.anchors) for block in layout.blocks if block.is_mostly_links)
    return links < 2 + len(kept) / 10
