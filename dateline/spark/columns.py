"""Adding columns to a caller's DataFrame, whatever its own are called."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from jobs.engine.offsets import mended
from schemas.table import STRING
from udfs.batches import Batches, Row

ERROR = "error"
# What is added to a row can be many times its size.
_ROWS_AT_ONCE = 100


class Input:
    """A caller's DataFrame. Its columns are numbered here, as names can repeat or have dots."""

    def __init__(self, frame: DataFrame, adds: Sequence[str], prefix: str) -> None:
        self._fields = frame.schema.fields
        self._names = [field.name for field in self._fields]
        self._adds, self._prefix = adds, prefix
        self.numbers = [f"_{number}" for number in range(len(self._names))]
        self.rows = frame.toDF(*self.numbers)
        taken = [prefix + name for name in adds if self.find(prefix + name)]
        if (error := self.find(prefix + ERROR)) and self._type(error) != "string":
            taken.append(prefix + ERROR)
        if taken:
            raise ValueError(
                f"The DataFrame already has {', '.join(taken)}. Rename or drop what you have, "
                'or give the new columns other names with prefix="new_".'
            )

    def find(self, name: str) -> str | None:
        """The column's number. As in Spark, case makes no difference."""
        lowered = [own.lower() for own in self._names]
        return self.numbers[lowered.index(name.lower())] if name.lower() in lowered else None

    def found(self, *names: str) -> dict[str, str]:
        return {name: number for name in names if (number := self.find(name))}

    def need(self, argument: str, name: str, *types: str) -> str:
        number = self.find(name)
        if number is None:
            raise ValueError(
                f"The DataFrame has no column {name!r} (found: {', '.join(self._names)}). "
                f'Name the right one with {argument}="NAME".'
            )
        if types and (kind := self._type(number)) not in (*types, "void"):
            raise ValueError(
                f"The column {name!r} holds {kind}, but {argument} must be {' or '.join(types)}."
            )
        return number

    def extended(
        self,
        roles: Mapping[str, str],
        added: pa.Schema,
        step: Callable[[pa.RecordBatch], list[Row]],
    ) -> DataFrame:
        """`step` gets the columns of `roles`, and gives a row of `added` or an `error` for each."""
        added = added.append(pa.field(ERROR, STRING))

        def extend(batches: Batches) -> Iterator[pa.RecordBatch]:
            for batch in map(mended, batches):
                for start in range(0, len(batch), _ROWS_AT_ONCE):
                    own = batch.slice(start, _ROWS_AT_ONCE)
                    rows = step(pa.record_batch({role: own[at] for role, at in roles.items()}))
                    new = pa.RecordBatch.from_pylist(rows, added)
                    names = [*own.schema.names, *added.names]
                    yield pa.record_batch([*own.columns, *new.columns], names=names)

        new_fields = from_arrow_schema(added, prefer_timestamp_ntz=True).fields
        schema = StructType([*self.rows.schema.fields, *new_fields])
        return self.named(self.rows.mapInArrow(extend, schema))

    def named(self, rows: DataFrame) -> DataFrame:
        """The caller's columns and then ours. A row keeps the first `error` that it met."""
        columns: dict[str, Column] = {
            number: F.col(number).alias(field.name, metadata=field.metadata)
            for number, field in zip(self.numbers, self._fields, strict=True)
        }
        columns |= {name: F.col(name).alias(self._prefix + name) for name in self._adds}
        error = self._prefix + ERROR
        if (earlier := self.find(error)) is None:
            columns[ERROR] = F.col(ERROR).alias(error)
        else:
            columns[earlier] = F.coalesce(earlier, ERROR).alias(error)
        return rows.select(*columns.values())

    def _type(self, number: str) -> str:
        return self._fields[self.numbers.index(number)].dataType.typeName()
