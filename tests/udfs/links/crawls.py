"""Made-up histories of a few pages, and their links worked out the slow way."""

from datetime import UTC, datetime, timedelta

import pyarrow as pa
from hypothesis import strategies as st

from udfs.links.spans import SIGHTINGS
from udfs.urls import url_key

START = datetime(2020, 1, 1, tzinfo=UTC)


def day(number):
    return None if number is None else START + timedelta(days=number)


def address(name):
    return f"https://a.example/{name}"


def link(name, **fields):
    target = address(name)
    return {"target": target, "target_key": url_key(target), "in_body": False, **fields}


def fetch(name, when, links=(), status=200, location=None, url=None):
    """`links` are names, or results of `link`."""
    url = url or address(name)
    links = [link(item) if isinstance(item, str) else item for item in links]
    return {
        **{"url": url, "url_key": url_key(url), "digest": repr(links), "fetched_at": day(when)},
        **{"status": status, "location": location, "links": links},
    }


def sightings(fetches):
    pages = {(row["url"], row["digest"]): row for row in fetches if row["status"] == 200}
    rows = [row | {"is_page": False, "links": None} for row in fetches]
    rows += [row | {"is_page": True} for row in pages.values()]
    return pa.Table.from_pylist(sorted(rows, key=lambda row: row["url_key"]), SIGHTINGS)


def spans(links):
    names = ("source", "target", "first_seen", "last_seen", "gone_by")
    return sorted((tuple(row[name] for name in names) for row in links.to_pylist()), key=repr)


def expected_spans(fetches):
    found = []
    for source in {row["url"] for row in fetches}:
        seen = {}
        for row in fetches:
            if row["url"] == source and row["status"] != 503:
                targets = {item["target"] for item in row["links"] if row["status"] == 200}
                seen.setdefault(row["fetched_at"], set()).update(targets)
        undated, standing = seen.pop(None, set()), {}
        for time in sorted(seen):
            for target in set(standing) - seen[time]:
                found.append((source, target, *standing.pop(target), time))
            for target in seen[time]:
                standing[target] = (standing.get(target, [time])[0], time)
        found += [(source, target, *span, None) for target, span in standing.items()]
        found += [
            (source, target, None, None, None) for target in undated.difference(*seen.values())
        ]
    return sorted(found, key=repr)


crawls = st.lists(
    st.builds(
        fetch,
        name=st.sampled_from("abc"),
        when=st.none() | st.integers(0, 6) | st.floats(-30000, 30000),
        links=st.lists(st.sampled_from("abcde页"), max_size=4),
        status=st.sampled_from([200, 200, 200, 200, 404, 503]),
    ),
    max_size=25,
)
