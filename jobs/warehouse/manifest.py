"""Manifests: the numbered lists of files that say what a warehouse holds. See docs/format.md."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from jobs.warehouse.errors import DatelineError
from jobs.warehouse.store import Store
from schemas.url_keys import URL_KEY_VERSION

FORMAT_VERSION = 1
FOLDER = "_manifests"
_MARKER = re.compile(rf"{FOLDER}/(\d+)\.done")


@dataclass(frozen=True)
class DataFile:
    path: str  # below the warehouse's root
    rows: int
    bytes: int
    sha256: str
    stage: str  # that wrote its rows: several stages share `rejects`
    partition: str | int | None = None
    low: str | int | None = None  # range of the table's first `order` column
    high: str | int | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass
class TableState:
    files: list[DataFile] = field(default_factory=list)
    revision: int = 0  # the manifest that last changed its rows


@dataclass
class StageState:
    version: int
    settings: dict[str, Any]
    inputs: dict[str, int]  # revision of each table that the stage has worked through
    exclusions: list[str]


@dataclass
class Manifest:
    sequence: int = 0
    format_version: int = FORMAT_VERSION
    url_key_version: int = URL_KEY_VERSION
    tables: dict[str, TableState] = field(default_factory=dict)
    stages: dict[str, StageState] = field(default_factory=dict)
    exclusions: list[str] = field(default_factory=list)  # prefixes of `url_key`
    purged: list[str] = field(default_factory=list)  # exclusions whose bytes are not kept either
    rebuilds: list[str] = field(default_factory=list)  # stages still to be redone from nothing

    def table(self, name: str) -> TableState:
        return self.tables.get(name) or TableState()


def latest_sequence(store: Store) -> int | None:
    markers = (_MARKER.fullmatch(path) for path in store.files(FOLDER))
    return max((int(marker[1]) for marker in markers if marker), default=None)


def manifest_path(sequence: int, suffix: str = "json") -> str:
    return f"{FOLDER}/{sequence:010}.{suffix}"


def read_manifest(store: Store, sequence: int) -> Manifest:
    path = manifest_path(sequence)
    try:
        fields = json.loads(store.read(path))
        if fields["format_version"] > FORMAT_VERSION:
            raise DatelineError(
                f"{store.root} has format version {fields['format_version']}, and this Dateline "
                f"reads up to version {FORMAT_VERSION}. Upgrade Dateline."
            )
        fields["tables"] = {
            name: TableState([DataFile(**file) for file in table["files"]], table["revision"])
            for name, table in fields["tables"].items()
        }
        fields["stages"] = {name: StageState(**stage) for name, stage in fields["stages"].items()}
        return Manifest(**fields)
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise DatelineError(
            f"The manifest {store.full(path)} is damaged ({error}). Restore it from a backup."
        ) from error


def write_manifest(store: Store, manifest: Manifest) -> None:
    """An empty marker follows the manifest, so a half-written one is never taken for whole."""
    store.write(manifest_path(manifest.sequence), json.dumps(asdict(manifest)).encode())
    store.write(manifest_path(manifest.sequence, "done"), b"")
