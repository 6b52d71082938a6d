"""How a table is declared, and the Arrow and Spark schemas that follow from a declaration."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

STRING = pa.string()
BYTES = pa.binary()
BOOL = pa.bool_()
INT = pa.int32()
LONG = pa.int64()
DOUBLE = pa.float64()
DATE = pa.date32()
TIME = pa.timestamp("us", tz="UTC")
LOCAL_TIME = pa.timestamp("us")  # what a clock on the wall shows, in no zone

SCRATCH = "scratch"
SQL_NAMES = {
    STRING: "string",
    BYTES: "binary",
    BOOL: "boolean",
    INT: "int",
    LONG: "bigint",
    pa.float32(): "float",
    DOUBLE: "double",
    DATE: "date",
    TIME: "timestamp",
    LOCAL_TIME: "timestamp_ntz",
}


def list_of(item: pa.DataType) -> pa.DataType:
    return pa.list_(item)


def struct(**fields: pa.DataType) -> pa.DataType:
    return pa.struct(list(fields.items()))


def nullable(kind: pa.DataType) -> pa.DataType:
    """As tables declare it. Spark marks fields "not null" that are null inside a null struct."""
    if pa.types.is_list(kind):
        return list_of(nullable(kind.value_type))
    if pa.types.is_struct(kind):
        return struct(**{field.name: nullable(field.type) for field in kind})
    return kind


def sql_type(kind: pa.DataType, quote: str = "`") -> str:
    if pa.types.is_list(kind):
        return f"array<{sql_type(kind.value_type, quote)}>"
    if pa.types.is_struct(kind):
        fields = (f"{quote}{field.name}{quote}: {sql_type(field.type, quote)}" for field in kind)
        return f"struct<{', '.join(fields)}>"
    return SQL_NAMES[kind]


def spark_schema(schema: pa.Schema) -> str:
    """An Arrow schema in the DDL that Spark takes wherever it takes a schema."""
    return ", ".join(f"`{field.name}` {sql_type(field.type)}" for field in schema)


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    meaning: str


@dataclass(frozen=True)
class Table:
    name: str
    row: str  # what one row stands for
    columns: tuple[Column, ...]  # the partition column among them
    partition: str | None = None
    # Files are sorted by these columns, so a lookup by the first reads few row groups.
    order: tuple[str, ...] = ()
    # The column that lookups go by, where it is not the first of `order`.
    lookup: str | None = None
    # Files hold disjoint ranges of `order`, so a lookup also opens few files.
    ranged: bool = False
    # Before compression. A lookup decompresses a whole row group.
    row_group_bytes: int = 8 << 20
    # The journal notes these columns of each row that comes or goes, for whoever reads the table.
    tracked: tuple[str, ...] = ()
    # The other tables are the stages' working state, and may change with any release.
    public: bool = True
    # The user's columns, which one warehouse has and another lacks: see `schemas.kept`.
    kept: tuple[Column, ...] = field(default=(), compare=False)

    def __hash__(self) -> int:
        """Writers look their table up for every batch, and hashing its columns is slow."""
        return hash(self.name)

    @property
    def folder(self) -> str:
        return self.name if self.public else f"_state/{self.name}"

    @property
    def is_scratch(self) -> bool:
        """Whether it holds a step's result, which no manifest lists."""
        return self.name == SCRATCH

    @property
    def metadata_folder(self) -> str:
        """Iceberg's. Those who read by folder pass over a name that begins with `_`."""
        return f"{self.folder}/_iceberg"

    @property
    def key(self) -> str:
        return self.lookup or self.order[0]

    @cached_property
    def bounded(self) -> list[str]:
        """The columns whose least and greatest value are kept for each file."""
        named = {*self.order, "url_key", "stage"}
        return [f.name for f in self.stored if f.name in named or f.type in (DATE, TIME)]

    @cached_property
    def shape(self) -> str:
        """Changes when a column or a field is added."""
        return hashlib.sha256(self.spark.encode()).hexdigest()[:16]

    @property
    def names(self) -> list[str]:
        return list(self.arrow.names)

    @property
    def sort_key(self) -> tuple[str, ...]:
        return (self.partition, *self.order) if self.partition else self.order

    @cached_property
    def arrow(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in (*self.columns, *self.kept)])

    @cached_property
    def stored(self) -> pa.Schema:
        """What a file holds: the partition's value is in the folder's name instead."""
        return pa.schema([field for field in self.arrow if field.name != self.partition])

    @property
    def spark(self) -> str:
        return spark_schema(self.arrow)


BATCH = Column("batch", STRING, "The batch that brought it.")
PUBLISHED_YEAR = Column("published_year", INT, "Year of `published_date`; 0 when undated.")
