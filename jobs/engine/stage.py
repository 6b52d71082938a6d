"""What the pipeline knows about a stage."""

from collections.abc import Callable
from dataclasses import dataclass

from jobs.engine.work import Work
from schemas.table import Table


@dataclass(frozen=True)
class Stage:
    name: str
    version: int  # raise it when the same input would give other rows
    reads: tuple[Table, ...]  # its main input first; it is pending when one has changed
    writes: tuple[Table, ...]  # its main table first; a rebuild empties them all
    run: Callable[[Work], None]
    settings: tuple[str, ...] = ()  # the fields of Settings that it uses
    rules: tuple[str, ...] = ()  # the keys of sites' rules that it follows, in earlier rows too
    # Whether rows made by another version or other settings can stay until a rebuild.
    mixes_methods: bool = True
    analyser: str = ""  # what turns its text into terms here; under another, it is pending
