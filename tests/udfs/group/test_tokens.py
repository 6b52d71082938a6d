import re

from hypothesis import given
from hypothesis import strategies as st

from udfs.group.bands import SLOTS
from udfs.group.signatures import signature
from udfs.overlap.tokens import MAX_TOKENS, tokenize


def hashes(text):
    return tokenize(text).hashes.tolist()


def words(text):
    tokens = tokenize(text)
    return [tokens.spelling[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]


def test_words_numbers_and_characters_are_tokens():
    assert words("The 5G mast, 港口 Ltd.") == ["the", "5", "g", "mast", "港", "口", "ltd"]


def test_case_accents_width_and_punctuation_do_not_count():
    assert hashes("CAFÉ — “２０２４”!") == hashes("cafe 2024") == hashes("cafe\u0301, 2024")


def test_traditional_characters_equal_simplified():
    assert hashes("颱風將於週五登陸") == hashes("台风将于周五登陆")


def test_a_number_is_one_token_however_it_is_punctuated():
    assert hashes("1,200.5") == hashes("1.200,5") != hashes("1,200.6")
    assert len(hashes("1,200.5")) == 1


def test_the_order_of_letters_counts():
    assert len(set(hashes("stop pots tops spot"))) == 4


def test_a_very_long_text_is_read_only_so_far():
    assert len(tokenize("word " * 3 * MAX_TOKENS)) == MAX_TOKENS


@given(st.text(), st.text())
def test_a_line_has_the_same_tokens_whatever_stands_before_it(one, other):
    assert hashes(f"{one}\n{other}") == hashes(one) + hashes(other)


@given(st.text())
def test_any_text_has_a_signature_of_bounded_size(text):
    assert len(signature(text)) <= 2 * SLOTS


@given(st.text("ab É1.,港\n\ud800😀", max_size=40))
def test_tokens_are_what_a_plain_pattern_finds(text):
    plain = text.replace("É", "e")
    assert words(text) == [
        re.sub("[.,]", "\0", word) for word in re.findall(r"[abe]+|1(?:[.,]?1)*|港", plain)
    ]
