import os
import pickle
import subprocess
import sys
from random import Random

import pytest

from tests.udfs.extract.pages import STORY, URL
from udfs.extract.limits import MAX_DEPTH, MAX_LENGTH, MAX_TAGS
from udfs.extract.model import PageRefused
from udfs.extract.read import read_page

FORMATTING_BOMB = "<p>" + "".join(f"<b id={n}>" for n in range(2000)) + "<p>x" * 2000
PAST_A_LIMIT = {
    "long": (b"x" * (MAX_LENGTH + 1), "too_large"),
    "tags": ("<br>" * (MAX_TAGS + 1), "too_many_tags"),
    "nested": ("<div>" * (MAX_DEPTH + 1), "too_deep"),
    "ignored end tags": ("<span><div></span></div>" * 20_000, "too_deep"),
    "end tags in comments": ("<div><!-- </div> -->" * 20_000, "too_deep"),
    "formatting": (FORMATTING_BOMB, "too_deep"),
    "a long link left open": (f"<p><a href='/{'x' * 160_000}'>" + "<p>x" * 4000, "too_deep"),
    "with tags in it": (f"<p><A href='{'x<>' * 9000}'>" + "<p>x" * 4000 + "</a>", "too_deep"),
    "long formatting": (f"<p><b title='{'x' * 160_000}'>" + "<p>x" * 4000, "too_deep"),
    "random bytes": (Random(0).randbytes(MAX_LENGTH), "not_text"),
    "a few random bytes": (Random(0).randbytes(3000), "not_text"),
    "attributes": ("<p " + " ".join(f"a{n}" for n in range(9000)) + ">", "too_many_attributes"),
    "bodies": ("".join(f"<body a{n}>" for n in range(9000)), "too_many_attributes"),
    "names": ("".join(f"<x{n}></x{n}>" for n in range(30_000)), "too_many_names"),
}
WITHIN_THE_LIMITS = {
    "nested": "<div>" * (MAX_DEPTH - 10),
    "implied ends": "<ul>" + "<li><a href=/a>item" * 4000 + "</a></ul>",
    "formatting left open in cells": "<table>"
    + "".join(f"<tr><td><font color=#{n}>1" for n in range(6000))
    + "</table>",
    "a comparison in a script": "<script>if (a<b) f(" + "1, " * 3000 + ")</script>",
    "a long link that is closed": f"<a href='data:,{'x' * 160_000}'>Save</a>" + "<p>x" * 1000,
    "a short link left open": "<p><a href='/x'>" + "<p>x" * 1000,
    "icons": "<svg>" + "<path/>" * 9000 + "</svg>",
    "markup in a script": "<script>" + "'<div>'+" * 9000 + "</script>",
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_page_past_a_limit_is_refused_with_the_reason(case):
    html, reason = PAST_A_LIMIT[case]
    with pytest.raises(PageRefused, match="limit") as refusal:
        read_page(html, URL)
    assert refusal.value.reason == reason


@pytest.mark.parametrize("case", WITHIN_THE_LIMITS)
def test_an_untidy_page_is_still_read(case):
    assert read_page(f"<title>Ferry</title>{WITHIN_THE_LIMITS[case]}<p>{STORY[0]}", URL).title


def test_a_long_page_in_utf16_is_not_taken_for_binary():
    html = "<p>" + "渡轮今天早上恢复航行，岛上七万居民表示欢迎。" * 3700
    with pytest.raises(PageRefused):  # without its byte order mark
        read_page(html.encode("utf-16-le"), URL)
    assert read_page(html.encode("utf-16"), URL).text == html[3:]


def test_a_base_longer_than_any_address_is_ignored():
    html = f"<base href='https://b.example/{'x' * 150_000}/'><a href='next.html'>Next</a>"
    assert [link.url for link in read_page(html, "https://a.example/p/1").links] == [
        "https://a.example/p/next.html"
    ]


def test_a_refusal_can_cross_between_processes():
    refusal = pickle.loads(pickle.dumps(PageRefused("too_deep", "Too deep.")))
    assert (refusal.reason, str(refusal)) == ("too_deep", "Too deep.")


@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA covers mapped memory on Linux")
def test_a_small_page_that_would_take_a_gigabyte_is_refused_under_a_memory_cap():
    script = """if True:
        import resource, sys
        from udfs.extract.read import read_page
        resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
        try:
            read_page(sys.stdin.read(), "")
        except ValueError as refusal:
            print(refusal.reason)
    """
    result = subprocess.run(
        [sys.executable, "-c", script],
        input=FORMATTING_BOMB,
        capture_output=True,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    assert result.stdout == "too_deep\n", result.stderr
