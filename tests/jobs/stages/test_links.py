import shutil
from dataclasses import astuple
from datetime import date

import pytest

from dateline.neighbours import neighbours
from jobs.warehouse.publisher import writing
from jobs.warehouse.snapshot import Snapshot
from schemas.links import LINK_NODES
from tests.udfs.links.crawls import address, day
from tests.warehouses import rows, write_dump
from udfs.urls import key_prefix

SPAN = ("source", "target", "first_seen", "last_seen", "gone_by")


def page(name, when, targets):
    links = "".join(f'<a href="/{target}">{target}</a>' for target in targets)
    return address(name), f"<p>{links}</p>", day(when)


EARLY = [page("a", 0, "bc"), page("b", 0, "c"), page("a", 2, "bc"), page("u", None, "a")]
LATE = [page("a", 1, "c"), page("d", 3, "ac")]


def add(dateline, warehouse, name, pages):
    dump = write_dump(warehouse.parent / f"{name}.parquet", pages)
    dateline("run", dump, "--warehouse", warehouse, "--until", "links")


def graph(warehouse, direction):
    snapshot = Snapshot.open(str(warehouse))
    found = (getattr(neighbours(snapshot, address(name)), direction) for name in "abcdu")
    return sorted((astuple(link) for links in found for link in links), key=repr)


def table(warehouse):
    return sorted((tuple(row[name] for name in SPAN) for row in rows(warehouse, "links")), key=repr)


@pytest.fixture(scope="module")
def warehouse(dateline, tmp_path_factory):
    """The second batch has a fetch from between two of the first."""
    warehouse = tmp_path_factory.mktemp("links") / "warehouse"
    add(dateline, warehouse, "early", EARLY)
    add(dateline, warehouse, "late", LATE)
    return warehouse


def test_batches_in_any_order_give_the_links_of_one_run(dateline, warehouse, tmp_path):
    add(dateline, tmp_path / "whole", "all", LATE + EARLY)
    assert rows(warehouse, "links") == rows(tmp_path / "whole", "links")
    assert [span[2:] for span in table(warehouse) if span[:2] == (address("a"), address("b"))] == [
        (day(0), day(0), day(1)),
        (day(2), day(2), None),
    ]


def test_the_graph_holds_the_table_in_both_directions(warehouse):
    assert graph(warehouse, "links_out") == graph(warehouse, "links_in") == table(warehouse)
    assert len(Snapshot.open(str(warehouse)).files(LINK_NODES)) <= 2


def test_neighbours_on_a_day(warehouse):
    snapshot = Snapshot.open(str(warehouse))
    found = neighbours(snapshot, "http://a.example/a", date(2020, 1, 2))
    assert [link.target for link in found.links_out] == [address("c")]
    assert [link.source for link in found.links_in] == [address("u")]
    assert neighbours(snapshot, "https://unknown.example/").links_in == []


def test_an_excluded_url_is_neither_source_nor_target(dateline, warehouse, tmp_path):
    copy = shutil.copytree(warehouse, tmp_path / "copy")
    with writing(str(copy)) as publisher:
        publisher.draft.exclusions.append(key_prefix(address("b")))
        publisher.publish()
    kept = [span for span in table(warehouse) if address("b") not in span]
    assert graph(copy, "links_in") == kept
    dateline("links", "--warehouse", copy)
    assert table(copy) == graph(copy, "links_out") == kept
