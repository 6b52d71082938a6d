"""Starting a server on loopback for the length of a check."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from benchmarks.runs import kill_tree

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def server(command: Sequence[object], log: Path, **options: object) -> Iterator[psutil.Popen]:
    with log.open("w") as out:
        words = [str(word) for word in command]
        process = psutil.Popen(words, stdout=out, stderr=subprocess.STDOUT, **options)
        try:
            yield process
        finally:
            kill_tree(process)
            process.wait()


@contextmanager
def serving(warehouse: Path, workers: int) -> Iterator[str]:
    """Gives the host and port of a `dateline serve`."""
    flags = ["--port", "0", "--workers", str(workers), "--warehouse", str(warehouse)]
    command = [sys.executable, "-m", "dateline", "serve", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (address := urlsplit(process.stdout.readline().strip()).netloc):
                raise SystemExit("The server did not start.")
            yield address
        finally:
            process.terminate()


def wait_until(ready: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what}")
        time.sleep(0.2)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
