import io
import random
from dataclasses import replace

import pyarrow as pa
import pytest

from jobs.stages.ingest.inputs import list_inputs
from jobs.stages.ingest.plan import ReadOptions, plan_splits
from jobs.stages.ingest.storage import StorageFailed
from jobs.stages.ingest.survey import survey
from schemas.archive import PAYLOADS
from tests.archives import gzipped, http, record
from tests.warehouses import write_dump

PAGES = [(f"https://a.example/{n}", random.Random(n).randbytes(30_000), None) for n in range(100)]


class Storage:
    """Counts its requests, and fails at one of them."""

    def __init__(self, fails_at=None):
        self.sizes, self.fails_at = [], fails_at

    def open_input_file(self, path):
        storage = self

        class File(io.FileIO):
            def read(self, size):
                if len(storage.sizes) == storage.fails_at:
                    raise OSError("Please reduce your request rate.")
                storage.sizes.append(size)
                return super().read(size)

        return pa.PythonFile(File(path), "r")


@pytest.fixture(params=["pages.warc.gz", "pages.parquet"])
def split(request, tmp_path):
    path = tmp_path / request.param
    if path.suffix == ".parquet":
        write_dump(path, PAGES)
    else:
        path.write_bytes(gzipped(record("response", url, http(body)) for url, body, _ in PAGES))
    [found] = plan_splits(list_inputs([str(path)]), ReadOptions()).splits
    return found


def bodies(split, storage, times=1):
    split = replace(split, file=replace(split.file, filesystem=storage))
    found = survey([split] * times, "b", ())
    return [row["body"] for table, rows in found if table == PAYLOADS for row in rows]


def test_a_file_is_read_once_and_in_few_requests(split):
    storage = Storage()
    assert bodies(split, storage) == [body for _, body, _ in PAGES]
    assert len(storage.sizes) < 8
    assert sum(storage.sizes) < 1.1 * split.file.size


def test_a_task_writes_a_body_once(split):
    assert len(bodies(split, Storage(), times=2)) == len(PAGES)


def test_a_fault_of_the_storage_fails_the_task_and_names_the_place(split):
    bodies(split, sound := Storage())
    for request in range(len(sound.sizes)):
        with pytest.raises(StorageFailed, match="request rate") as caught:
            bodies(split, Storage(fails_at=request))
        assert split.file.name in caught.value.__notes__[0]
