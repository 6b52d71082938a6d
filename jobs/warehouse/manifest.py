"""The numbered record of what a warehouse holds: see docs/reference/format.md."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from jobs.warehouse import migrations
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.errors import Damaged, DatelineError
from jobs.warehouse.store import Store
from schemas.url_keys import URL_KEY_VERSION

FORMAT_VERSION = 3
FOLDER = "_manifests"
_MARKER = re.compile(rf"{FOLDER}/(\d+)\.done")


@dataclass(frozen=True)
class TableState:
    metadata: str | None = None  # its Iceberg metadata file, below the warehouse's root
    revision: int = 0  # the manifest that last changed its rows
    columns: str | None = None  # `Table.shape` of its files, if they are known to agree
    noted_from: int | None = None  # the journal has every change since this revision
    # For an archive table, the rows of each batch, so that `repair` can detect a loss. None if
    # unknown.
    rows: dict[str, int] | None = field(default_factory=dict)
    # The table's files, until a writer has committed them to `metadata`.
    files: tuple[DataFile, ...] | None = None


@dataclass
class StageState:
    version: int
    settings: dict[str, Any]
    inputs: dict[str, int]  # revision of each table that the stage has worked through
    exclusions: list[str]
    rules: dict[str, dict[str, str]] = field(default_factory=dict)  # those that it has followed
    is_mixed: bool = False  # it has also made rows with other settings than `settings`


@dataclass
class Manifest:
    sequence: int = 0
    format_version: int = FORMAT_VERSION
    url_key_version: int = URL_KEY_VERSION
    location: str = ""  # with which the paths in the Iceberg metadata begin
    tables: dict[str, TableState] = field(default_factory=dict)
    stages: dict[str, StageState] = field(default_factory=dict)
    exclusions: list[str] = field(default_factory=list)  # prefixes of `url_key`
    purged: list[str] = field(default_factory=list)  # exclusions whose bytes are not kept either
    purging: bool = False  # the tables' history may still hold what was purged
    rebuilds: list[str] = field(default_factory=list)  # stages still to be redone from nothing
    retired: list[str] = field(default_factory=list)  # archive files that others have replaced
    catalog: str | None = None
    history_days: float = 0
    kept: dict[str, str] = field(default_factory=dict)  # the SQL type of each of the user's columns
    rules: dict[str, dict[str, str]] = field(default_factory=dict)  # from `--config`, by host
    settings: dict[str, Any] = field(default_factory=dict)  # those that the user has chosen

    @property
    def is_migrated(self) -> bool:
        return self.format_version == FORMAT_VERSION

    def table(self, name: str) -> TableState:
        return self.tables.get(name) or TableState()

    def has_yet_to_build(self, stage: str) -> bool:
        """Whether the stage has never run, or waits for a rebuild."""
        return stage not in self.stages or stage in self.rebuilds

    def rules_with(self, keys: Sequence[str]) -> dict[str, dict[str, str]]:
        """These parts of each host's rule."""
        parts = ((host, {k: r[k] for k in keys if k in r}) for host, r in self.rules.items())
        return {host: rule for host, rule in parts if rule}

    def rules_followed(self, stage: str) -> dict[str, dict[str, str]]:
        return self.stages[stage].rules if stage in self.stages else {}

    def copy(self) -> "Manifest":
        """Shares the tables' states, which never change."""
        return _from_fields(asdict(replace(self, tables={})), dict(self.tables))


def sequences(store: Store) -> list[int]:
    """Of the complete manifests, in order."""
    markers = (_MARKER.fullmatch(path) for path in store.files(FOLDER))
    return sorted(int(marker[1]) for marker in markers if marker)


def latest_sequence(store: Store) -> int | None:
    return max(sequences(store), default=None)


def manifest_path(sequence: int, suffix: str = "json") -> str:
    return f"{FOLDER}/{sequence:010}.{suffix}"


def read_manifest(store: Store, sequence: int, *, for_writing: bool = False) -> Manifest:
    path = manifest_path(sequence)
    try:
        fields = json.loads(store.read(path))
        if fields["format_version"] > FORMAT_VERSION:
            raise DatelineError(
                f"{store.root} has format version {fields['format_version']}, and this Dateline "
                f"reads up to version {FORMAT_VERSION}. Upgrade Dateline."
            )
        fields = migrations.upgraded(store, fields, for_writing=for_writing)
        tables = {name: TableState(**table) for name, table in fields["tables"].items()}
        return _from_fields(fields, tables)
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise Damaged(f"The manifest {store.full(path)} is damaged ({error}).") from error


def write_manifest(store: Store, manifest: Manifest) -> None:
    """An empty marker file is written last, so that a half-written manifest is never read."""
    fields = asdict(manifest)
    for table in fields["tables"].values():
        del table["files"]
    store.write(manifest_path(manifest.sequence), json.dumps(fields, indent=1).encode())
    store.write(manifest_path(manifest.sequence, "done"), b"")


def _from_fields(fields: dict[str, Any], tables: dict[str, TableState]) -> Manifest:
    stages = {name: StageState(**stage) for name, stage in fields["stages"].items()}
    fields.update(tables=tables, stages=stages)
    return Manifest(**fields)
