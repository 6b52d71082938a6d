import random

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.grouping import SIGNATURES
from tests.udfs.group.in_memory import candidate_pairs
from udfs.group.buckets import PARCELS, bucket_members, likely_pairs, proposals


def shuffled(parcels):
    return pa.Table.from_batches(parcels, PARCELS).sort_by("part").to_batches(3)


def pairs_of(bands, parts):
    rows = [{"text_id": text, "bands": own} for text, own in bands.items()]
    members = bucket_members(parts, pa.Table.from_pylist(rows, SIGNATURES.arrow).to_batches(7))
    found = likely_pairs(shuffled(proposals(parts, shuffled(members))))
    return sorted((row["left"], row["right"]) for batch in found for row in batch.to_pylist())


@settings(max_examples=60)
@given(st.integers(), st.integers(0, 40), st.integers(1, 5))
def test_any_number_of_parts_gives_the_pairs_of_the_plain_method(seed, texts, parts):
    chance = random.Random(seed)
    pool = [chance.getrandbits(64) - 2**63 for _ in range(chance.choice([80, 90, 400]))]
    bands = {
        # Zero bytes are where numpy's strings end.
        bytes(chance.choices([0, 0, 7, 200], k=16)).hex(): chance.sample(
            pool, chance.choice([0, 2, 20, 80])
        )
        for _ in range(texts)
    }
    assert pairs_of(bands, parts) == sorted(candidate_pairs(bands))


def test_a_text_that_repeats_a_band_is_not_paired_with_itself():
    first, second = "0" * 32, "f" * 32
    assert pairs_of({first: [1, 1, 2, 2, 3, 3], second: [1, 2, 3]}, 2) == [(first, second)]
