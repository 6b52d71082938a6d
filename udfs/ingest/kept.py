"""The values of a row that `--keep-column` asks for."""

import json
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from schemas.table import STRING
from udfs.ingest.entries import Refused

# For each kept column's name in the warehouse: its name in the file, and its type in the warehouse.
Kept = Mapping[str, tuple[str, pa.DataType]]
NOTHING: Kept = {}


def kept_values(kept: Kept, row: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, (column, kind) in kept.items():
        try:
            values[name] = _as(kind, row.get(column))
        except (pa.ArrowException, ValueError, OverflowError) as error:
            detail = f"The value of {column} does not fit the type of {name}, which is {kind}."
            raise Refused("bad_kept_value", detail) from error
    return values


def _as(kind: pa.DataType, value: Any) -> Any:
    if isinstance(value, pa.Scalar):
        if kind != STRING:
            # Nanoseconds are dropped, as in every time here.
            return value.cast(kind, safe=not pa.types.is_timestamp(value.type)).as_py()
        value = value.as_py()
    if value is None:
        return None
    if kind != STRING:
        return pa.scalar(value).cast(kind).as_py()
    if isinstance(value, dict | list | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return (value if isinstance(value, bytes) else str(value).encode(errors="replace")).decode()
