"""What Natural Earth's outlines add: the middle of each province, and seas, islands and ranges."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
from shapely import Geometry, Point, STRtree, points, transform, union_all
from shapely.geometry import shape

from tools.places.entries import Entry
from udfs.context.places.model import Place
from udfs.context.places.spelling import english_key

Unit = tuple[dict[str, Any], Geometry]
Province = tuple[str | None, str | None]

_FEATURES = ("geography_regions_polys", "geography_marine_polys", "lakes")
# In Natural Earth's ranks, where an ocean has 0 and a small island 7.
_MAJOR_RANK = 4
_MAJOR_PROMINENCE, _MINOR_PROMINENCE, _LEAST_PROMINENCE = 6.2, 5.0, 4.2
# A feature yields to a listed place of its name that is this prominent.
_WELL_KNOWN = 5.8
# A feature is in a country that has this share of it.
_MOSTLY = 0.8
_PROVINCES = "admin_1_states_provinces_lakes"
# Only directions, or garbled.
_NO_NAME = re.compile(r"^(?i:(?:north|south|east|west|nord|sud|ouest|est|cent)\w{0,4}\W?)+$|[?(]")


def _outlines(sources: Path, layer: str) -> Iterator[Unit]:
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
    units = list(_outlines(sources, _PROVINCES))
    by_id, by_towns = defaultdict(list), defaultdict(list)
    for (fields, outline), province in zip(units, _provinces_of(units, entries), strict=True):
        by_id[abs(fields["gn_id"] or 0)].append(outline)
        by_towns[province].append(outline)
    for entry in (entry for entry in entries if entry.place.kind == "admin1"):
        outlines = by_id[entry.place.geonames_id]
        if len(outlines) != 1:
            # England and Tuscany are drawn only as their counties.
            outlines = by_towns[entry.place.country, entry.place.admin1]
            if len(outlines) < 2:
                continue
        whole = union_all(outlines)
        latitude, longitude = _middle(whole)
        # Tokyo's far islands would put its middle in the sea.
        if whole.contains(Point(longitude, latitude)):
            entry.place = replace(entry.place, latitude=latitude, longitude=longitude)


def _provinces_of(units: list[Unit], entries: list[Entry]) -> list[Province | None]:
    """For each outline, the listed province that most of its towns are in."""
    towns = [entry.place for entry in entries if entry.place.kind == "city"]
    tree = STRtree(points([(town.longitude, town.latitude) for town in towns]))
    found = []
    for _, outline in units:
        inside = sorted(tree.query(outline, "contains"))
        counts = Counter((towns[at].country, towns[at].admin1) for at in inside)
        found.append(next((key for key, n in counts.items() if n > _MOSTLY * len(inside)), None))
    return found


def other_divisions(
    entries: list[Entry], english: Mapping[str, dict[int, float]], sources: Path
) -> Iterator[Entry]:
    """Former provinces, and groups of provinces such as Tohoku. They have no GeoNames id here.

    Another name of a listed province, such as Bretagne, is added to that province's.
    """
    units = list(_outlines(sources, _PROVINCES))
    provinces = _provinces_of(units, entries)
    sizes = Counter(provinces)
    # Each of London's boroughs has the id of the whole.
    uses = Counter(abs(fields["gn_id"] or 0) for fields, _ in units)
    by_id = {e.place.geonames_id: e for e in entries if uses[e.place.geonames_id or -1] == 1}
    listed = {(e.place.country, e.place.admin1): e for e in entries if e.place.kind == "admin1"}
    by_name = defaultdict(list)
    for at, (fields, _) in enumerate(units):
        for name in {fields["name"], fields["region"]} - {"", None}:
            by_name[name, fields["iso_a2"]].append(at)
    for (name, country), parts in sorted(by_name.items()):
        is_listed = any(
            entries[row].place.country == country or prominence >= _WELL_KNOWN
            for row, prominence in english.get(english_key(name), {}).items()
        )
        if is_listed or not country.isalpha() or _NO_NAME.search(name):
            continue
        province = provinces[parts[0]] if len({provinces[at] for at in parts}) == 1 else None
        same = by_id.get(abs(units[parts[0]][0]["gn_id"] or 0)) if len(parts) == 1 else None
        if same := same or (province and sizes[province] == len(parts) and listed.get(province)):
            same.aliases.add(name)
            continue
        middle = _middle(union_all([units[at][1] for at in parts]))
        place = Place(name, "region", None, country, province and province[1], *middle)
        yield Entry(place, 0, _MINOR_PROMINENCE if len(parts) > 2 else _LEAST_PROMINENCE, {name})


def natural_features(english: Mapping[str, dict[int, float]], sources: Path) -> Iterator[Entry]:
    """They have no GeoNames id here."""
    countries = list(_outlines(sources, "admin_0_countries"))
    tree = STRtree([outline for _, outline in countries])
    for layer in _FEATURES:
        by_name: dict[tuple[str, str], Unit] = {}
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
