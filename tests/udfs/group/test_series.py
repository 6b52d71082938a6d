import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.udfs.group.in_memory import stories
from tests.udfs.group.prose import reworded, story

HOW_TO_UPDATE = (
    "Lantern is a tool for drawing tide tables that anyone can read.\n"
    "If you have an earlier release installed, run the updater and restart the program. Otherwise "
    "fetch the installer from the downloads page, where the detailed notes are kept as well.\n"
    "Many people came together to make this release, and we could not have done it without them. "
    "Please report whatever goes wrong on the tracker, with the harbour that you were drawing."
)
CHANGES = (
    "Printing no longer drops the last row of a table when the paper is turned sideways, and "
    "margins follow the printer's own settings at last.",
    "Moon phases appear beside every spring tide, while colours were chosen afresh for readers "
    "who cannot tell red from green on small screens.",
    "Imports from buoys resume after a broken connection instead of starting over, which spares "
    "metered links many hours of needless traffic.",
)
GREETING = "We are happy to announce that a new release is ready."
POSTS = [f"{GREETING}\n{change}\n{HOW_TO_UPDATE}" for change in CHANGES]
HOME = "lantern.example"


def count(texts, titles, sites=None):
    pages = list(zip(sites or [HOME] * len(texts), titles, strict=True))
    return len(set(stories(texts, pages)))


def elsewhere(number):
    return [f"site{n}.example" for n in range(number)]


def test_by_their_texts_alone_the_posts_pass_for_copies():
    assert len(set(stories(POSTS))) == 1


@pytest.mark.parametrize(
    "titles",
    [
        pytest.param(["Release notes"] * 3, id="one headline"),
        pytest.param(["Better printing", "Here comes the moon", "Patient buoys"], id="no pattern"),
    ],
)
def test_posts_of_one_site_with_content_of_their_own_are_apart(titles):
    assert count(POSTS, titles) == 3


@pytest.mark.parametrize("sites", [None, elsewhere(3)], ids=["one site", "three sites"])
@pytest.mark.parametrize(
    "titles",
    [
        ["Announcing Lantern 1.27", "Announcing Lantern 1.27.1", "Announcing Lantern 1.28"],
        ["Lantern March update", "Lantern April update", "Lantern May update"],
        ["Neues im März", "Neues im Mai", "Neues im Juni"],
        ["灯塔三月更新", "灯塔四月更新", "灯塔五月更新"],
    ],
    ids=["versions", "months", "German", "Chinese"],
)
def test_numbered_and_monthly_posts_are_apart_on_any_site(titles, sites):
    assert count(POSTS, titles, sites) == 3


@pytest.mark.parametrize("sites", [None, elsewhere(2)], ids=["one site", "two sites"])
@pytest.mark.parametrize("subjects", [("1.27.1", "1.27.2"), ("Windows", "Android")])
def test_near_duplicates_stay_apart_if_headline_and_text_swap_the_same_fact(subjects, sites):
    texts = [f"This is the release for {subject} users.\n{story(1)}" for subject in subjects]
    assert len(set(stories(texts))) == 1
    assert count(texts, [f"Lantern for {subject} is out" for subject in subjects], sites) == 2


@pytest.mark.parametrize(
    "copy",
    [story(1), reworded(story(1), 0.05), story(1, count=3), f"From our archive.\n{story(1)}"],
    ids=["same", "edited", "cut", "introduced"],
)
@pytest.mark.parametrize("title", ["5 ways to read a tide", "7 ways to read a tide", "Low water"])
def test_a_site_may_reprint_its_story_under_any_headline(copy, title):
    assert count([story(1), copy], ["5 ways to read a tide", title]) == 1


def test_headlines_may_pick_different_facts_of_one_story():
    text = f"The ferry to Perth in Scotland missed 41 sailings.\n{story(1)}"
    titles = ["Ferry to Perth Is Replaced", "Ferry to Scotland Is Replaced"]
    assert count([text, reworded(text, 0.03, seed=1)], titles, elsewhere(2)) == 1


def test_a_rewrite_is_a_copy_on_another_site_or_without_a_headline():
    texts = [story(1), reworded(story(1), 0.3)]
    titles = ["Board Approves New Ferry", "Board Backs New Ferry"]
    assert count(texts, titles, elsewhere(2)) == 1
    assert count(texts, titles) == 2
    assert count(texts, [f"{text[:30]}…" for text in texts]) == 1


def test_a_page_of_nothing_but_the_shared_text_joins_no_two_posts():
    found = stories([*POSTS, HOW_TO_UPDATE], [(HOME, title) for title in "ABCD"])
    assert len(set(found[:3])) == 3


@settings(max_examples=10)
@given(st.permutations(range(9)))
def test_syndicated_posts_join_their_own_source_in_any_order(order):
    sites = ["Lantern", "Courier", "Gazette"]
    texts = [f"{POSTS[n % 3]}\nSeen on {sites[n // 3]}" for n in order]
    found = stories(texts, [(sites[n // 3], f"News from {sites[n // 3]}") for n in order])
    assert len(set(found)) == len({(n % 3, at) for n, at in zip(order, found, strict=True)}) == 3


@pytest.mark.parametrize(
    "topics",
    [
        pytest.param(
            [
                "On Friday we will discuss item 257, a plan to move the tide model into the tree.",
                "On Friday we will discuss item 267, a plan to hand the charts to another team.",
            ],
            id="meeting notices",
        ),
        pytest.param(
            [
                "This week I read Slack Water, a slow and lovely novel about a pilot.",
                "This week I read Iron Harvest, a brisk and angry history about a strike.",
            ],
            id="reviews",
        ),
    ],
)
def test_a_sites_form_filled_in_with_another_subject_is_another_post(topics):
    texts = [f"{GREETING}\n{topic}\n{HOW_TO_UPDATE}" for topic in topics]
    assert count(texts, ["This week"] * 2) == 2


def test_a_site_may_correct_a_number_at_a_new_address():
    texts = [f"The ferry has missed {n} sailings since the new year.\n{story(1)}" for n in (41, 44)]
    assert count(texts, ["Ferry is replaced"] * 2) == 1


def test_a_release_is_not_a_copy_of_its_preview():
    texts = [f"{CHANGES[0]}\n{story(1, count=5)}", f"{story(1, count=5)}\n{story(2, count=2)}"]
    titles = ["A first look at the coming Lantern 2.0", "Lantern 2.0 is out"]
    assert count(texts, titles) == 2
    assert count(texts, titles, elsewhere(2)) == 1
