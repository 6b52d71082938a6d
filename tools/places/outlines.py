"""What Natural Earth's outlines add: the middle of each province, and seas, islands and ranges."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
from shapely import Geometry, Point, STRtree, transform
from shapely.geometry import shape

from tools.places.entries import Entry
from udfs.context.places.model import Place
from udfs.context.places.spelling import english_key

_FEATURES = ("geography_regions_polys", "geography_marine_polys", "lakes")
# In Natural Earth's ranks, where an ocean has 0 and a small island 7.
_MAJOR_RANK = 4
_MAJOR_PROMINENCE, _MINOR_PROMINENCE = 6.2, 5.0
# A feature yields to a listed place of its name that is this prominent.
_WELL_KNOWN = 5.8
# A feature is in a country that has this share of it.
_MOSTLY = 0.8


def _outlines(sources: Path, layer: str) -> Iterator[tuple[dict[str, Any], Geometry]]:
    for row in shapefile.Reader(sources / f"natural_earth/ne_10m_{layer}.shp"):
        fields = {name.lower(): value for name, value in row.record.as_dict().items()}
        if row.shape.points:
            yield fields, shape(row.shape).buffer(0)


def _middle(outline: Geometry) -> tuple[float, float]:
    """The centre of its area, also where it crosses the date line."""
    west, _, east, _ = outline.bounds
    if east - west > 300:
        outline = transform(outline, lambda at: np.column_stack([at[:, 0] % 360, at[:, 1]]))
    centre = outline.centroid
    return centre.y, (centre.x + 180) % 360 - 180


def centre_provinces(entries: list[Entry], sources: Path) -> None:
    """The middle of a province's towns is far from its own where they crowd along one side."""
    provinces: dict[int, list[Geometry]] = {}
    for fields, outline in _outlines(sources, "admin_1_states_provinces_lakes"):
        provinces.setdefault(abs(fields["gn_id"] or 0), []).append(outline)
    for entry in entries:
        outlines = provinces.get(entry.place.geonames_id or -1, [])
        if entry.place.kind == "admin1" and len(outlines) == 1:
            latitude, longitude = _middle(outlines[0])
            # Tokyo's far islands would put its middle in the sea.
            if outlines[0].contains(Point(longitude, latitude)):
                entry.place = replace(entry.place, latitude=latitude, longitude=longitude)


def natural_features(english: Mapping[str, dict[int, float]], sources: Path) -> Iterator[Entry]:
    """They have no GeoNames id here."""
    countries = list(_outlines(sources, "admin_0_countries"))
    tree = STRtree([outline for _, outline in countries])
    for layer in _FEATURES:
        by_name: dict[tuple[str, str], tuple[dict[str, Any], Geometry]] = {}
        for fields, outline in _outlines(sources, layer):
            name = fields["name" if layer == "lakes" else "name_en"] or ""
            _, other = by_name.get((name, fields["wikidataid"]), (None, outline))
            by_name[name, fields["wikidataid"]] = fields, outline.union(other)
        for (name, _), (fields, outline) in by_name.items():
            listed = english.get(english_key(name), {})
            if not name or max(listed.values(), default=0) >= _WELL_KNOWN:
                continue
            country = next(
                (
                    code
                    for at in tree.query(outline)
                    if (code := countries[at][0]["iso_a2_eh"]).isalpha()
                    and countries[at][1].intersection(outline).area > _MOSTLY * outline.area
                ),
                None,
            )
            place = Place(name, "region", None, country, None, *_middle(outline))
            is_major = (fields["scalerank"] or 0) <= _MAJOR_RANK
            names = {name, re.sub(" Ocean$", "", name), fields["name_zh"] or name}
            yield Entry(place, 0, _MAJOR_PROMINENCE if is_major else _MINOR_PROMINENCE, names)
