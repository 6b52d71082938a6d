"""Which of an event's reports came first, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from dateline.search.copies import Article
from udfs.index.published import OWN_METHODS

# Zones differ by up to a day, so without clock times a day's lead settles nothing.
_ZONES_APART = timedelta(days=1)


@dataclass(frozen=True)
class FirstReport:
    certainty: str  # as a story's `origin_certainty`
    reason: str
    reports: list[Article]  # several if they are tied, and none if it is unknown

    @classmethod
    def of(cls, reports: Sequence[Article]) -> "FirstReport":
        """`reports` are the stories' origins, each with its `published`, and in that order."""
        first, *others = reports
        published = first["published"]
        if not published.day:
            return cls("unknown", "undated", [])
        dated = [other for other in others if other["published"].day]
        if tied := [other for other in dated if not published.is_before(other["published"])]:
            return cls("tied", "tied", [first, *tied])
        if others and first["origin_certainty"] not in ("certain", "likely"):
            return cls("unknown", "origin_open", [])
        doubts = {
            "only_report": not others,
            "some_undated": len(dated) < len(others),
            "inferred_date": first["published_method"] not in OWN_METHODS,
            "zones": any(_zones_could_swap(first, other) for other in dated),
        }
        doubt = next((name for name, applies in doubts.items() if applies), None)
        return cls("likely" if doubt else "certain", doubt or "earliest", [first])


def _zones_could_swap(first: Article, other: Article) -> bool:
    both = first["published"], other["published"]
    have_zones = all(one.instant and not one.zone_is_inferred for one in both)
    return not have_zones and both[1].day - both[0].day <= _ZONES_APART
