"""What the steps of grouping need around them: a stage's `Work`, or a caller's own session."""

from collections import Counter
from typing import Protocol

from pyspark.sql import DataFrame


class Workspace(Protocol):
    counts: Counter[str]

    def tasks(self, rows: int, per_task: int) -> int: ...

    def checkpoint(self, rows: DataFrame) -> DataFrame: ...
