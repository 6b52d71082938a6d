"""Keeping the public tables registered in a user's Iceberg catalog, which follows the manifest."""

# PyIceberg's updates take their fields by names that mypy does not see.
# mypy: disable-error-code="call-arg"

from collections.abc import Iterator
from contextlib import contextmanager

from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import NoSuchTableError
from pyiceberg.table import Table as Registered
from pyiceberg.table import update
from pyiceberg.table.metadata import TableMetadata

from jobs.warehouse.errors import DatelineError
from jobs.warehouse.iceberg import IcebergTable, as_current

NAMESPACE = "dateline"


class UserCatalog:
    def __init__(self, name: str) -> None:
        self.name = name
        with self._explained():
            self._catalog = load_catalog(name)
            self._catalog.create_namespace_if_not_exists(NAMESPACE)

    def registered_at(self, name: str, location: str) -> Registered | None:
        """Refuses a table of another warehouse."""
        if (registered := self._registered(name)) and registered.location() != location:
            raise DatelineError(
                f"In the catalog {self.name}, {NAMESPACE}.{name} is {registered.location()}, "
                f"which is not in this warehouse. Name another catalog, or take the tables of "
                f"{NAMESPACE} out of that one with `unregister_table`. Do not drop them: on "
                "Trino that deletes their files."
            )
        return registered

    def follow(self, name: str, table: IcebergTable, home: str) -> None:
        """Bring the catalog's table up to date, by a commit if possible, so it is never missing."""
        ours = table.metadata
        registered = self.registered_at(name, ours.location)
        with self._explained():
            if registered and _is_earlier(registered.metadata, ours):
                if updates := tuple(_updates(registered.metadata, ours)):
                    same_table = update.AssertTableUUID(uuid=ours.table_uuid)
                    self._catalog.commit_table(registered, (same_table,), updates)
                return
            # The catalog gets a metadata file of its own, since it deletes those that it replaces.
            own_copy = f"{home}/{table.write('00000')}"
            if registered:
                self._catalog.drop_table((NAMESPACE, name))
            self._catalog.register_table((NAMESPACE, name), own_copy)

    def _registered(self, name: str) -> Registered | None:
        with self._explained():
            try:
                return self._catalog.load_table((NAMESPACE, name))
            except NoSuchTableError:
                return None
            except FileNotFoundError:  # its metadata file was lost with the table's folder
                self._catalog.drop_table((NAMESPACE, name))
                return None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # each kind of catalog has errors of its own
            raise DatelineError(
                f"The catalog {self.name} failed: {error}\nThe next run brings it up to date. "
                "`--catalog none` goes on without it."
            ) from error


def _is_earlier(theirs: TableMetadata, ours: TableMetadata) -> bool:
    """Whether `ours` continues `theirs`. Not if the table was remade, or someone else committed."""
    return theirs.table_uuid == ours.table_uuid and all(
        theirs.snapshot_by_id(snapshot.snapshot_id)
        or (snapshot.sequence_number or 0) >= theirs.next_sequence_number()
        for snapshot in ours.snapshots
    )


def _updates(theirs: TableMetadata, ours: TableMetadata) -> Iterator[update.TableUpdate]:
    if theirs.current_schema_id != ours.current_schema_id:
        for schema in ours.schemas:
            if not theirs.schema_by_id(schema.schema_id):
                yield update.AddSchemaUpdate(schema=schema)
        yield update.SetCurrentSchemaUpdate(schema_id=ours.current_schema_id)
    if properties := dict(ours.properties.items() - theirs.properties.items()):
        yield update.SetPropertiesUpdate(updates=properties)
    for snapshot in ours.snapshots:
        if not theirs.snapshot_by_id(snapshot.snapshot_id):
            yield update.AddSnapshotUpdate(snapshot=snapshot)
    if ours.current_snapshot_id and ours.current_snapshot_id != theirs.current_snapshot_id:
        yield as_current(ours.current_snapshot_id)
    for snapshot in theirs.snapshots:  # one by one, as older REST catalogs take no more
        if not ours.snapshot_by_id(snapshot.snapshot_id):
            yield update.RemoveSnapshotsUpdate(snapshot_ids=[snapshot.snapshot_id])
