"""Which dates of a story's copies to believe, and which copy came first."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import chain, islice

from udfs.batches import Row
from udfs.date.model import Clue, Kind

# Only a story's earliest copies are weighed, so that one of any size costs the same.
EARLIEST_COPIES = 16
# Copies mostly appear within days. Dates further apart than this do not support each other.
SAME_WAVE = timedelta(days=60)
# A gap this long is more often a broken clock than a reprint, even with one copy to say so.
ABSURD_GAP = timedelta(days=10 * 365)


def first_credible_wave(copies: Iterable[Clue]) -> list[Clue]:
    """The earliest dated copies that can be believed and lie close together, in order.

    A wave on one site alone is passed over when a later one is on more sites than all up to
    it, or is absurdly far off. But a copy that was fetched well before the next wave is proof.
    """
    waves: list[list[Clue]] = []
    starts: list[date] = []
    for day, copy in sorted(((c.day, c) for c in copies if c.day), key=lambda c: (c[0], c[1].url)):
        if not starts or day - starts[-1] > SAME_WAVE:
            waves.append([])
            starts.append(day)
        waves[-1].append(copy)
    sites = [len({copy.site for copy in wave}) for wave in waves]
    for at, wave in enumerate(waves[:-1]):
        proven = any(copy.fetched and starts[at + 1] - copy.fetched > SAME_WAVE for copy in wave)
        outvoted = any(sites[later] > sum(sites[at:later]) for later in range(at + 1, len(waves)))
        absurd = starts[at + 1] - starts[at] > ABSURD_GAP
        if proven or not (absurd or (sites[at] == 1 and outvoted)):
            return wave
    return waves[-1] if waves else []


def story_of(articles: Iterable[Row]) -> Row:
    """A row of `stories`, from its articles in order of `published_latest`, firm dates first."""
    rest = iter(articles)
    earliest = list(islice(rest, EARLIEST_COPIES))
    credible = _credible(earliest) if len(earliest) > 1 else earliest
    origin = credible[0]
    dated = next((row for row in credible if row["published_date"]), origin)
    day = dated["published_date"]
    copies, sites = 0, set()
    for row in chain(earliest, rest):
        copies += 1
        sites.add(row["site"])
    return {
        "story_id": origin["story_id"],
        "title": origin["title"],
        "origin_id": origin["article_id"],
        "origin_url": origin["url"],
        "language": origin["language"],
        "published_date": day,
        "published_at": origin["published_at"],
        "published_method": dated["published_method"],
        "copies": copies,
        "sites": len(sites),
        "published_year": day.year if day else 0,
    }


def _credible(articles: Sequence[Row]) -> list[Row]:
    claims = {
        row["url"]: Clue(
            Kind.COPY, row["url"], row["published_date"], site=row["site"], fetched=row["fetched"]
        )
        for row in articles
        if row["published_method"] not in ("copies", "unknown")
        and row["published_precision"] != "year"
    }
    wave = first_credible_wave(claims.values())
    doubted = {url for url, claim in claims.items() if _is_before(claim.day, wave[0].day)}
    return [row for row in articles if row["url"] not in doubted]


def _is_before(day: date | None, other: date | None) -> bool:
    return day is not None and other is not None and day < other
