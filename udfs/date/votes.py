"""Finding the days that most clues allow, when some of the clues are wrong.

Days are ordinals here. Each clue votes, with a weight, for every day in a range, and a sweep over
the ends of the ranges finds the best. This is a weighted form of Marzullo's algorithm (1984).
"""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from math import log2
from typing import NamedTuple

from udfs.date.model import Case, Clue, Kind
from udfs.date.waves import first_credible_wave

BEGINNING, END = date.min.toordinal(), date.max.toordinal()

# Weights are whole numbers, so that sums are exact in any order. They rank the kinds of clue:
# authors add links to old posts, whereas neighbours and lists come from the site's own records.
BODY_LINK = 100
CITATION = LAST_CHANGE = 150
COPIES = 250
NEIGHBOUR = 300
LISTING = 400
FEED = 500
OWN_DAY = 550  # outvoted by two lists that agree, but never by one
OWN_EDIT = 350  # outvoted by one list
OWN_PERIOD = 2000
# Each doubling of the pages that print the same date adds this much.
AGREEMENT = 200
MAX_AGREEING_PAGES = 64
# A bound's weight is multiplied by this for each further link that it came through.
KEPT_PER_HOP = 0.9
# Days that score within this of the best stay inside the bounds. Less than any one clue.
CLOSE_CALL = 40
# How long before or after the dated copies an undated one is taken to have appeared.
COPY_SPREAD_DAYS = 30

_WEIGHTS: dict[str, int] = {
    Kind.LINKS_TO: BODY_LINK,
    Kind.LINKED_FROM: BODY_LINK,
    Kind.OLDER_POST: NEIGHBOUR,
    Kind.NEWER_POST: NEIGHBOUR,
    Kind.HEADER: LAST_CHANGE,
    Kind.SITEMAP: LAST_CHANGE,
    Kind.FEED: FEED,
    Kind.CITED: CITATION,
    Kind.LISTED: LISTING,
}


class Vote(NamedTuple):
    low: int
    high: int
    weight: int
    clue: Clue
    guess: int | None = None  # the day itself, if the clue names one


class Outcome(NamedTuple):
    low: int  # the best run of days
    high: int
    earliest: int  # these two enclose every run whose score is close to the best
    latest: int


def votes_of(case: Case, clues: Sequence[Clue]) -> Iterator[Vote]:
    if case.own_day and case.own_method in (Kind.PAGE, Kind.URL):
        precision = case.own_precision if case.own_precision in ("month", "year") else "day"
        own = Clue(case.own_method, case.url, case.own_day, precision=precision)
        yield _own_vote(case, case.own_day, own)
    listed = [clue.day for clue in clues if clue.kind == Kind.LISTED and clue.day]
    for clue in clues:
        if clue.day is None or clue.kind not in _WEIGHTS:
            continue
        day = clue.day.toordinal()
        weight = round(_WEIGHTS[clue.kind] * KEPT_PER_HOP ** (clue.hops - 1))
        if clue.kind == Kind.LISTED:
            if any(_is_anniversary(clue.day, other) for other in listed):
                continue
            pages = min(clue.pages, MAX_AGREEING_PAGES)
            yield Vote(day, day, weight + round(AGREEMENT * log2(pages)), clue, day)
        elif clue.kind == Kind.FEED:
            yield Vote(day, day, weight, clue, day)
        elif clue.kind in (Kind.LINKS_TO, Kind.OLDER_POST):
            yield Vote(day, END, weight, clue)
        else:
            yield Vote(BEGINNING, day, weight, clue, day if clue.kind == Kind.CITED else None)
    wave = first_credible_wave(clue for clue in clues if clue.kind == Kind.COPY)
    if days := [copy.day.toordinal() for copy in wave if copy.day]:
        middle = (len(days) - 1) // 2
        low, high = days[0] - COPY_SPREAD_DAYS, days[-1] + COPY_SPREAD_DAYS
        # A text may be reprinted years later, so later copies do not dispute its own sitemap.
        changed = (clue.day for clue in clues if clue.kind == Kind.SITEMAP and clue.day)
        if all(low <= each.toordinal() for each in changed):
            yield Vote(max(low, BEGINNING), min(high, END), COPIES, wave[middle], days[middle])


def _is_anniversary(day: date, of: date) -> bool:
    """A sidebar that prints no year makes an old post look like one of this year."""
    return day.year > of.year and (day.month, day.day) == (of.month, of.day)


def _own_vote(case: Case, day: date, clue: Clue) -> Vote:
    if case.own_precision == "year":
        first, last = day.replace(month=1, day=1), day.replace(month=12, day=31)
    elif case.own_precision == "month":
        first, last = day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])
    else:
        weight = OWN_EDIT if case.own_is_edit else OWN_DAY
        return Vote(day.toordinal(), day.toordinal(), weight, clue, day.toordinal())
    return Vote(first.toordinal(), last.toordinal(), OWN_PERIOD, clue)


def tally(votes: Sequence[Vote], last_day: int) -> Outcome:
    """The earliest run of days up to `last_day` that has the most weight."""
    changes: dict[int, int] = defaultdict(int, {BEGINNING: 0})
    for vote in votes:
        changes[vote.low] += vote.weight
        changes[vote.high + 1] -= vote.weight
    starts = sorted(day for day in changes if day <= last_day)
    runs, score = [], 0
    for start, following in zip(starts, [*starts[1:], last_day + 1], strict=True):
        score += changes[start]
        runs.append((score, start, following - 1))
    best, low, high = max(runs, key=lambda run: run[0])
    close = [run for run in runs if run[0] >= best - CLOSE_CALL]
    return Outcome(low, high, close[0][1], close[-1][2])
