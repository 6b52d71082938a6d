"""Iceberg's manifests: the Avro files in which a snapshot lists its data files.

They are not Dateline's own manifests, which are in `manifest.py`. PyIceberg encodes them, but its
commits are not used. They read every manifest again, and a commit that replaces files shares an
evaluator among threads, and so can fail to find them.
"""

import uuid
from collections.abc import Collection, Iterator, Sequence

from pyiceberg.io import FileIO
from pyiceberg.manifest import (
    DataFile,
    ManifestEntry,
    ManifestEntryStatus,
    ManifestFile,
    write_manifest,
    write_manifest_list,
)
from pyiceberg.table import TableProperties
from pyiceberg.table.metadata import TableMetadata
from pyiceberg.table.snapshots import (
    Operation,
    Snapshot,
    SnapshotSummaryCollector,
    Summary,
    update_snapshot_summaries,
)

# Replacing a file costs a copy of its manifest, and opening a table a request for each manifest.
_FILES_PER_MANIFEST = 1000
_MAX_SMALL_MANIFESTS = 8


class IcebergManifests:
    """The manifests of one table. They never change, so each is read at most once."""

    def __init__(self, io: FileIO) -> None:
        self._io = io
        self._manifests: dict[str, list[ManifestFile]] = {}  # by manifest list
        self._entries: dict[str, list[ManifestEntry]] = {}  # the live ones, by manifest

    def manifests(self, snapshot: Snapshot | None) -> list[ManifestFile]:
        if snapshot is None:
            return []
        if snapshot.manifest_list not in self._manifests:
            self._manifests[snapshot.manifest_list] = snapshot.manifests(self._io)
        return self._manifests[snapshot.manifest_list]

    def files(self, manifests: Collection[ManifestFile]) -> Iterator[DataFile]:
        return (entry.data_file for manifest in manifests for entry in self._live(manifest))

    def next_snapshot(
        self, metadata: TableMetadata, new: Sequence[DataFile], gone: set[str], *, is_purge: bool
    ) -> Snapshot:
        """A purge leaves no entry for a removed file, because a file's bounds are values of its
        rows.
        """
        parent = metadata.current_snapshot()
        snapshot_id, sequence = metadata.new_snapshot_id(), metadata.next_sequence_number()
        earlier = self.manifests(parent)
        copied = earlier if is_purge else self._to_copy(earlier, gone)
        totals, schema, spec = SnapshotSummaryCollector(), metadata.schema(), metadata.spec()

        entries = []
        for old in (entry for manifest in copied for entry in self._live(manifest)):
            if old.data_file.file_path not in gone:
                entries.append(_entry(ManifestEntryStatus.EXISTING, old.snapshot_id, old))
                continue
            totals.remove_file(old.data_file, schema, spec)
            if not is_purge:
                entries.append(_entry(ManifestEntryStatus.DELETED, snapshot_id, old))
        for file in new:
            totals.add_file(file, schema, spec)
            added = ManifestEntry.from_args(
                sequence_number=sequence, file_sequence_number=sequence, data_file=file
            )
            entries.append(_entry(ManifestEntryStatus.ADDED, snapshot_id, added))

        manifests = [manifest for manifest in earlier if manifest not in copied]
        for start in range(0, len(entries), _FILES_PER_MANIFEST):
            some = entries[start : start + _FILES_PER_MANIFEST]
            manifests.append(self._write(metadata, snapshot_id, some))
        path, parent_id = _new_path(metadata, "snap"), metadata.current_snapshot_id
        output = self._io.new_output(path)
        with write_manifest_list(2, output, snapshot_id, parent_id, sequence, "deflate") as writer:
            writer.add_manifests(manifests)
        self._manifests[path] = manifests

        summary = Summary(Operation.OVERWRITE if gone else Operation.APPEND, **totals.build())
        return Snapshot.model_validate(
            {
                "snapshot-id": snapshot_id,
                "parent-snapshot-id": parent_id,
                "sequence-number": sequence,
                "manifest-list": path,
                "summary": update_snapshot_summaries(summary, parent.summary if parent else None),
                "schema-id": metadata.current_schema_id,
            }
        )

    def _to_copy(self, manifests: list[ManifestFile], gone: set[str]) -> list[ManifestFile]:
        """Those to rewrite: empty ones, any that loses a file, and small ones once many."""
        small = [m for m in manifests if len(self._live(m)) < _FILES_PER_MANIFEST // 2]
        merged = small if len(small) >= _MAX_SMALL_MANIFESTS else []
        return [
            manifest
            for manifest in manifests
            if manifest in merged
            or not self._live(manifest)
            or any(file.file_path in gone for file in self.files([manifest]))
        ]

    def _write(
        self, metadata: TableMetadata, snapshot_id: int, entries: list[ManifestEntry]
    ) -> ManifestFile:
        output, spec = self._io.new_output(_new_path(metadata, "files")), metadata.spec()
        with write_manifest(2, spec, metadata.schema(), output, snapshot_id, "deflate") as writer:
            for entry in entries:
                writer.add_entry(entry)
        manifest = writer.to_manifest_file()
        manifest.sequence_number = metadata.next_sequence_number()
        live = [entry for entry in entries if entry.status != ManifestEntryStatus.DELETED]
        if not live:
            manifest.min_sequence_number = manifest.sequence_number
        self._entries[manifest.manifest_path] = live
        return manifest

    def _live(self, manifest: ManifestFile) -> list[ManifestEntry]:
        if manifest.manifest_path not in self._entries:
            self._entries[manifest.manifest_path] = manifest.fetch_manifest_entry(self._io)
        return self._entries[manifest.manifest_path]


def _entry(
    status: ManifestEntryStatus, snapshot_id: int | None, like: ManifestEntry
) -> ManifestEntry:
    return ManifestEntry.from_args(
        status=status,
        snapshot_id=snapshot_id,
        sequence_number=like.sequence_number,
        file_sequence_number=like.file_sequence_number,
        data_file=like.data_file,
    )


def _new_path(metadata: TableMetadata, kind: str) -> str:
    return f"{metadata.properties[TableProperties.WRITE_METADATA_PATH]}/{kind}-{uuid.uuid4()}.avro"
