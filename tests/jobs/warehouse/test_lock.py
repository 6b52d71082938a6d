import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from jobs.warehouse.errors import DatelineError, WarehouseBusy
from jobs.warehouse.lock import EXPIRE_SECONDS, WriterLock
from jobs.warehouse.store import Store


@pytest.fixture
def store(tmp_path):
    return Store.at(str(tmp_path))


def age_claims(folder):
    for claim in folder.glob("_locks/*"):
        os.utime(claim, (time.time() - EXPIRE_SECONDS - 5,) * 2)


def test_a_second_writer_is_refused_until_the_first_is_done(store):
    with WriterLock(store), pytest.raises(WarehouseBusy, match=f"process {os.getpid()}"):
        WriterLock(store).__enter__()
    with WriterLock(store) as lock:
        lock.check()


def test_writers_that_start_together_never_overlap(store):
    inside, seen = [], []

    def write(_):
        try:
            with WriterLock(store):
                inside.append(1)
                time.sleep(0.05)
                seen.append(len(inside))
                inside.pop()
        except WarehouseBusy:
            pass

    list(ThreadPoolExecutor(6).map(write, range(6)))
    assert set(seen) == {1}


def test_a_writer_that_died_on_this_machine_blocks_nobody(store):
    code = (
        "import os, sys; from jobs.warehouse.lock import *;"
        "WriterLock(Store.at(sys.argv[1])).__enter__(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code, store.root], check=True)
    [dead] = store.files("_locks")
    with WriterLock(store):
        assert dead not in store.files("_locks")


def test_the_lock_of_another_machine_expires(store, tmp_path):
    store.write("_locks/other.json", json.dumps({"host": "far", "pid": 1}).encode())
    with pytest.raises(WarehouseBusy, match="on far"):
        WriterLock(store).__enter__()
    age_claims(tmp_path)
    with WriterLock(store) as lock:
        lock.check()


def test_a_host_with_this_ones_name_keeps_its_lock(store, monkeypatch):
    with monkeypatch.context() as other_host:
        other_host.setattr(Path, "read_text", lambda _: "another boot")
        other_host.setattr(psutil, "boot_time", lambda: 0)
        other_host.setattr(os, "getpid", lambda: max(psutil.pids()) + 1000)
        lock = WriterLock(store)
    with lock, pytest.raises(WarehouseBusy):
        WriterLock(store).__enter__()


def test_a_stalled_writer_finds_that_it_was_replaced(store, tmp_path):
    with WriterLock(store) as stalled:
        age_claims(tmp_path)
        with WriterLock(store), pytest.raises(DatelineError, match="lost its lock"):
            stalled.check()
