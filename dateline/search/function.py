"""`search()`, the search as a table function in SQL."""

import re
from functools import lru_cache

import duckdb

from dateline.search.report import checked_index
from dateline.search.request import Search
from jobs.warehouse.snapshot import Snapshot

# The other filters are about one article, and so are written with `where`.
_FILTERS = ("name", "place", "mentions", "sense")
_ARGUMENTS = ("query", *_FILTERS)


def add_search(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
    """DuckDB has no table functions in Python, so a macro joins `articles` with a list of ids."""

    @lru_cache(maxsize=1)  # DuckDB may call it again for each use of a query
    def matching_ids(*values: str) -> list[str]:
        search = Search.parse(dict(zip(_ARGUMENTS, values, strict=True)))
        return checked_index(snapshot, snapshot.store.uri, search).find(search).story_ids()

    def story_ids(values: list[str]) -> list[str]:
        return matching_ids(*values)

    def hosts(query: str) -> str:
        return host_pattern(Search.parse({"query": query}))

    connection.create_function("_story_ids", story_ids, ["varchar[]"], "varchar[]")
    connection.create_function("_host_pattern", hosts, ["varchar"], "varchar")
    parameters = ", ".join(f"{name} := null" for name in _FILTERS)
    values = ", ".join(f"{name}::varchar" for name in _ARGUMENTS)
    connection.execute(f"""
        create temporary macro search(query, {parameters}) as table
        from articles
        where story_id in (select unnest(_story_ids([{values}])))
            and regexp_matches(coalesce(host, ''), _host_pattern(query))
    """)


def host_pattern(search: Search) -> str:
    """A regular expression for the hosts that a search is limited to, and those below them."""
    if not search.hosts:
        return ""
    hosts = (re.escape(host) for choices in search.hosts for host in choices)
    return rf"(^|\.)({'|'.join(hosts)})$"
