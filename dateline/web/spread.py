"""A story's copies on one axis of time, a lane to each site."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from dateline.search.copies import Article
from dateline.search.origins import Origin
from dateline.wording import Wording
from udfs.index.published import OWN_METHODS, Published

MAX_LANES = 30
_MAX_DOTS = 50  # in a lane: more would only hide each other
_MARGIN = 2  # per cent, so that a dot at either end is whole


@dataclass(frozen=True)
class Dot:
    x: float
    low: float  # the bounds of its date
    high: float
    is_inferred: bool
    published: Published


@dataclass
class Lane:
    site: str
    label: str
    dots: list[Dot] = field(default_factory=list)


@dataclass(frozen=True)
class Spread:
    lanes: list[Lane]
    sites: int
    dates: list[Published]  # in order along the axis


def spread_of(copies: Sequence[Article], origin: Origin, wording: Wording) -> Spread:
    """Each of `copies` has its `published`. The origin is first, and the rest go by date."""
    first = copies[0]["published"]  # whose zone the whole chart keeps
    dated = (copy["published"].in_zone_of(first) for copy in copies if copy["published"].day)
    dates = sorted(dated, key=lambda published: published.seconds)
    start, end = (dates[0].seconds, dates[-1].seconds) if dates else (0.0, 0.0)

    def x_of(published: Published) -> float:
        fraction = (published.seconds - start) / (end - start) if end > start else 0
        return _MARGIN + (100 - 2 * _MARGIN) * min(max(fraction, 0), 1)

    lanes: dict[str, Lane] = {}
    for copy in copies:
        if copy["site"] not in lanes:
            lanes[copy["site"]] = Lane(copy["site"], _label(copy, copies[0], origin, wording))
        dots, published = lanes[copy["site"]].dots, copy["published"].in_zone_of(first)
        if published.day and len(dots) < _MAX_DOTS:
            x = low = high = x_of(published)
            if copy["published_earliest"] != copy["published_latest"]:
                low = x_of(Published(copy["published_earliest"] or date.min))
                high = x_of(Published(copy["published_latest"] or date.max))
            dots.append(Dot(x, low, high, copy["published_method"] not in OWN_METHODS, published))
    return Spread(list(lanes.values())[:MAX_LANES], len(lanes), dates)


def _label(copy: Article, lead: Article, origin: Origin, wording: Wording) -> str:
    """How long after the origin a copy came, where both are sure enough. Or else its date."""
    first, this = lead["published"], copy["published"]
    if copy is lead and origin.is_known:
        return wording.say("origin" if origin.certainty == "certain" else "likely_origin")
    is_own = lead["published_method"] in OWN_METHODS and copy["published_method"] in OWN_METHODS
    if not (origin.is_known and first.day and this.day) or first.is_coarse or this.is_coarse:
        return wording.when(this.in_zone_of(first))
    if first.instant and this.instant:
        is_rough = first.zone_is_inferred or this.zone_is_inferred
        return wording.delay(this.instant - first.instant, by_clock=True, is_rough=is_rough)
    return wording.delay(this.day - first.day, by_clock=False, is_rough=not is_own)
