"""Which dates of a story's copies to believe. A "wave" is a run of copies with close dates."""

from collections.abc import Iterable
from datetime import date, timedelta

from udfs.date.model import Clue

# Only a story's earliest copies are weighed, so that one of any size costs the same.
EARLIEST_COPIES = 16
# Copies mostly appear within days. Dates further apart than this do not support each other.
SAME_WAVE = timedelta(days=60)
# A gap this long is more often a broken clock than a reprint, even with only one later copy.
ABSURD_GAP = timedelta(days=10 * 365)


def first_credible_wave(copies: Iterable[Clue]) -> list[Clue]:
    """The copies of the earliest wave that can be believed, in order.

    A wave is skipped if the next is absurdly far off, or if it is on one site and a later wave has
    more sites than all the waves between. It is never skipped if one of its copies was fetched well
    before the next wave.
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
