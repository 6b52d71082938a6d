import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.index.terms import analyzer, matches_in, query_terms, spaced_for_index


def finds(words, text):
    return set(query_terms(words)) <= set(analyzer().analyze(spaced_for_index(text)))


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("LENSES", "The keeper's lenses"),
        ("keeper", "The keeper’s lens"),
        ("cafe", "Café"),
        ("iphone", "新款ｉＰｈｏｎｅ发布"),
        ("苹果", "蘋果豐收"),
        ("蘋果豐收", "今年苹果大丰收"),
        ("大学", "北京大学的学生"),
        ("桥", "大桥通车"),
        ("翟霖珂", "记者翟霖珂报道"),
    ],
)
def test_a_query_finds_other_forms_and_scripts(words, text):
    assert finds(words, text)


@pytest.mark.parametrize(("words", "text"), [("和服", "产品和服务"), ("翟霖珂", "珂，霖，翟")])
def test_characters_that_only_happen_to_be_there_are_not_found(words, text):
    assert not finds(words, text)


@given(st.text("ab É'’s-1苹果蘋樹大桥橋的新翟霖。😀", max_size=20))
def test_a_text_is_found_by_itself(text):
    assert finds(text, text)


def test_matches_are_placed_in_the_text_as_written():
    text = "😀 Apples, pineapples 和蘋果Émile"
    assert [text[a:b] for a, b in matches_in(text, query_terms("apple 苹果 emile"))] == [
        "Apples",
        "蘋果Émile",
    ]
