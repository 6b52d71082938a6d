"""Pages that are classified together must not see each other."""

import numpy as np
import pytest

from tests.udfs.extract.pages import CHINESE_STORY, STORY, URL, article, links, paragraphs, thread
from udfs.extract.body import mark_main_text, mark_main_texts
from udfs.extract.classifier import block_classifier
from udfs.extract.outline import Outline
from udfs.extract.read import parse
from udfs.extract.second_look import second_round, whole_page

PAGES = [
    article(after="<h3>Related</h3>" + links("Ferry fares to rise", "A winter in dry dock")),
    "<p>One line",
    article(head=f'<meta name="description" content="{STORY[0]}">'),
    paragraphs(STORY),
    thread(STORY),
    article(paragraphs(CHINESE_STORY)),
    "<h1>Ferry</h1><h2>Comments</h2>",
]


def layouts(pages):
    return [parse(html, URL)[0] for html in pages]


def measures(*group):
    classifier = block_classifier()
    seen = classifier.features(Outline(*group))
    chance, types = classifier.chances(seen)
    return seen.first_round, second_round(seen, chance, types), whole_page(seen, chance), types.T


@pytest.mark.parametrize("pages", [PAGES, PAGES[::-1]], ids=["forwards", "backwards"])
def test_every_feature_is_what_the_page_has_alone(pages):
    group = layouts(pages)
    alone = zip(*map(measures, group), strict=True)
    for together, parts in zip(measures(*group), alone, strict=True):
        np.testing.assert_allclose(together, np.concatenate(parts, axis=-1), atol=1e-3)


def test_the_same_blocks_are_kept_and_an_empty_page_is_passed_over():
    together, alone = layouts(["", *PAGES]), layouts(["", *PAGES])
    mark_main_texts(together)
    for one, other in zip(together, alone, strict=True):
        mark_main_text(other)
        assert [block.kept for block in one.blocks] == [block.kept for block in other.blocks]
