import pyarrow as pa

from schemas.pages import PAGE_LINK
from udfs.links.parcels import with_links, with_parcels


def pages(count):
    """Of each three, one has a link, one has none and one has no list."""
    lists = [[[{"target": f"https://a.example/{n}"}], [], None][n % 3] for n in range(count)]
    return pa.table({"links": pa.array(lists, pa.list_(PAGE_LINK))})


def test_links_come_back_as_they_were():
    given = pages(7)["links"].to_pylist()
    assert with_links(with_parcels(pages(7)))["links"].to_pylist() == [x or [] for x in given]


def test_a_parcel_holds_nothing_of_the_other_pages():
    few, many = (max(with_parcels(pages(n))["parcel_bytes"].to_pylist()) for n in (3, 3000))
    assert many < 2 * few
