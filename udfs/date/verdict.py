"""One article's date, bounds and evidence, from its clues."""

from collections.abc import Sequence
from datetime import date

from udfs.date.model import Case, Clue, Kind, Step, Verdict
from udfs.date.votes import BEGINNING, END, Outcome, Vote, tally, votes_of

MAX_EVIDENCE = 8
# Typical days between two posts of a blog, and between a post and the nearest one it cites.
NEIGHBOUR_GAP = 7
LINK_GAP = 45
# How far an estimate may lie from its bounds, in days, for each precision.
DOUBTS = {"day": 1, "month": 62, "year": 366}

NEIGHBOURS = (Kind.OLDER_POST, Kind.NEWER_POST)
_OWN = (Kind.PAGE, Kind.URL)
_LISTS = (Kind.LISTED, Kind.FEED)


def judge(case: Case, clues: Sequence[Clue]) -> Verdict:
    """`clues` are the case's own, and those that its undated neighbours pass on."""
    votes = sorted(votes_of(case, clues), key=_by_strength)
    seen = _first_sighting(case, clues)
    last_day = _last_day(case, seen, votes)
    outcome = tally(votes, last_day)
    upheld = [vote for vote in votes if vote.low <= outcome.low and outcome.high <= vote.high]
    floor = max((vote for vote in upheld if vote.high == END), key=_low, default=None)
    ceiling = min((vote for vote in upheld if _is_link_ceiling(vote)), key=_high, default=None)

    day, method, grounds = _estimate(case, outcome, upheld, floor, ceiling)
    if day is None and len(kept := _without_own_links(clues)) < len(clues):
        return judge(case, kept)
    if method in _OWN and case.own_precision not in ("month", "year"):
        outcome = outcome._replace(earliest=outcome.low, latest=outcome.high)
    earliest = None if outcome.earliest == BEGINNING else date.fromordinal(outcome.earliest)
    latest = None if outcome.latest == END else date.fromordinal(outcome.latest)
    evidence = [vote.clue for vote in (*grounds, floor, ceiling, *upheld) if vote]
    if seen and outcome.latest == last_day:
        evidence.insert(len(grounds), seen)
    verdict = Verdict(
        day=None if day is None else date.fromordinal(day),
        earliest=earliest,
        latest=latest,
        precision=case.own_precision if method in _OWN else _precision(day, outcome),
        method=method,
        evidence=_pieces(evidence),
    )
    # A page that may have been edited for years got its links at any time, so it bounds nothing.
    if not _was_written_once(verdict, clues):
        return verdict
    # A bound that the vote left in doubt goes no further.
    sure_floor = floor if floor and floor.low == outcome.earliest else None
    sure_ceiling = ceiling if ceiling and ceiling.high == outcome.latest else None
    anchor = next((vote for vote in upheld if vote.low > BEGINNING and vote.high < END), None)
    return verdict._replace(
        floor=_passed_on(verdict, earliest, sure_floor, anchor, Kind.OLDER_POST),
        ceiling=_passed_on(verdict, latest, sure_ceiling, anchor, Kind.NEWER_POST),
    )


def _was_written_once(verdict: Verdict, clues: Sequence[Clue]) -> bool:
    """A post was, and so was a page whose date has a bound on both sides."""
    is_a_post = any(clue.kind in NEIGHBOURS for clue in clues)
    return is_a_post or (verdict.day is not None and verdict.earliest is not None)


def _pieces(clues: Sequence[Clue]) -> tuple[Clue, ...]:
    """Each under the kind of its own link, which a weaker one further along may have lowered."""
    pieces: dict[Step, Clue] = {}
    for clue in clues:
        kind = next(step.kind for step in clue.steps if step.kind != Kind.REDIRECT)
        piece = Clue(kind, clue.url, clue.day, chain=clue.chain, precision=clue.precision)
        pieces.setdefault(piece.step, piece)
    return tuple(pieces.values())[:MAX_EVIDENCE]


def _by_strength(vote: Vote) -> tuple[int, int, int, str, str, int, list[tuple[str, str]]]:
    clue = vote.clue
    way = [step[:2] for step in clue.chain]
    return -vote.weight, vote.low, vote.high, clue.kind, clue.url, clue.hops, way


def _low(vote: Vote) -> int:
    return vote.low


def _high(vote: Vote) -> int:
    return vote.high


def _is_link_ceiling(vote: Vote) -> bool:
    return vote.clue.kind in (Kind.LINKED_FROM, Kind.NEWER_POST)


def _without_own_links(clues: Sequence[Clue]) -> list[Clue]:
    """Most pages that nothing dates are kept up to date, and link to things newer than they are.

    If this one was written once, a link to it from before those things is what was added later.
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
    case: Case, outcome: Outcome, upheld: Sequence[Vote], floor: Vote | None, ceiling: Vote | None
) -> tuple[int | None, str, list[Vote]]:
    """The best day, the method, and the votes that it rests on."""
    low, high = outcome.low, outcome.high
    for vote in upheld:
        if vote.guess is not None:
            kind = vote.clue.kind
            method = kind if kind in _OWN else "copies" if kind == Kind.COPY else "links"
            return min(max(vote.guess, low), high), method, [vote]

    own = [vote for vote in upheld if vote.clue.kind in _OWN]
    floor = floor if floor and floor.low == low else None
    ceiling = ceiling if ceiling and ceiling.high == high else None
    if own and not (floor or ceiling):
        return low, own[0].clue.kind, own
    if case.own_method == "header" and case.own_day and case.own_day.toordinal() == high:
        return high, "header", [vote for vote in upheld if vote.clue.kind == Kind.HEADER]
    grounds = [vote for vote in (floor, ceiling) if vote]
    changed = [vote for vote in upheld if vote.clue.kind == Kind.SITEMAP and vote.high == high]
    if changed and not (floor and floor.clue.kind in NEIGHBOURS):
        return high, "links", changed  # most articles are never changed
    if grounds:
        day = _between(low, high, floor, ceiling)
        # A bound is no date. But the next post is near, and so are two bounds close together.
        is_enclosed = bool(own or (floor and ceiling)) and _doubt(day, outcome) <= DOUBTS["year"]
        if is_enclosed or any(vote.clue.kind in NEIGHBOURS for vote in grounds):
            return day, "links", grounds
    return None, "unknown", []


def _between(low: int, high: int, floor: Vote | None, ceiling: Vote | None) -> int:
    """A day in proportion to the usual gap from each bound."""
    after, before = _usual_gap(floor), _usual_gap(ceiling)
    if after and before:
        share = (high - low) * after // (after + before)
        if (
            floor
            and ceiling
            and (floor.clue.kind in NEIGHBOURS) == (ceiling.clue.kind in NEIGHBOURS)
        ):
            return low + share
        return low + min(share, after) if after <= before else max(low + share, high - before)
    half = (high - low) // 2
    return low + min(after, half) if after else high - min(before, half)


def _usual_gap(bound: Vote | None) -> int:
    if bound is None:
        return 0
    return bound.clue.hops * (NEIGHBOUR_GAP if bound.clue.kind in NEIGHBOURS else LINK_GAP)


def _precision(day: int | None, outcome: Outcome) -> str | None:
    if day is None:
        return None
    doubt = _doubt(day, outcome)
    return next((precision for precision, most in DOUBTS.items() if doubt <= most), "year")


def _doubt(day: int, outcome: Outcome) -> int:
    return max(day - outcome.earliest, outcome.latest - day)


def _passed_on(
    verdict: Verdict, bound: date | None, source: Vote | None, anchor: Vote | None, neighbour: Kind
) -> Clue | None:
    """A bound for other articles, with the steps to the page that had the date if that is another.

    One that rests on a month or on copies is not of the `neighbour` kind, and so counts for less.
    """
    if verdict.is_firm and anchor:
        way = () if anchor.clue.kind in _OWN else anchor.clue.steps
        return Clue(neighbour, "", bound, hops=0, chain=way)
    if source:
        return source.clue._replace(chain=source.clue.steps)
    return Clue(Kind.COPY, "", bound, chain=anchor.clue.steps) if anchor and bound else None
