"""What a run tells the person watching, on standard error."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar

_LOG_EVERY_SECONDS = 15
_REDRAW_EVERY_SECONDS = 0.2


class Progress:
    """A bar on a terminal; in a log, a line now and then."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False)

    def note(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)

    @contextmanager
    def bar(self, label: str, total: int, unit: str, done: Callable[[], int]) -> Iterator[None]:
        on_terminal = self._console.is_terminal
        columns = (TextColumn(f"{label:8}"), BarColumn(), TextColumn("{task.description}"))
        bar = Bar(*columns, console=self._console, transient=True, disable=not on_terminal)
        task = bar.add_task(pace(0, total, unit, 0), total=total)
        started, finished = time.monotonic(), threading.Event()

        def watch() -> None:
            while not finished.wait(_REDRAW_EVERY_SECONDS if on_terminal else _LOG_EVERY_SECONDS):
                count = min(done(), total)  # a retried task counts twice
                line = pace(count, total, unit, time.monotonic() - started)
                bar.update(task, completed=count, description=line)
                if not on_terminal:
                    self.note(f"{label:8} {line}")

        watcher = threading.Thread(target=watch, daemon=True)
        if on_terminal:
            bar.start()
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
            if on_terminal:
                bar.stop()
        self.note(f"{label:8} {pace(total, total, unit, time.monotonic() - started)}")


def pace(done: int, total: int, unit: str, seconds: float) -> str:
    line = f"{done:,} of {total:,} {unit}"
    if not done or not seconds:
        return line
    rate = done / seconds
    line += f", {rate:,.0f} {unit} a second" if rate >= 10 else f", {rate:.1f} {unit} a second"
    return (
        f"{line}, {timedelta(seconds=round((total - done) / rate))} left" if done < total else line
    )
