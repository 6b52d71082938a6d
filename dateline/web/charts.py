"""The layout of a bar chart. Widths are in per cent, so that text keeps its size on a phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from dateline.search.timeline import Bar
from dateline.wording import Wording

_MAX_LABELS = 12  # what fits a laptop's width
_PHONE_LABEL_WIDTH = 22  # per cent
# Fewer bars than this are centred, and not widened to fill the chart.
_MIN_SLOTS = 12
_GAP = 0.16  # of a slot
_LOWEST = 0.03  # of the height, so that one story beside a thousand still shows


@dataclass(frozen=True)
class Column:
    left: float
    width: float
    height: float  # as a fraction of the tallest
    name: str
    count: int
    label: tuple[str, ...]  # its lines, if it has one
    is_minor: bool  # a phone has no room for its label
    link: str | None

    @property
    def gap(self) -> float:
        return self.width * _GAP


def columns(bars: Sequence[Bar], wording: Wording, link: Callable[[str], str]) -> list[Column]:
    """`link` gives the address that narrows to a period."""
    if not bars:
        return []
    width = 100 / max(len(bars), _MIN_SLOTS)
    margin = (100 - width * len(bars)) / 2
    tallest = max(bar.count for bar in bars)
    step = -(-len(bars) // _MAX_LABELS)
    labelled = [at for at in range(0, len(bars), step) if 4 < margin + (at + 0.5) * width < 96]
    on_phones = labelled[:: ceil(_PHONE_LABEL_WIDTH / (step * width))]
    laid_out = []
    for at, bar in enumerate(bars):
        laid_out.append(
            Column(
                left=margin + at * width,
                width=width,
                height=max(bar.count / tallest, _LOWEST) if bar.count else 0,
                name=wording.period(bar.period) if bar.count else "",
                count=bar.count,
                label=wording.tick(bar.period) if at in labelled else (),
                is_minor=at not in on_phones,
                link=link(bar.period) if bar.count else None,
            )
        )
    return laid_out
