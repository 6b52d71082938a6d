import random
from collections import Counter, defaultdict
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.udfs.group.in_memory import candidate_pairs, candidates
from udfs.group import buckets
from udfs.group.bands import CUT, EDITED, SLOTS, VALUES, bands_of


def value(number, place):
    """One that belongs at this place of a signature."""
    return number * SLOTS + place % SLOTS


def bands(signature):
    values = np.array(signature, np.int64).view(np.uint64)
    return bands_of(values, np.zeros(len(values), np.intp))[0].tolist()


def plain_method(signatures):
    members = defaultdict(list)
    for text in sorted(signatures):
        for band in set(bands(signatures[text])):
            members[band].append(text)
    votes, uncapped = defaultdict(Counter), Counter()
    for band, bucket in members.items():
        weight, back = (buckets.MIN_VOTES, buckets.NEIGHBOURS) if band % 2 else (1, len(bucket))
        bucket = bucket if band % 2 else bucket[: buckets.MAX_SINGLE_VALUE_BUCKET]
        for place in range(1, len(bucket)):
            for left in {bucket[0], *bucket[max(0, place - back) : place]}:
                votes[bucket[place]][left] += weight
                uncapped[left, bucket[place]] += weight * (place < buckets.UNCAPPED_TEXTS)
    for right, own in votes.items():
        allowed = (
            1
            if max(own.values()) >= buckets.NEAR_DUPLICATE_VOTES
            else buckets.MAX_PAIRS_WHEN_CAPPED
        )
        for rank, left in enumerate(sorted(own, key=lambda left: (-own[left], left))):
            if (own[left] if rank < allowed else uncapped[left, right]) >= buckets.MIN_VOTES:
                yield left, right


@settings(max_examples=40)
@given(st.integers(), st.integers(0, 40), st.integers(1, 5), st.integers(1, 9))
def test_any_division_of_the_work_gives_the_pairs_of_the_plain_method(seed, texts, parts, slices):
    chance = random.Random(seed)
    variety = chance.choice([1.1, 2, 12])
    signatures = {
        # Zero bytes are where numpy's strings end.
        bytes(chance.choices([0, 0, 7, 90, 200], k=16)).hex(): [
            value(int(chance.random() * variety), place)
            for place in sorted(chance.sample(range(VALUES), chance.choice([0, 2, 20, VALUES])))
        ]
        for _ in range(texts)
    }
    with patch.object(buckets, "MEMBERS_AT_ONCE", 1):
        found = candidate_pairs(signatures, parts=parts, slices=slices)
    assert sorted(found) == sorted(plain_method(signatures))


@pytest.mark.parametrize("plan", [EDITED, CUT])
def test_the_bands_of_each_width_are_as_many_as_its_plan_needs(plan):
    assert 1 - (1 - plan.similarity**plan.width) ** (VALUES // plan.width) >= plan.recall
    signature = [value(1 + place, place) for place in range(VALUES)]
    assert len(set(bands(signature))) == VALUES + VALUES // CUT.width + VALUES // EDITED.width


def test_cut_copies_are_found_with_sixty_unrelated_texts_sharing_each_value():
    chance = random.Random(1)

    def like(source, similarity):
        return [
            own if chance.random() < similarity else value(chance.randrange(50), place)
            for place, own in enumerate(source)
        ]

    ids = [chance.randbytes(16).hex() for _ in range(3000)]
    signatures = {text: like(range(VALUES), 0) for text in ids}
    wanted = {tuple(sorted(pair)) for pair in zip(ids[:200], ids[200:400], strict=True)}
    signatures |= {copy: like(signatures[source], CUT.similarity) for source, copy in wanted}
    assert len(wanted.intersection(candidate_pairs(signatures))) >= 0.95 * len(wanted)


def test_a_worker_holds_little_of_a_giant_bucket_and_counts_what_it_drops(monkeypatch):
    chance, held = random.Random(1), []
    signatures = {chance.randbytes(16).hex(): [value(1, 0), value(2, 1)] for _ in range(2000)}

    def watched(joined, record, whole=buckets._sorted):
        held.append(len(joined) // record.itemsize if "band" in record.names else 0)
        return whole(joined, record)

    monkeypatch.setattr(buckets, "MEMBERS_AT_ONCE", 100)
    monkeypatch.setattr(buckets, "_sorted", watched)
    *pairs, tally = candidates(signatures, parts=1, slices=100)
    assert 0 < max(held) < 300
    assert {pair["right"] for pair in pairs} == set(sorted(signatures)[1:])
    assert tally["bands_dropped"] == 2 * (2000 - buckets.MAX_SINGLE_VALUE_BUCKET)


def test_a_text_that_repeats_a_value_is_not_paired_with_itself():
    first, second = "0" * 32, "f" * 32
    assert candidate_pairs({first: [1, 1, 3, 3, 5, 5], second: [1, 3, 5]}) == [(first, second)]


@settings(max_examples=25)
@given(st.integers(), st.integers(1, 40))
def test_the_buckets_of_some_texts_alone_give_those_texts_the_same_pairs(seed, texts):
    chance = random.Random(seed)
    variety = chance.choice([1.1, 2, 12])
    signatures = {
        chance.randbytes(16).hex(): [value(int(chance.random() * variety), at) for at in range(30)]
        for _ in range(texts)
    }
    focus = set(chance.sample(sorted(signatures), chance.randint(1, texts)))
    with patch.object(buckets, "MEMBERS_AT_ONCE", chance.choice([1, 50, 10_000])):
        found = candidate_pairs(signatures, parts=2, slices=3, focus=focus)
    assert sorted(found) == sorted(pair for pair in plain_method(signatures) if pair[1] in focus)
