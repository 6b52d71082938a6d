from datetime import UTC, datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.udfs.group.prose import paragraphs, reworded, story
from udfs.group.versions import versions_of

FULL = story("full")
PARAGRAPHS = paragraphs("full")
NOTICE = "This story is for our members. Join today, and read every word of it for a pound a week."
FOOTERS = [f"Nothing here may be reprinted without leave. Harbour Post, {n}." for n in (2023, 2024)]


def page(day, text, article="a", until=None, title=None, is_paywalled=False):
    first, last = (datetime(2024, 5, n, tzinfo=UTC) for n in (day, until or day))
    names = dict.fromkeys(("capture_id", "digest"), f"{article}{day}")
    described = {"title": title or f"Title {article}", "text": text, "is_paywalled": is_paywalled}
    seen = {"first_seen": first, "last_seen": last}
    return (
        {"article_id": article, "url": f"https://post.example/{article}"} | names | described | seen
    )


def history(*pages):
    return list(versions_of(sorted(pages, key=lambda page: page["article_id"])))


def current(*pages):
    return [row["text"] for row in history(*pages) if row["is_current"]]


def test_bodies_with_one_title_and_text_are_one_version():
    [version] = history(page(1, FULL), page(5, FULL), page(3, FULL))
    assert (version["first_seen"].day, version["last_seen"].day) == (1, 5)
    assert (version["first_capture_id"], version["capture_id"]) == ("a1", "a5")


def test_each_version_says_how_much_changed():
    longer = f"{FULL}\n{story('more', count=2)}"
    retitled = page(3, longer, title="Another title")
    rows = history(page(1, FULL), page(2, longer), retitled, page(4, longer.upper()))
    assert "changed" not in rows[0]
    assert rows[1]["changed"] == pytest.approx(0.25, abs=0.01)
    assert 0 < rows[2]["changed"] < 0.02 and 0 < rows[3]["changed"] < 0.02


def refetched(text, *days):
    """One body, fetched on each of the days."""
    times = {f"a{day}": datetime(2024, 5, day, tzinfo=UTC) for day in days}
    fetches = [{"capture_id": name, "fetched_at": time} for name, time in times.items()]
    return page(days[0], text, until=days[-1]) | {"fetches": fetches}


def test_an_undone_edit_is_a_version_of_its_own():
    rows = history(refetched(FULL, 1, 2, 5, 6), refetched(reworded(FULL, 0.05), 3, 4))
    assert [
        (row["first_capture_id"], row["first_seen"].day, row["last_seen"].day, row["is_current"])
        for row in rows
    ] == [("a1", 1, 2, False), ("a3", 3, 4, False), ("a5", 5, 6, True)]
    assert rows[2]["text"] == FULL and rows[2]["changed"] == rows[1]["changed"] > 0


def test_a_text_that_is_back_after_a_stub_has_not_changed():
    rows = history(refetched(FULL, 1, 3), page(2, NOTICE))
    assert [row["is_stub"] for row in rows] == [False, True, False]
    assert rows[2]["changed"] == 0


@pytest.mark.parametrize(
    ("later", "day"),
    [
        pytest.param([("Other", story("other"))], 2, id="another article"),
        pytest.param(
            [("Other", story("other")), ("Retitled", story("other"))], 2, id="then edited"
        ),
        pytest.param([("Other", story("other")), ("Ferry", FULL)], None, id="and back"),
        pytest.param([("Ferry", story("other"))], None, id="rewritten under its headline"),
        pytest.param([("Grown", f"{FULL}\n{story('more', count=80)}")], None, id="grown"),
    ],
)
def test_an_article_knows_when_it_took_its_address_from_another(later, day):
    shown = enumerate([("Ferry", FULL), *later], 1)
    reused_at = history(*(page(n, text, title=title) for n, (title, text) in shown))[-1][
        "reused_at"
    ]
    assert (reused_at and reused_at.day) == day


def test_a_new_template_makes_no_version():
    pages = [
        page(day, f"{story(name)}\n{footer}", name)
        for name in "abc"
        for day, footer in enumerate(FOOTERS, 1)
    ]
    assert [row["text"] for row in history(*pages)] == [story(name) for name in "abc"]


def test_an_old_version_loses_the_template_too():
    others = [page(1, f"{story(name)}\n{FOOTERS[0]}", name) for name in "bc"]
    texts = [FULL, reworded(FULL, 0.02)]
    edits = [page(day, f"{text}\n{FOOTERS[0]}") for day, text in enumerate(texts, 1)]
    assert [row["text"] for row in history(*others, *edits)][:2] == texts


@pytest.mark.parametrize(
    "stub",
    [
        pytest.param(PARAGRAPHS[0], id="the opening"),
        pytest.param(f"{PARAGRAPHS[0]}\n{PARAGRAPHS[1][:90]}…\n{NOTICE}", id="and a notice"),
        pytest.param(NOTICE, id="a wall"),
        pytest.param("对不起，您访问的页面不存在或已被删除，请返回首页。", id="an error"),
    ],
)
def test_a_stub_is_listed_but_leaves_the_full_text(stub):
    rows = history(page(1, FULL), page(2, stub))
    assert [(row["is_current"], row["is_stub"]) for row in rows] == [(True, False), (False, True)]
    assert current(page(1, stub, until=3), page(2, FULL)) == [FULL]


def test_a_page_that_declares_a_paywall_may_show_more():
    most = "\n".join(PARAGRAPHS[:4])
    assert current(page(1, FULL), page(2, most, is_paywalled=True)) == [FULL]
    edited = reworded(FULL, 0.05)[:-20]
    assert current(page(1, FULL), page(2, edited, is_paywalled=True)) == [edited]


def test_a_wall_of_any_length_is_known_from_the_sites_other_articles():
    pages = [page(1, story(name), name) for name in "abc"]
    walls = [page(2, story("wall", count=8), name, title="Members only") for name in "abc"]
    assert current(*pages, *walls) == [story(name) for name in "abc"]


@pytest.mark.parametrize("kept", [[0, 1, 2, 3], [0, 2, 3, 4, 5], [0, 5], [4, 5]], ids=str)
def test_deleting_paragraphs_is_an_edit(kept):
    edited = "\n".join(PARAGRAPHS[place] for place in kept)
    assert current(page(1, FULL), page(2, edited)) == [edited]


def test_a_story_that_grows_from_a_brief_has_no_stub():
    assert not any(row["is_stub"] for row in history(page(1, PARAGRAPHS[0]), page(2, FULL)))


TEXTS = [FULL, reworded(FULL, 0.1), PARAGRAPHS[0], NOTICE, "", story("other")]


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(TEXTS)), max_size=9), st.randoms()
)
def test_any_history_has_one_current_version_in_any_order(fetches, chance):
    pages = [page(day, text, name) for day, (name, text) in enumerate(fetches, 1)]
    rows = history(*pages)
    assert [row["article_id"] for row in rows if row["is_current"]] == sorted(dict(fetches))
    for row, following in pairwise(rows):
        if row["article_id"] == following["article_id"]:
            assert row["text"] != following["text"] and row["last_seen"] < following["first_seen"]
    for fetched in pages:
        own = (row for row in rows if row["article_id"] == fetched["article_id"])
        assert any(row["first_seen"] <= fetched["first_seen"] <= row["last_seen"] for row in own)
    assert not any(row["is_current"] and row["is_stub"] for row in rows)
    chance.shuffle(pages)
    assert history(*pages) == rows


def test_a_short_text_under_many_addresses_is_no_article():
    walls = [page(2, NOTICE, name) for name in "abcde"]
    rows = history(page(1, PARAGRAPHS[0][:40]), *walls)
    assert [row["article_id"] for row in rows if row["is_notice"]] == list("bcde")
    assert [row["text"] for row in rows if row["is_current"]] == [PARAGRAPHS[0][:40]]


def test_a_brief_in_many_sections_and_a_long_text_under_many_names_are_articles():
    sections = [page(1, NOTICE, f"{name}/brief?from={name}") for name in "abcde"]
    assert current(*sections) == [NOTICE] * 5
    assert current(*(page(1, FULL, name) for name in "abcde")) == [FULL] * 5
