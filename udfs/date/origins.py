"""Which copy of a story came first, how sure that is, and why."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from udfs.batches import Row, naming
from udfs.date.credits import Credit, StorySites
from udfs.date.model import Clue, Kind
from udfs.date.order import Finding, Timing, lead, timing_of, why_tied
from udfs.date.waves import EARLIEST_COPIES, first_credible_wave
from udfs.outlets import agency_sites
from udfs.overlap.likeness import likeness

# The values of `origin_reason`, strongest first. A story gets the weakest of its comparisons.
REASONS = (
    *("only_copy", "one_site", "credited", "fetched_first", "earlier_day", "earlier_time"),
    *("any_zone", "sitemap_first", "inferred_zone", "earliest_dated", "earliest_credible"),
    *("undated_copy", "rough_date", "same_day", "no_zone", "same_time", "conflict"),
    *("undated", "uncrawled_source"),
)
CERTAINTIES = ("certain", "likely", "tied", "unknown")
# With this many dated copies for each undated one, the first copy is likely a dated one.
DATED_PER_UNDATED = 3
# One site may be crediting a mere copy, so it takes this many to outrank a site that credits
# nobody.
MIN_CREDITING_SITES = 2


class Copy(NamedTuple):
    article: Row
    timing: Timing
    credit: Credit
    is_doubted: bool  # its date is too early to be believed

    @property
    def site(self) -> str:
        return str(self.article["site"])


class Origin(NamedTuple):
    article: Row
    certainty: str
    reason: str
    tied_urls: Sequence[str] = ()
    credited_source: str | None = None

    @property
    def is_known(self) -> bool:
        return self.certainty in ("certain", "likely")


def find_origin(articles: Sequence[Row]) -> tuple[Origin, Row]:
    """The origin, and the copy that dates the story. `articles` are in order of their days."""
    if len(articles) == 1:
        return _alone(articles[0]), articles[0]
    copies = _in_order(articles)
    pairs = {(copy.site, site) for copy in copies for site in copy.credit.sites}
    credited = Counter(site for _, site in pairs)
    candidates = [copy for copy in copies if not copy.credit.sites]
    believed = [copy for copy in candidates if not copy.is_doubted or copy.site in credited]
    named = [copy for copy in believed if copy.site in credited]
    first = (named or believed or candidates or copies)[0]
    dates = (first, *(copy for copy in copies if not copy.is_doubted))
    dated = next((copy for copy in dates if copy.article["published_date"]), first)
    return _origin_with_certainty(first, copies, credited), dated.article


def _alone(article: Row) -> Origin:
    """Most stories have one copy, whose time need not be worked out."""
    if source := StorySites([article]).credit_of(article).uncrawled_source:
        return Origin(article, "unknown", "uncrawled_source", credited_source=source)
    if article["published_date"] is None:
        return Origin(article, "unknown", "undated")
    return Origin(article, "likely", "only_copy")


def _in_order(articles: Sequence[Row]) -> list[Copy]:
    """Sorted by when each is known to have been out. In a tie, one that credits nobody is first."""
    story_sites, doubted, copies = StorySites(articles), _doubted(articles), []
    for article in articles:
        with naming(article["url"]):
            is_doubted = article["url"] in doubted
            copies.append(
                Copy(article, timing_of(article), story_sites.credit_of(article), is_doubted)
            )
    offsets = sorted(copy.timing.offset for copy in copies if copy.timing.offset is not None)
    usual = offsets[len(offsets) // 2] if offsets else 0

    def sort_key(copy: Copy) -> tuple[float, bool, float, float, str]:
        timing, has_credit = copy.timing, copy.credit.uncrawled_source is not None
        article_id = copy.article["article_id"]
        return timing.out_by(usual), has_credit, -timing.start, timing.fetched, article_id

    return sorted(copies, key=sort_key)


def _doubted(articles: Sequence[Row]) -> set[str]:
    """The URLs of the copies whose dates are too early to be believed."""
    claims = [
        Clue(Kind.COPY, row["url"], row["published_date"], site=row["site"], fetched=row["fetched"])
        for row in articles[:EARLIEST_COPIES]
        if row["published_method"] not in ("copies", "unknown")
        and row["published_precision"] != "year"
    ]
    wave = first_credible_wave(claims)
    start = wave[0].day if wave else None
    return {claim.url for claim in claims if claim.day and start and claim.day < start}


def _origin_with_certainty(first: Copy, copies: Sequence[Copy], credited: Counter[str]) -> Origin:
    is_credited = first.site in credited
    source = first.credit.uncrawled_source or (
        None if is_credited else _uncrawled_source(first, copies)
    )
    if source:
        return Origin(first.article, "unknown", "uncrawled_source", credited_source=source)
    if not is_credited and not any(copy.article["published_date"] for copy in copies):
        return Origin(first.article, "unknown", "undated")
    rivals = [copy for copy in copies if copy.site != first.site]
    if not rivals:
        return Origin(first.article, "likely", "one_site")

    undated = sum(copy.timing.is_undated and not copy.credit.sites for copy in copies)
    are_few_undated = len(copies) - undated >= DATED_PER_UNDATED * undated
    findings = [_compare(first, rival, credited, are_few_undated) for rival in rivals]
    if not is_credited and any(copy.credit.uncrawled_source for copy in rivals):
        findings = [_at_most_likely(finding) for finding in findings]
    certainty, reason = max(
        findings, key=lambda each: (CERTAINTIES.index(each.certainty), REASONS.index(each.reason))
    )
    tied = [
        c.article["url"] for c, f in zip(rivals, findings, strict=True) if f.certainty == "tied"
    ]
    return Origin(first.article, certainty, reason, tied)


def _uncrawled_source(first: Copy, copies: Sequence[Copy]) -> str | None:
    """The source that later copies credit, unless the first copy may itself be that source."""
    names = Counter(copy.credit.uncrawled_source for copy in copies if copy.credit.uncrawled_source)
    crediting = sorted(copies, key=lambda copy: -names[copy.credit.uncrawled_source or ""])
    # What a rewrite credits may be the source of its other half.
    close = (
        each for each in crediting if each.credit.uncrawled_source and not _is_rewrite(first, each)
    )
    name = next((copy.credit.uncrawled_source for copy in close), None)
    if name is None:
        return None
    may_be_it = first.article["site_name"] is None and not agency_sites(name) and "." not in name
    return None if may_be_it else name


def _is_rewrite(first: Copy, other: Copy) -> bool:
    texts = (copy.article["text"] or "" for copy in (first, other))
    return likeness(*texts).copy_kind == "rewritten"


def _compare(first: Copy, rival: Copy, credited: Counter[str], are_few_undated: bool) -> Finding:
    ahead, behind = lead(first.timing, rival.timing), lead(rival.timing, first.timing)
    if first.credit.sites:  # every copy credits another, in a circle
        return Finding("tied", "conflict")
    if rival.credit.sites:
        # It is certain only if the times agree. If they don't, the credit still holds, since a
        # paper's own site often lags behind those that credit it.
        is_sure = ahead and (first.site in rival.credit.sites or ahead.certainty == "certain")
        return Finding("certain" if is_sure else "likely", "credited")
    if rival.is_doubted:
        return Finding("likely", "earliest_credible")
    if ahead and not behind:
        return ahead
    if behind:
        return Finding("tied", "conflict")
    why = why_tied(first.timing, rival.timing)
    is_agreed = credited[first.site] >= MIN_CREDITING_SITES and rival.site not in credited
    if is_agreed and why != "same_time":
        return Finding("likely", "credited")
    if rival.timing.is_undated and are_few_undated and not first.timing.is_undated:
        return Finding("likely", "earliest_dated")
    return Finding("tied", why)


def _at_most_likely(finding: Finding) -> Finding:
    return finding._replace(certainty="likely") if finding.certainty == "certain" else finding
