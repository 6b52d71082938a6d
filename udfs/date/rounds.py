"""Passing bounds along links between undated articles, one hop in each round.

A round reads only the verdicts of the one before, so it gives the same result in one process as
spread over many.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from udfs.batches import naming
from udfs.date.model import Case, Clue, Kind, Step, Verdict
from udfs.date.verdict import NEIGHBOURS, judge

# Beyond this a bound is too loose, and too likely to have crossed a wrong link, to be of use.
MAX_ROUNDS = 8

_BODY_LINK = {Kind.OLDER_POST.value: Kind.LINKS_TO, Kind.NEWER_POST.value: Kind.LINKED_FROM}


def next_verdict(case: Case, known: Mapping[str, Verdict]) -> Verdict:
    with naming(case.url):
        return judge(case, list(_clues(case, known)))


def settle(cases: Iterable[Case]) -> dict[str, Verdict]:
    """Every round, for cases that fit in memory."""
    by_key = {case.key: case for case in cases}
    listeners = defaultdict(set)
    for case in by_key.values():
        for clue in case.clues:
            listeners[clue.key].add(case.key)
    verdicts: dict[str, Verdict] = {}
    pending = set(by_key)
    for _ in range(MAX_ROUNDS):
        fresh = {key: next_verdict(by_key[key], verdicts) for key in pending}
        changed = [key for key, verdict in fresh.items() if verdict != verdicts.get(key)]
        verdicts |= fresh
        pending = {listener for key in changed for listener in listeners[key]}
    return verdicts


def _clues(case: Case, known: Mapping[str, Verdict]) -> Iterator[Clue]:
    for clue in case.clues:
        if clue.key is None:
            yield clue
        elif (other := known.get(clue.key)) and (heard := _heard_from(clue, other)):
            is_a_loop = any(step.url == case.url for step in heard.chain)
            if not is_a_loop:
                yield heard


def _heard_from(link: Clue, other: Verdict) -> Clue | None:
    """Older articles pass on only lower bounds, and newer only upper: nothing echoes back."""
    if link.kind == Kind.COPY:
        is_own = other.is_firm and other.method != "copies"
        if not is_own:
            return None
        source = other.floor or other.ceiling
        return _through(link._replace(day=other.day), source.chain if source else ())
    bound = other.floor if link.kind in (Kind.OLDER_POST, Kind.LINKS_TO) else other.ceiling
    if bound is None:
        return None
    # A chain is as weak as its weakest link.
    kind = link.kind if bound.kind in NEIGHBOURS else _BODY_LINK.get(link.kind, link.kind)
    heard = _through(link._replace(day=bound.day, key=None), bound.chain)
    return heard._replace(kind=kind, hops=bound.hops + 1)


def _through(link: Clue, onward: tuple[Step, ...]) -> Clue:
    """The link, with the steps that lead on from its far end to the page that has the date."""
    *redirects, last = link.steps
    far_end = Clue(last.kind, last.url, None if onward else link.day)
    chain = (*redirects, far_end.step, *onward)
    return link._replace(chain=chain if len(chain) > 1 else ())
