"""The columns that a user carries from their input to `captures` and `articles`."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pyarrow as pa

from schemas.archive import CAPTURES
from schemas.articles import ARTICLES
from schemas.table import (
    BOOL,
    BYTES,
    DATE,
    DOUBLE,
    LOCAL_TIME,
    LONG,
    STRING,
    TIME,
    Column,
    Table,
    list_of,
    sql_type,
)

TABLES_WITH_KEPT_COLUMNS = (CAPTURES, ARTICLES)
_SINGLE = (STRING, LONG, DOUBLE, BOOL, BYTES, DATE, TIME, LOCAL_TIME)
KEPT_TYPES = {sql_type(kind): kind for kind in (*_SINGLE, *map(list_of, (STRING, LONG, DOUBLE)))}
_WIDEST = {
    pa.types.is_integer: LONG,
    pa.types.is_floating: DOUBLE,
    pa.types.is_date: DATE,
    pa.types.is_large_binary: BYTES,
    pa.types.is_fixed_size_binary: BYTES,
    pa.types.is_large_string: STRING,
}


def widened(table: Table, kept: Mapping[str, str]) -> Table:
    """The table with the user's kept columns added. `kept` has the SQL type of each."""
    if table not in TABLES_WITH_KEPT_COLUMNS or not kept:
        return table
    names = names_in(table, kept)
    columns = (Column(names[name], KEPT_TYPES[kept[name]], "Kept from the input.") for name in kept)
    return replace(table, kept=tuple(columns))


def names_in(table: Table, kept: Collection[str]) -> dict[str, str]:
    """What the table calls each. A release may add a column with a name that a user has kept."""
    ours, theirs = {column.name for column in table.columns}, set(map(str.lower, kept))
    names = {}
    for name in kept:
        free = name
        while free.lower() in ours or (free != name and free.lower() in theirs):
            free = f"kept_{free}"
        names[name] = free
    return names


def kept_type(kind: pa.DataType) -> str:
    """The SQL type in which such values are kept. Any other type becomes text."""
    wide = _widest(kind)
    return next((name for name, known in KEPT_TYPES.items() if known == wide), sql_type(STRING))


def _widest(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return _widest(kind.value_type)
    if pa.types.is_timestamp(kind):
        return TIME if kind.tz else LOCAL_TIME
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return list_of(_widest(kind.value_type))
    if kind == pa.uint64():  # usually hashes, half of which would overflow a signed integer
        return STRING
    return next((wide for is_such, wide in _WIDEST.items() if is_such(kind)), kind)
