"""Write docs/reference/tables.md from the tables' declarations: `python -m tools.table_docs`."""

from pathlib import Path

from schemas.catalog import PUBLIC_TABLES
from schemas.table import Table, sql_type

PAGE = Path(__file__).parents[1] / "docs/reference/tables.md"
_FIRST = ("articles", "stories", "context", "links", "pages", "captures", "payloads", "records")
_OPENING = """\
# Tables

<!-- Written by tools/table_docs.py from schemas/. -->

Each table is a folder of Hive-partitioned Parquet. Once a run has succeeded, any tool reads it:

```python
duckdb.sql("from 'warehouse/articles/**/*.parquet'")
spark.read.parquet("warehouse/articles")
pandas.read_parquet("warehouse/articles")
```

`dateline sql` has them by name, and can be used during a run too. Timestamps are UTC; a `_date` is
the calendar day where the page was published. [Format](format.md) defines the ids.
"""


def table_docs() -> str:
    names = dict.fromkeys([*_FIRST, *sorted(PUBLIC_TABLES)])
    return "\n".join([_OPENING, *(_section(PUBLIC_TABLES[name]) for name in names)])


def _section(table: Table) -> str:
    partition = f"Partitioned by `{table.partition}`." if table.partition else "Not partitioned."
    rows = (f"| `{c.name}` | `{sql_type(c.type, '')}` | {c.meaning} |\n" for c in table.columns)
    return (
        f"## {table.name}\n\nOne row per {table.row}. {partition}\n\n"
        f"| Column | Type | Meaning |\n| --- | --- | --- |\n{''.join(rows)}"
    )


if __name__ == "__main__":
    PAGE.write_text(table_docs(), encoding="utf-8")
