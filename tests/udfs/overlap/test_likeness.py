import random

import pytest

from tests.udfs.group.prose import paragraphs, reworded, story
from udfs.overlap.likeness import likeness

ORIGIN = story("origin")
PARAGRAPHS = paragraphs("origin")


@pytest.mark.parametrize(
    ("copy", "kind", "similarity"),
    [
        (ORIGIN, "same", 1),
        (ORIGIN.upper().replace(",", ""), "same", 1),
        (f"By the Harbour Herald.\n{ORIGIN}", "same", 0.99),
        (ORIGIN.replace("\n", "\nAdvertisement\n", 1), "same", 1),
        (ORIGIN.replace(", ", ", not ", 1), "edited", 1),
        ("\n".join(PARAGRAPHS[:3]), "cut", 0.5),
        (f"{ORIGIN}\n{story('more', count=2)}", "extended", 0.75),
        ("\n".join([*PARAGRAPHS[:5], story("more", count=1)]), "edited", 0.83),
        (reworded(ORIGIN, 0.1), "edited", 0.9),
        (reworded(ORIGIN, 0.6), "rewritten", 0.5),
        ("", "rewritten", 0),
    ],
    ids=range(11),
)
def test_each_kind_of_copy(copy, kind, similarity):
    assert likeness(ORIGIN, copy) == (kind, pytest.approx(similarity, abs=0.1))


def test_traditional_characters_are_the_same_text():
    assert likeness("港口的灯塔重新点亮。", "港口的燈塔重新點亮。") == ("same", 1)


@pytest.mark.parametrize("seed", range(10))
def test_what_is_cut_one_way_is_extended_the_other(seed):
    chance = random.Random(seed)
    whole = paragraphs(seed, count=8)
    kept = sorted(chance.sample(range(8), chance.randint(2, 6)))
    long, short = "\n".join(whole), "\n".join(whole[place] for place in kept)
    share = pytest.approx(len(kept) / 8, abs=0.02)
    assert likeness(long, short) == ("cut", share)
    assert likeness(short, long) == ("extended", share)
