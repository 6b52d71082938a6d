"""The bundled tables. Each loads on first use, and its rows are parsed only when asked for."""

import gzip
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple, cast

from udfs.compiled.context import Table
from udfs.context.places.model import Kind, Place


class Candidate(NamedTuple):
    place: Place
    # Roughly log10 of the population, with more for capitals and countries and less for an alias.
    prominence: float


def _unpacked(name: str) -> bytes:
    return gzip.decompress((files("udfs.context.places") / "data" / f"{name}.tsv.gz").read_bytes())


@cache
def table(name: str) -> Table:
    return Table(_unpacked(name))


@cache
def _rows() -> tuple[str, ...]:
    return tuple(_unpacked("places").decode().split("\n"))


@lru_cache(maxsize=8192)
def candidates(language: str, key: str) -> tuple[Candidate, ...]:
    """The places filed under a key, most prominent first."""
    entries = (entry.split(":") for entry in table(f"names-{language}").get(key).split())
    return tuple(Candidate(_place(int(row)), int(tenths) / 10) for row, tenths in entries)


def _place(row: int) -> Place:
    name, kind, geonames_id, country, admin1, latitude, longitude, chinese = _rows()[row].split(
        "\t"
    )
    return Place(
        name,
        cast(Kind, kind),
        int(geonames_id) if geonames_id else None,
        country or None,
        admin1 or None,
        float(latitude),
        float(longitude),
        chinese or None,
    )


def place_with_id(geonames_id: int) -> Place | None:
    """The gazetteer's entry for a GeoNames id, if it has one."""
    row = _rows_by_id().get(str(geonames_id))
    return None if row is None else _place(row)


@cache
def _rows_by_id() -> dict[str, int]:
    return {line.split("\t", 3)[2]: row for row, line in enumerate(_rows())}
