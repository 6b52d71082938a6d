"""One article's date, bounds and evidence, from its clues."""

from collections.abc import Sequence
from datetime import date

from udfs.date.model import Case, Clue, InferredDate, Kind, Step
from udfs.date.votes import BEGINNING, END, Outcome, Vote, tally, votes_of

MAX_EVIDENCE = 8
# Typical days between two posts of a blog, and between a post and the nearest one it cites.
NEIGHBOUR_GAP = 7
LINK_GAP = 45
# How far an estimate may lie from its bounds, in days, for each precision.
MAX_ERROR_DAYS = {"day": 1, "month": 62, "year": 366}

NEIGHBOURS = (Kind.OLDER_POST, Kind.NEWER_POST)
_OWN = (Kind.PAGE, Kind.URL)
_LISTS = (Kind.LISTED, Kind.FEED)


def infer_date(case: Case, clues: Sequence[Clue]) -> InferredDate:
    """`clues` are the case's own, and those that its undated neighbours pass on."""
    votes = sorted(votes_of(case, clues), key=_by_strength)
    seen = _first_sighting(case, clues)
    last_day = _last_day(case, seen, votes)
    outcome = tally(votes, last_day)
    agreeing = [vote for vote in votes if vote.low <= outcome.low and outcome.high <= vote.high]
    lower_bound = max((vote for vote in agreeing if vote.high == END), key=_low, default=None)
    upper_bound = min(
        (vote for vote in agreeing if _is_upper_bound_by_link(vote)), key=_high, default=None
    )

    day, method, basis = _estimate(case, outcome, agreeing, lower_bound, upper_bound)
    if day is None and len(kept := _without_own_links(clues)) < len(clues):
        return infer_date(case, kept)
    if method in _OWN and case.own_precision not in ("month", "year"):
        outcome = outcome._replace(earliest=outcome.low, latest=outcome.high)
    earliest = None if outcome.earliest == BEGINNING else date.fromordinal(outcome.earliest)
    latest = None if outcome.latest == END else date.fromordinal(outcome.latest)
    evidence = [vote.clue for vote in (*basis, lower_bound, upper_bound, *agreeing) if vote]
    if seen and outcome.latest == last_day:
        evidence.insert(len(basis), seen)
    inferred = InferredDate(
        day=None if day is None else date.fromordinal(day),
        earliest=earliest,
        latest=latest,
        precision=case.own_precision if method in _OWN else _precision(day, outcome),
        method=method,
        evidence=_evidence(evidence),
    )
    # A page that may have been edited for years got its links at any time, so it bounds nothing.
    if not _was_written_once(inferred, clues):
        return inferred
    # A bound is passed on only if the vote left no doubt about it.
    sure_lower = lower_bound if lower_bound and lower_bound.low == outcome.earliest else None
    sure_upper = upper_bound if upper_bound and upper_bound.high == outcome.latest else None
    anchor = next((vote for vote in agreeing if vote.low > BEGINNING and vote.high < END), None)
    return inferred._replace(
        lower_bound=_bound_to_pass_on(inferred, earliest, sure_lower, anchor, Kind.OLDER_POST),
        upper_bound=_bound_to_pass_on(inferred, latest, sure_upper, anchor, Kind.NEWER_POST),
    )


def _was_written_once(inferred: InferredDate, clues: Sequence[Clue]) -> bool:
    """Assume so for a post with neighbours, and for a page that has a day and a lower bound."""
    is_a_post = any(clue.kind in NEIGHBOURS for clue in clues)
    return is_a_post or (inferred.day is not None and inferred.earliest is not None)


def _evidence(clues: Sequence[Clue]) -> tuple[Clue, ...]:
    """The distinct clues, each under the kind of its own link.

    A clue's `kind` may have been lowered to that of a weaker link further along its chain.
    """
    pieces: dict[Step, Clue] = {}
    for clue in clues:
        kind = next(step.kind for step in clue.steps if step.kind != Kind.REDIRECT)
        piece = Clue(kind, clue.url, clue.day, chain=clue.chain, precision=clue.precision)
        pieces.setdefault(piece.step, piece)
    return tuple(pieces.values())[:MAX_EVIDENCE]


def _by_strength(vote: Vote) -> tuple[int, int, int, str, str, int, list[tuple[str, str]]]:
    clue = vote.clue
    steps = [step[:2] for step in clue.chain]
    return -vote.weight, vote.low, vote.high, clue.kind, clue.url, clue.hops, steps


def _low(vote: Vote) -> int:
    return vote.low


def _high(vote: Vote) -> int:
    return vote.high


def _is_upper_bound_by_link(vote: Vote) -> bool:
    return vote.clue.kind in (Kind.LINKED_FROM, Kind.NEWER_POST)


def _without_own_links(clues: Sequence[Clue]) -> list[Clue]:
    """The clues without the page's own links, for a page that nothing else dates.

    Most such pages are kept up to date, and link to things newer than they are. Incoming links that
    are older than those things are dropped too: if the page was written once, they were added
    later.
    """
    newest = max((c.day for c in clues if c.kind == Kind.LINKS_TO and c.day), default=date.min)
    return [
        clue
        for clue in clues
        if clue.kind != Kind.LINKS_TO
        and not (clue.kind == Kind.LINKED_FROM and clue.day and clue.day < newest)
    ]


def _first_sighting(case: Case, clues: Sequence[Clue]) -> Clue | None:
    sightings = [Clue(Kind.FETCHED, case.url, case.fetched)]
    sightings += [clue for clue in clues if clue.kind == Kind.LINK_SEEN]
    dated = (clue for clue in sightings if clue.day)
    return min(dated, key=lambda clue: (clue.day, clue.kind, clue.url), default=None)


def _last_day(case: Case, seen: Clue | None, votes: Sequence[Vote]) -> int:
    """The day when the crawl first knew of the article, in UTC unless its site is further east."""
    if seen is None or seen.day is None:
        return END
    day = seen.day.toordinal()
    limit = min(day + 1, case.last_possible.toordinal() if case.last_possible else END)
    own = [vote.low for vote in votes if vote.clue.kind in _OWN]
    listed = [vote.low for vote in votes if vote.clue.kind in _LISTS and vote.low <= limit]
    return max(day, *own, *listed) if own or listed else day


def _estimate(
    case: Case,
    outcome: Outcome,
    agreeing: Sequence[Vote],
    lower_bound: Vote | None,
    upper_bound: Vote | None,
) -> tuple[int | None, str, list[Vote]]:
    """The best day, the method, and the votes that it rests on."""
    low, high = outcome.low, outcome.high
    for vote in agreeing:
        if vote.guess is not None:
            kind = vote.clue.kind
            method = kind if kind in _OWN else "copies" if kind == Kind.COPY else "links"
            return min(max(vote.guess, low), high), method, [vote]

    own = [vote for vote in agreeing if vote.clue.kind in _OWN]
    lower_bound = lower_bound if lower_bound and lower_bound.low == low else None
    upper_bound = upper_bound if upper_bound and upper_bound.high == high else None
    if own and not (lower_bound or upper_bound):
        return low, own[0].clue.kind, own
    if case.own_method == "header" and case.own_day and case.own_day.toordinal() == high:
        return high, "header", [vote for vote in agreeing if vote.clue.kind == Kind.HEADER]
    basis = [vote for vote in (lower_bound, upper_bound) if vote]
    changed = [vote for vote in agreeing if vote.clue.kind == Kind.SITEMAP and vote.high == high]
    if changed and not (lower_bound and lower_bound.clue.kind in NEIGHBOURS):
        return high, "links", changed  # most articles are never changed
    if basis:
        day = _between(low, high, lower_bound, upper_bound)
        # One bound alone gives no date, unless it is the previous or next post, which is near.
        is_enclosed = (
            bool(own or (lower_bound and upper_bound))
            and _max_error(day, outcome) <= MAX_ERROR_DAYS["year"]
        )
        if is_enclosed or any(vote.clue.kind in NEIGHBOURS for vote in basis):
            return day, "links", basis
    return None, "unknown", []


def _between(low: int, high: int, lower_bound: Vote | None, upper_bound: Vote | None) -> int:
    """A day in proportion to the usual gap from each bound."""
    after, before = _usual_gap(lower_bound), _usual_gap(upper_bound)
    if after and before:
        offset = (high - low) * after // (after + before)
        if (
            lower_bound
            and upper_bound
            and (lower_bound.clue.kind in NEIGHBOURS) == (upper_bound.clue.kind in NEIGHBOURS)
        ):
            return low + offset
        return low + min(offset, after) if after <= before else max(low + offset, high - before)
    half = (high - low) // 2
    return low + min(after, half) if after else high - min(before, half)


def _usual_gap(bound: Vote | None) -> int:
    if bound is None:
        return 0
    return bound.clue.hops * (NEIGHBOUR_GAP if bound.clue.kind in NEIGHBOURS else LINK_GAP)


def _precision(day: int | None, outcome: Outcome) -> str | None:
    if day is None:
        return None
    error = _max_error(day, outcome)
    return next((precision for precision, most in MAX_ERROR_DAYS.items() if error <= most), "year")


def _max_error(day: int, outcome: Outcome) -> int:
    return max(day - outcome.earliest, outcome.latest - day)


def _bound_to_pass_on(
    inferred: InferredDate,
    bound: date | None,
    source: Vote | None,
    anchor: Vote | None,
    neighbour: Kind,
) -> Clue | None:
    """A bound for other articles, with the steps to the page that had the date.

    Only a firm day is passed on as the `neighbour` kind. A bound that rests on a month or on copies
    gets a kind with less weight.
    """
    if inferred.is_firm and anchor:
        steps = () if anchor.clue.kind in _OWN else anchor.clue.steps
        return Clue(neighbour, "", bound, hops=0, chain=steps)
    if source:
        return source.clue._replace(chain=source.clue.steps)
    return Clue(Kind.COPY, "", bound, chain=anchor.clue.steps) if anchor and bound else None
