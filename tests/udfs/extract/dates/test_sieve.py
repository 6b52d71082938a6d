import re

from hypothesis import given
from hypothesis import strategies as st

from udfs.extract.dates.sieve import Sieve

PIECES = st.sampled_from(["7", "７", " ", "ago", "前", "é", "\n"])


@given(st.lists(st.lists(PIECES, max_size=5).map("".join), max_size=8))
def test_the_sieve_agrees_with_a_look_at_each_text(texts):
    sieve = Sieve(texts)
    assert sieve.with_digits() == {i for i, text in enumerate(texts) if "7" in text}
    worded = {i for i, text in enumerate(texts) if " ago" in text or "前" in text}
    assert sieve.with_any((" ago", "前")) == worded
    opening = {i for i, text in enumerate(texts) if text.startswith("ago")}
    assert sieve.opening_with(re.compile("\0ago")) == opening
