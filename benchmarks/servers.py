"""Starting a server on loopback for the length of a check."""

import re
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
        process = psutil.Popen(words, stdout=out, stderr=out, start_new_session=True, **options)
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


def wait_until(ready: Callable[[], object], what: str, seconds: float = 900) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what}")
        time.sleep(0.2)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def follow(log: Path, writer: psutil.Popen) -> Iterator[str]:
    """Each line of a log as it is written, until its writer has ended."""
    with log.open(errors="replace") as file:
        line = ""
        while True:
            has_ended = writer.poll() is not None
            line += file.readline()
            if line.endswith("\n"):
                yield line
                line = ""
            elif has_ended:
                return
            else:
                time.sleep(0.05)


def wait_for_line(log: Path, writer: psutil.Popen, pattern: str) -> None:
    def has_it() -> bool:
        return bool(re.search(pattern, log.read_text(errors="replace")))

    wait_until(lambda: has_it() or writer.poll() is not None, f"{pattern!r} in {log}")
    if not has_it():
        raise SystemExit(f"{writer.args[0]} ended early: see {log}")
