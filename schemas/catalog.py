"""Every table that the modules of this package declare, by name."""

from importlib import import_module
from pkgutil import iter_modules

import schemas
from schemas.archive import CAPTURES, PAYLOADS, RECORDS
from schemas.table import Table


def _declared_tables() -> dict[str, Table]:
    names = (module.name for module in iter_modules(schemas.__path__) if module.name != "catalog")
    declared = (
        value for name in names for value in vars(import_module(f"schemas.{name}")).values()
    )
    return {table.name: table for table in declared if isinstance(table, Table)}


TABLES = _declared_tables()
PUBLIC_TABLES = {name: table for name, table in TABLES.items() if table.public}
ARCHIVE_TABLES = (CAPTURES, PAYLOADS, RECORDS)
