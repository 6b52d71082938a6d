import pytest

from udfs.extract.dates.urls import date_in_url


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("/2021/03/04/harbour", "2021-03-04"),
        ("/2021/mar/4/harbour", "2021-03-04"),
        ("/posts/2021-03-04-harbour.html", "2021-03-04"),
        ("/2021-03/04/c_113.htm", "2021-03-04"),
        ("/n1/2021/0304/c1001.html", "2021-03-04"),
        ("/202103/t20210304_55.html", "2021-03-04"),
        ("/article/A2021030414320005", "2021-03-04"),
        ("/harbour-04-03-2021-8841.php", "2021-03-04"),
        ("/2021/03/10-things-to-see/", "2021-03"),
        ("/web/20230102030405/http://old.example/2021/03/04/harbour", "2021-03-04"),
        ("/web/20230102030405/http://old.example/harbour", None),
        ("/best-of-2021/", None),
        ("/story/x20210304ab.html", None),
        ("/item/8820210304", None),
        ("/harbour#2021-03-04", None),
    ],
)
def test_dates_in_addresses(path, value):
    found = date_in_url("https://news.example" + path)
    assert (found and found.isoformat()) == value
