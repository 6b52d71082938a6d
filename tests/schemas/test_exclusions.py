import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyspark.sql import functions as F

from jobs.engine.columns import under_any
from schemas.exclusions import common_start, coverage, exclusion_for
from schemas.url_keys import url_key

# What is given, the addresses that it covers, and some that it does not.
CASES = [
    ("a.example", ["/", "/any?x=1"], []),
    ("a.example*", ["/", "/any"], []),
    ("https://a.example/news", ["/news", "/news/", "/news?page=2", "/news/1"], ["/newsletter"]),
    ("http://www.a.example/news/", ["/news", "/news/1"], ["/newsletter", "/"]),
    ("a.example/news*", ["/news", "/news/1", "/newsletter"], ["/new"]),
    ("a.example/news/*", ["/news/", "/news/1"], ["/newsletter"]),
    ("a.example/.*", ["/.hidden"], ["/", "/news"]),
    ("a.example/a+(b).html", ["/a+(b).html"], ["/aab.html", "/a+(b)xhtml"]),
    ("a.example/新闻", ["/%E6%96%B0%E9%97%BB/1"], ["/新闻网"]),
    (
        "a.example/read.php?id=1&utm_source=x",
        ["/read.php?id=1", "/read.php?id=1&page=2", "/read.php?id=1&action=print"],
        ["/read.php?id=137", "/read.php?tid=1", "/read.php", "/read.php/x?id=1"],
    ),
    ("a.example/?b=2&a=1", ["/?a=1&b=2", "/?b=2&ab=0&a=1"], ["/?a=1", "/?a=1&b=22", "/"]),
    ("a.example/read.php?id=1*", ["/read.php?id=1", "/read.php?id=137"], ["/read.php?id=2"]),
    ("a.example/go?to=http://b.example/", ["/go?to=http://b.example/"], ["/go"]),
]
OTHER_SITES = ["https://ab.example/news", "https://blog.a.example/news", "dns:a.example"]


def keys(paths):
    return [url_key(f"https://a.example{path}") for path in paths]


@pytest.mark.parametrize(("address", "covered", "spared"), CASES)
def test_an_exclusion_takes_what_was_meant_and_no_more(address, covered, spared):
    exclusion = exclusion_for(address)
    every = [*keys(covered), *keys(spared), *map(url_key, OTHER_SITES)]
    assert list(filter(coverage([exclusion]), every)) == keys(covered)
    assert all(key.startswith(common_start(exclusion)) for key in keys(covered))


def test_spark_covers_the_same_keys(spark):
    every = sorted({key for _, covered, spared in CASES for key in keys(covered + spared)})
    exclusions = [[], *([exclusion_for(case[0])] for case in CASES), ["x)/^", "example,a)/new"]]
    frame = spark.createDataFrame([(key,) for key in every], "key string")
    found = frame.select(*(under_any(F.col("key"), each) for each in exclusions)).collect()
    assert found == [tuple(coverage(each)(key) for each in exclusions) for key in every]


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/#/story/12",
        "https://a.example/#!story*",
        "https://a.example/?utm_source=x",
        "https://a.example/?utm_source=*",
        "https://a.example/?",
        "https://a.example/;jsessionid=12",
        "https://a.example/private/..",
        "https://a.example/?b=2&a=1*",
        "https://a.example/*/private",
        "*.a.example",
        "mailto:jane@a.example",
        "ftp://a.example/",
        "*",
        "",
    ],
)
def test_an_address_that_would_lose_its_meaning_is_refused(address):
    with pytest.raises(ValueError, match="Give"):
        exclusion_for(address)


@pytest.mark.parametrize("wrapper", ["urn:text:", "urn:textFinal:", "urn:view:", "screenshot:"])
def test_a_crawlers_records_of_a_page_are_covered_with_it(wrapper):
    covers = coverage([exclusion_for("a.example/private")])
    assert covers(url_key(f"{wrapper}https://www.a.example/private/1"))
    assert not covers(url_key(f"{wrapper}https://www.a.example/private-view"))


def test_both_spellings_of_a_caret_are_covered():
    assert coverage([exclusion_for("a.example/?q=x^y")])(url_key("https://a.example/?q=x%5Ey"))
    assert coverage(["example,a)/x^y"])(url_key("https://a.example/x^y"))
    assert coverage([exclusion_for("a.example/x^y")])("example,a)/x^y")


PATHS = st.lists(st.sampled_from(["a", "b", "/", "?", "&", "=", "*", "."]), max_size=5).map("".join)


@given(PATHS, PATHS, st.booleans())
def test_exclusions_of_formats_1_and_2_keep_their_meaning(stored_path, path, is_folder):
    """They were keys, with a slash added for a folder."""
    stored, key = keys([f"/{stored_path}", f"/{stored_path}{path}"])
    if is_folder and "?" not in stored:
        stored = f"{stored.removesuffix('/')}/"
    folder = stored.removesuffix("/")
    assert coverage([stored])(key) == (key.startswith((stored, f"{folder}?")) or key == folder)
