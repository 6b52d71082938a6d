from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.context.words import tokens as tokenizer
from udfs.context.words.english import tag_english
from udfs.context.words.tokens import tokenize


def sentences(text):
    words = tag_english(text)
    groups = groupby(range(len(words)), words.sentences.__getitem__)
    places = [list(group) for _, group in groups]
    return [text[words.starts[at[0]] : words.ends[at[-1]]] for at in places]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It didn't rain.", "It did n't rain ."),
        ("O’Neil’s farm", "O’Neil ’s farm"),
        ("Dr. Wu paid $1,200.50 in the U.S. today", "Dr. Wu paid $ 1,200.50 in the U.S. today"),
        ("a well-known Chengdu-based co-op", "a well-known Chengdu based co-op"),
        ("See https://a.example/x?y=1.", "See https://a.example/x?y=1 ."),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text)[0] == tokens.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. Wu left.", "He was late!", "Was he?"],
        ['"Stop it."', "Nobody did."],
        ['"Why?" he asked.', '"Because."'],
        ["They met in the U.S.", "The talks failed."],
        ["The U.S. Senate met J. Doe."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_line_break_ends_a_sentence_unless_the_line_was_wrapped():
    assert sentences("A headline\nThe line was\nwrapped\n\nhere") == [
        "A headline",
        "The line was\nwrapped",
        "here",
    ]


@given(st.text() | st.text("an't .-’\nUS1@/"))
def test_tokens_are_in_order_and_lose_only_spaces_and_hyphens(text):
    tokens, starts, ends = tokenize(text)
    assert tokens == [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert (starts[1:] >= ends[:-1]).all()
    assert "".join(tokens).replace("-", "") == "".join(text.split()).replace("-", "")


@given(
    st.lists(
        st.sampled_from(
            [*' \n.,;("”@:1%$', "vs", "Dr", "www", "Calif", "London", "rain", "iPad", "n't", "é"]
        )
    )
)
def test_the_shortcut_for_simple_tokens_agrees_with_the_pattern(pieces):
    text = "".join(pieces)
    assert tokenize(text)[0] == tokenizer._TOKEN.findall(text)
