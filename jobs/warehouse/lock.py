"""One writer at a time, on stores that cannot create a file only if it is absent.

Each would-be writer leaves a claim and then lists the claims, so of any two at least one sees the
other. A claim is renewed while its writer lives.
"""

import json
import os
import random
import socket
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

from jobs.warehouse.errors import DatelineError, WarehouseBusy
from jobs.warehouse.store import Store

FOLDER = "_locks"
RENEW_SECONDS = 10
# Long enough to ride out a slow store, short enough for a scheduler's first retry.
EXPIRE_SECONDS = 120
# Two writers that start together both step back, and try again after a random pause.
_ATTEMPTS = 3


class WriterLock:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._path = f"{FOLDER}/{uuid.uuid4().hex}.json"
        self._released = threading.Event()
        self._renewal = threading.Thread(target=self._renew, daemon=True)
        owner = {"host": socket.gethostname(), "machine": _machine(), "pid": os.getpid()}
        self._claim = json.dumps(owner).encode()

    def __enter__(self) -> Self:
        for _ in range(_ATTEMPTS):
            self._store.write(self._path, self._claim)
            rival = self._other_live_writer()
            if rival is None:
                self._renewal.start()
                return self
            self._store.delete(self._path)
            time.sleep(random.uniform(0.05, 0.4))
        raise WarehouseBusy(
            f"Another writer is at work on {self._store.root} ({rival}). Try again when it has "
            f"finished. If it has died, its lock expires within {EXPIRE_SECONDS} seconds."
        )

    def __exit__(self, *_: object) -> None:
        self._released.set()
        self._renewal.join()
        self._store.delete(self._path)

    def check(self) -> None:
        """Call before publishing or deleting: a writer that stalled may have been replaced."""
        if not self._store.exists(self._path):
            raise DatelineError(
                f"This writer stalled and lost its lock on {self._store.root}. Run it again."
            )

    def _renew(self) -> None:
        while not self._released.wait(RENEW_SECONDS):
            with suppress(OSError):  # the next renewal may get through
                if self._store.exists(self._path):
                    self._store.write(self._path, self._claim)

    def _other_live_writer(self) -> str | None:
        claims = self._store.files(FOLDER)
        now = claims.pop(self._path).mtime  # the store's clock, which every writer shares
        for path, info in claims.items():
            owner = self._owner(path)
            if (now - info.mtime).total_seconds() < EXPIRE_SECONDS and not _has_died(owner):
                return f"process {owner.get('pid', 'unknown')} on {owner.get('host', 'unknown')}"
            self._store.delete(path)
        return None

    def _owner(self, path: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self._store.read(path)))
        except (OSError, ValueError):  # being written or released just now
            return {}


def _machine() -> str:
    """Identifies the machine and container within which a process id is meaningful.

    Containers share a boot id, and different hosts may share a name and a namespace number.
    """
    boot, namespace = Path("/proc/sys/kernel/random/boot_id"), Path("/proc/self/ns/pid")
    if boot.exists():
        return f"{socket.gethostname()} {boot.read_text().strip()} {namespace.readlink()}"
    return f"{socket.gethostname()} {psutil.boot_time()} {uuid.getnode()}"


def _has_died(owner: dict[str, Any]) -> bool:
    if owner.get("machine") != _machine():
        return False
    try:
        return bool(psutil.Process(owner["pid"]).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True
