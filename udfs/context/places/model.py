"""What `places_at` and `look_up` return."""

from dataclasses import dataclass
from math import dist
from typing import Literal, NamedTuple

Kind = Literal["continent", "region", "country", "admin1", "admin2", "city"]
_COUNTY_DEGREES = 0.7


@dataclass(frozen=True, slots=True)
class Place:
    """An entry of the gazetteer. `admin1` is the state or province that it is, or lies in."""

    name: str
    kind: Kind
    geonames_id: int | None
    country: str | None
    admin1: str | None
    latitude: float
    longitude: float
    chinese_name: str | None = None

    def holds(self, other: "Place") -> bool:
        """Whether this is a country, province or county, and the other place lies in it."""
        if (self.kind, other.kind) == ("admin2", "city"):
            # The gazetteer does not say which county a town is in.
            apart = dist((self.latitude, self.longitude), (other.latitude, other.longitude))
            return apart < _COUNTY_DEGREES and self.admin1 == other.admin1
        if self.kind not in ("country", "admin1") or other.kind in (self.kind, "country"):
            return False
        return self.country == other.country and self.admin1 in (None, other.admin1)


class Found(NamedTuple):
    """Words that the tagger took for a place."""

    start: int
    end: int
    confidence: float


@dataclass(frozen=True, slots=True)
class PlaceMention:
    """A place that a text names. One that the gazetteer lacks has no `name` and no id.

    It has the other fields of the town, county or province that the text puts it in, if any.
    """

    start: int
    end: int
    text: str
    name: str | None = None
    geonames_id: int | None = None
    country: str | None = None
    admin1: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    confidence: float | None = None  # that the words name a place, from 0 to 1

    @property
    def value(self) -> list[float] | None:
        if self.latitude is None or self.longitude is None:
            return None
        return [self.latitude, self.longitude]
