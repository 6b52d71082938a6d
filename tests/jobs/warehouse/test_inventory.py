"""An archive's file is deleted only when it is known to be spare."""

import shutil

import pytest

from jobs.warehouse import manifest
from jobs.warehouse.inventory import Inventory
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from jobs.warehouse.writer import TableWriter
from schemas.archive import PAYLOADS
from tests.jobs.warehouse.stories import killed_at


def body(batch):
    return [{"digest": batch, "body": b"", "batch": batch}]


def batches_on_disk(warehouse):
    return sorted(path.parent.name for path in warehouse.glob("payloads/*/*.parquet"))


@pytest.fixture
def warehouse(tmp_path):
    with writing(str(tmp_path / "w")) as publisher:
        publisher.draft.history_days = 7  # so that an earlier manifest finds its tables whole
        publisher.write(PAYLOADS, body("monday"))
        publisher.publish()
    return tmp_path / "w"


def test_files_that_a_restored_manifest_does_not_know_are_kept(warehouse, tmp_path):
    backup = shutil.copytree(warehouse, tmp_path / "backup")
    with writing(str(warehouse)) as publisher:
        publisher.write(PAYLOADS, body("tuesday"))
        publisher.publish()
    shutil.rmtree(warehouse / "_manifests")
    shutil.copytree(backup, warehouse, dirs_exist_ok=True)

    for day in ("wednesday", "thursday"):
        with writing(str(warehouse)) as publisher:
            publisher.write(PAYLOADS, body(day))
            publisher.publish()
        assert [path.split("/")[1] for path in publisher.strays] == ["batch=tuesday"]
    assert len(batches_on_disk(warehouse)) == 4
    assert Inventory.of(Snapshot.open(str(warehouse))).strays() == publisher.strays


def test_files_of_a_crashed_run_a_repeated_task_or_a_purge_are_deleted(warehouse):
    with killed_at(manifest, "write_manifest"), writing(str(warehouse)) as publisher:
        publisher.write(PAYLOADS, body("crashed"))
        publisher.publish()
    with killed_at(Store, "delete_all"), writing(str(warehouse)) as publisher:
        publisher.drop(PAYLOADS, publisher.snapshot.files(PAYLOADS))
        repeated = TableWriter(publisher.store, PAYLOADS)
        repeated.write(body("tuesday"))
        repeated.close()
        publisher.write(PAYLOADS, body("tuesday"))
        publisher.publish(without_history=True)
    assert len(batches_on_disk(warehouse)) == 3
    with writing(str(warehouse)) as publisher:
        publisher.publish_if_changed()
        assert batches_on_disk(warehouse) == ["batch=tuesday"]  # before any stage has run
    assert (publisher.strays, list(warehouse.glob("_staged/*"))) == ([], [])


def test_another_engines_files_stay_only_if_they_are_the_archives(warehouse):
    kept = ["_external/payloads/batch=x/0-1.parquet", "payloads/data/batch=x/0-1.parquet"]
    for path in (*kept, "_external/stories/0-1.parquet"):
        Store.at(str(warehouse)).write(path, b"")
    with writing(str(warehouse)) as publisher:
        publisher.publish()
    assert publisher.strays == kept
    assert sorted(str(p.relative_to(warehouse)) for p in warehouse.rglob("0-1.parquet")) == kept


def test_a_file_is_not_spare_because_others_of_its_run_are_listed(warehouse):
    with writing(str(warehouse)) as publisher:
        publisher.write(PAYLOADS, [*body("early"), *body("late")])
        publisher.publish()
        *others, late = sorted(publisher.snapshot.files(PAYLOADS), key=lambda f: "late" in f.path)
    backup = (warehouse / late.path).read_bytes()
    with writing(str(warehouse)) as publisher:  # as `repair` does when half a backup is restored
        (warehouse / late.path).unlink()
        publisher.reset(PAYLOADS, others)
        publisher.publish()
    (warehouse / late.path).parent.mkdir(exist_ok=True)
    (warehouse / late.path).write_bytes(backup)
    with writing(str(warehouse)) as publisher:
        pass
    assert publisher.strays == [late.path] and (warehouse / late.path).exists()
