"""Choose a page's published and modified time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from udfs.extract.dates.evidence import explain, weigh
from udfs.extract.dates.found import in_utc
from udfs.extract.dates.gather import FIRST_YEAR, gather
from udfs.extract.dates.mention import Mention, from_moment, read_value
from udfs.extract.dates.ranking import rank
from udfs.extract.dates.zones import Published, refine
from udfs.extract.layout import Layout

# Servers and caches stamp a generated page with the time they made it, up to a day or two earlier.
MIN_HEADER_AGE = timedelta(days=2)
# Enough to show what came second and why, without listing every comment.
MAX_CANDIDATES = 12
_OF_ANOTHER_THING = frozenset({
    "in_comments", "reply", "in_teasers", "beside_link", "in_figure", "inside_body", "label_other",
    "long_line", "no_year", "relative", "fetch_day", "fetch_moment", "after_the_fetch",
    "ld_other_thing",
})  # fmt: skip
_METHODS = {"url": "url", "header": "header"}


@dataclass(frozen=True, slots=True)
class Candidate:
    """A date that was considered. One that scores under zero is not the page's own."""

    source: str  # json-ld, meta, microdata, time, text, script, url, header or rule
    text: str
    value: str  # ISO 8601, with only the parts that the page gives
    score: float
    why: str


@dataclass(frozen=True, slots=True)
class PageDates:
    published_date: date | None = None  # in the page's own zone
    published_at: datetime | None = None  # in UTC; None without a clock time and a zone
    published_offset: int | None = None  # minutes east of UTC
    published_local: datetime | None = None  # the page's wall clock, with no zone
    published_precision: str | None = None
    published_method: str = "unknown"
    modified_at: datetime | None = None  # in UTC; a bare day becomes its midnight
    ranked: Sequence[Mention] = ()  # the best first

    @property
    def sources(self) -> set[str]:
        """Of the dates that may be the page's own."""
        return {mention.source for mention in self.ranked[:MAX_CANDIDATES] if mention.score > 0}

    @property
    def candidates(self) -> list[Candidate]:
        return list(map(_as_candidate, self.ranked[:MAX_CANDIDATES]))


def read_dates(
    layout: Layout,
    url: str,
    *,
    fetched_at: datetime | None = None,
    last_modified: str | datetime | None = None,
) -> PageDates:
    """Date a page by what it shows of itself. A page that shows no date gets none."""
    fetched_at = in_utc(fetched_at)
    ranked = rank(gather(layout, url, fetched_at))
    if header := _header_mention(last_modified, fetched_at):
        ranked.insert(sum(mention.score >= header.score for mention in ranked), header)
    return choose(ranked, fetched_at)


def choose(ranked: list[Mention], fetched_at: datetime | None) -> PageDates:
    credible = [mention for mention in ranked if mention.score > 0]
    if not credible:
        return PageDates(ranked=ranked)
    best, *others = credible
    if best.source == "url" and best.found.day is None:
        best = _timestamp_in_month(best, ranked) or best
    if best.source == "rule":
        others = [mention for mention in others if _adds_to(best, mention)]
    published = refine(best, others)
    return PageDates(
        published_date=published.day,
        published_at=published.instant,
        published_offset=published.offset,
        published_local=published.local,
        published_precision=published.precision,
        published_method=_METHODS.get(best.source, "page"),
        modified_at=_modified_at(ranked, published, fetched_at),
        ranked=ranked,
    )


def _timestamp_in_month(month: Mention, ranked: list[Mention]) -> Mention | None:
    """The one day of the address's month that the page gives with a clock, wherever it does."""
    stamps = [
        mention
        for mention in ranked
        if mention.found.clock is not None and mention.day.replace(day=1) == month.day
        if not mention.modified and _OF_ANOTHER_THING.isdisjoint(mention.evidence)
    ]
    return stamps[0] if len({mention.day for mention in stamps}) == 1 else None


def _adds_to(ruled: Mention, other: Mention) -> bool:
    """The page's other dates may give a clock or a zone to a rule's date, but never change it."""
    clocks = {each.found.clock and each.found.clock.replace(second=0) for each in (ruled, other)}
    return other.day == ruled.day and (ruled.found.clock is None or len(clocks) == 1)


def _header_mention(value: str | datetime | None, fetched_at: datetime | None) -> Mention | None:
    if isinstance(value, datetime):
        moment = in_utc(value)
        found = from_moment(moment) if moment else None
    else:
        found = read_value(value or "", "en")
    if found is None:
        return None
    mention = Mention("header", str(value), found, [], modified=True)
    stamp = found.instant() or datetime.combine(mention.day, found.clock or time(), UTC)
    credible = fetched_at and stamp.year >= FIRST_YEAR and fetched_at - stamp >= MIN_HEADER_AGE
    mention.evidence.append("header" if credible else "header_of_the_fetch")
    mention.score = weigh(mention.evidence)
    return mention


def _modified_at(
    ranked: list[Mention], published: Published, fetched_at: datetime | None
) -> datetime | None:
    """The best update that is not before publication, preferring one with a clock and a zone."""
    updates = [
        mention
        for mention in ranked
        if mention.modified and mention.found.day
        if weigh([name for name in mention.evidence if name != "only_an_update"]) > 0
    ]
    updates = [mention for mention in updates if mention.source != "header"] or updates
    for update in sorted(updates, key=lambda mention: mention.found.instant() is None):
        moment = update.found.instant()
        if moment and published.instant:
            if moment < published.instant:
                continue
        elif update.day < published.day:
            continue
        if moment is None:
            moment = datetime.combine(update.day, time(), UTC)
            # A clock in an unknown zone is no instant, so only its day is kept.
            if update.found.clock is not None and published.offset is not None:
                on_the_clock = datetime.combine(update.day, update.found.clock, UTC)
                moment = on_the_clock - timedelta(minutes=published.offset)
        return min(
            max(moment, published.instant or moment), fetched_at or datetime.max.replace(tzinfo=UTC)
        )
    return None


def _as_candidate(mention: Mention) -> Candidate:
    why = explain(mention.evidence) + (f"; {mention.note}" if mention.note else "")
    value = mention.found.isoformat()
    return Candidate(mention.source, mention.text, value, round(mention.score, 2), why)
