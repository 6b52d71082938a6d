"""Passing bounds along links between undated articles, one hop in each round.

A round reads only the previous round's results, so it gives the same answer in one process as
across a cluster.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from udfs.batches import naming
from udfs.date.inference import NEIGHBOURS, infer_date
from udfs.date.model import Case, Clue, InferredDate, Kind, Step

# Beyond this a bound is too loose, and too likely to have crossed a wrong link, to be of use.
MAX_ROUNDS = 8

_BODY_LINK = {Kind.OLDER_POST.value: Kind.LINKS_TO, Kind.NEWER_POST.value: Kind.LINKED_FROM}


def infer_next(case: Case, known: Mapping[str, InferredDate]) -> InferredDate:
    with naming(case.url):
        return infer_date(case, list(_clues(case, known)))


def run_rounds(cases: Iterable[Case]) -> dict[str, InferredDate]:
    """Every round, for cases that fit in memory."""
    by_key = {case.key: case for case in cases}
    dependents = defaultdict(set)
    for case in by_key.values():
        for clue in case.clues:
            dependents[clue.key].add(case.key)
    results: dict[str, InferredDate] = {}
    pending = set(by_key)
    for _ in range(MAX_ROUNDS):
        fresh = {key: infer_next(by_key[key], results) for key in pending}
        changed = [key for key, inferred in fresh.items() if inferred != results.get(key)]
        results |= fresh
        pending = {dependent for key in changed for dependent in dependents[key]}
    return results


def _clues(case: Case, known: Mapping[str, InferredDate]) -> Iterator[Clue]:
    for clue in case.clues:
        if clue.key is None:
            yield clue
        elif (other := known.get(clue.key)) and (passed := _passed_along(clue, other)):
            is_a_loop = any(step.url == case.url for step in passed.chain)
            if not is_a_loop:
                yield passed


def _passed_along(link: Clue, other: InferredDate) -> Clue | None:
    """The clue that a link gives, now that the article at its other end has a result.

    Older articles pass on only lower bounds, and newer ones only upper bounds, so that no bound
    returns to the article that it came from.
    """
    if link.kind == Kind.COPY:
        is_own = other.is_firm and other.method != "copies"
        if not is_own:
            return None
        source = other.lower_bound or other.upper_bound
        return _through(link._replace(day=other.day), source.chain if source else ())
    bound = (
        other.lower_bound if link.kind in (Kind.OLDER_POST, Kind.LINKS_TO) else other.upper_bound
    )
    if bound is None:
        return None
    # A chain has the kind of its weakest link.
    kind = link.kind if bound.kind in NEIGHBOURS else _BODY_LINK.get(link.kind, link.kind)
    passed = _through(link._replace(day=bound.day, key=None), bound.chain)
    return passed._replace(kind=kind, hops=bound.hops + 1)


def _through(link: Clue, onward: tuple[Step, ...]) -> Clue:
    """The link, with the steps that lead on from its far end to the page that has the date."""
    *redirects, last = link.steps
    far_end = Clue(last.kind, last.url, None if onward else link.day)
    chain = (*redirects, far_end.step, *onward)
    return link._replace(chain=chain if len(chain) > 1 else ())
