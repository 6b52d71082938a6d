"""`run --dry-run`: what a run would do, and about how long it would take."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rich.filesize import decimal

from jobs.pipeline.pending import derived_stage, is_pending
from jobs.stages import STAGE_NAMES
from jobs.warehouse.manifest import Manifest

Run = Mapping[str, Any]  # a row of `runs`


class Timing(NamedTuple):
    input_bytes: int  # what had been ingested since the stage last ran
    seconds: float


def forecast(
    manifest: Manifest, runs: Iterable[Run], names: Sequence[str], new_bytes: int | None
) -> str:
    """`names` are the derived stages that were asked for, and `runs` are in order."""
    timings, backlog, ingested = _timings(runs)
    lines, spans = [], []
    for name in _stages_to_run(manifest, names, has_input=new_bytes is not None):
        is_rebuilt = name in manifest.rebuilds
        size = (new_bytes or 0) + (ingested if is_rebuilt else backlog[name])
        spans.append(span := _span(timings[name], size))
        what = f"{decimal(size)} of input" if size else "no new input"
        lines.append(f"{name:9}{what}{', from nothing' * is_rebuilt}: {_in_words(span)}")
    if not lines:
        return "Nothing is pending"
    known = [span for span in spans if span]
    total = (sum(low for low, _ in known), sum(high for _, high in known))
    return "\n".join([*lines, f"{'In all':9}{_in_words(total if known == spans else None)}"])


def _stages_to_run(manifest: Manifest, names: Sequence[str], *, has_input: bool) -> list[str]:
    """Once one stage runs, the later ones usually have its rows to work through."""
    if has_input:
        return ["ingest", *names]
    waiting = (at for at, name in enumerate(names) if is_pending(derived_stage(name), manifest))
    return list(names[next(waiting, len(names)) :])


def _timings(runs: Iterable[Run]) -> tuple[dict[str, list[Timing]], Counter[str], int]:
    """Each stage's timings; the bytes that it has yet to see; and all the bytes ever ingested."""
    timings: dict[str, list[Timing]] = defaultdict(list)
    backlog: Counter[str] = Counter()
    ingested = 0
    for run in runs:
        size = sum(count["count"] for count in run["counts"] if count["name"] == "input_bytes")
        ingested += size
        backlog.update(dict.fromkeys(STAGE_NAMES, size))
        timings[run["stage"]].append(Timing(backlog.pop(run["stage"]), run["seconds"]))
    return timings, backlog, ingested


def _span(timings: Sequence[Timing], size: int) -> tuple[float, float] | None:
    """The least and most seconds, from the stage's earlier run that is nearest in size.

    That run's time may have been all fixed overhead or all proportional to its input, which gives
    the two ends.
    """
    alike = [timing for timing in timings if bool(timing.input_bytes) == bool(size)]
    if not alike:
        return None

    def scale(timing: Timing) -> float:
        return size / timing.input_bytes if size else 1

    nearest = min(reversed(alike), key=lambda timing: int(abs(math.log2(scale(timing)))))
    low, high = sorted((nearest.seconds, nearest.seconds * scale(nearest)))
    return low, high


def _in_words(span: tuple[float, float] | None) -> str:
    if span is None:
        return "time unknown, with no such run to go by"
    return "about " + " to ".join(dict.fromkeys(map(_duration, span)))


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"
