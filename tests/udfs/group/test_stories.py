import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.udfs.group.in_memory import candidate_pairs, signed, stories
from tests.udfs.group.prose import paragraphs, reworded, story
from udfs.group.components import component_labels

few = settings(max_examples=12)


@few
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(4, 6)), max_size=25), st.randoms())
def test_copies_are_grouped_by_their_source_in_any_order(copies, chance):
    texts = [reworded(story(seed, kept), 0.04, n) for n, (seed, kept) in enumerate(copies)]
    found = dict(zip(texts, stories(texts), strict=True))
    pairs = {(seed, found[text]) for (seed, _), text in zip(copies, texts, strict=True)}
    assert len(pairs) == len({seed for seed, _ in copies}) == len(set(found.values()))
    chance.shuffle(texts)
    assert stories(texts) == [found[text] for text in texts]


@few
@given(st.integers(), st.integers(3, 10), st.integers(1, 2))
def test_a_chain_is_cut_about_where_its_texts_stop_overlapping(seed, width, step):
    parts = [story((seed, n), count=1) for n in range(30)]
    starts = range(0, len(parts) - width, step)
    found = stories(["\n".join(parts[start : start + width]) for start in starts])
    for label in set(found):
        members = [start for start, other in zip(starts, found, strict=True) if other == label]
        assert max(members) - min(members) <= width + 2


@few
@given(st.integers(), st.integers(2, 5))
def test_a_digest_joins_none_of_the_stories_that_it_quotes(seed, count):
    items = [story((seed, n), count=3) for n in range(count)]
    digest = "\n".join(items)
    found = stories([*items, digest, reworded(digest, 0.02)])
    assert len(set(found)) == count + 1
    assert found[-1] == found[-2]


def test_a_story_with_a_teaser_for_another_stays_with_its_own_copies():
    main, brief = story(1, count=8), story(2, count=2)
    found = stories([main, f"{main}\n{brief}", brief])
    assert found[0] == found[1] != found[2]


def test_copies_cut_to_different_lengths_are_one_story():
    source = paragraphs(1, count=12)
    assert len(set(stories(["\n".join(source[:kept]) for kept in (2, 3, 5, 8, 12)]))) == 1


def test_many_near_duplicates_form_one_story_with_about_one_pair_each():
    texts = [f"{story(1)} Read {n} times." for n in range(400)]
    assert len(candidate_pairs(signed(texts))) < 450
    assert len(set(stories(texts))) == 1


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1))
def test_each_node_is_labelled_with_the_smallest_node_of_its_component(edges):
    reach = {node: {node} for edge in edges for node in edge}
    for one, other in edges:
        joined = reach[one] | reach[other]
        reach.update(dict.fromkeys(joined, joined))
    nodes, least = component_labels(*np.array(edges).T)
    assert dict(zip(nodes, least, strict=True)) == {node: min(reach[node]) for node in reach}


def test_a_user_may_ask_for_more_overlap_or_for_no_rewrites():
    texts = [story(1), reworded(story(1), 0.03), story(1, count=3), reworded(story(1), 0.5)]

    def with_the_first(**strictness):
        found = stories(texts, **strictness)
        return [label == found[0] for label in found[1:]]

    assert with_the_first() == [True, True, True]
    assert with_the_first(rewrites=False) == [True, True, False]
    assert with_the_first(min_overlap=0.8) == [True, False, False]
    assert with_the_first(min_overlap=1) == [False, False, False]


def test_being_stricter_does_not_let_a_digest_into_a_story():
    items = [story(1, count=4), story(2, count=3)]
    assert len(set(stories([*items, "\n".join(items)], min_overlap=0.5))) == 3
