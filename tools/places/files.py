"""Write the bundled tables, the same bytes on every run."""

import gzip
from collections.abc import Iterable
from pathlib import Path

DATA = Path(__file__).parents[2] / "udfs" / "context" / "places" / "data"


def write_table(path: Path, rows: Iterable[Iterable[object]]) -> None:
    lines = ("\t".join("" if cell is None else str(cell) for cell in row) for row in rows)
    path.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
