import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.index.terms import Form, matches_in, phrase_of


def phrases_of(words):
    return [phrase for phrase in map(phrase_of, words.split()) if phrase.terms]


def finds(words, text):
    terms = phrase_of(text).terms
    return all(
        any(terms[at : at + len(phrase.terms)] == phrase.terms for at in range(len(terms)))
        for phrase in phrases_of(words)
    )


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("LENSES", "The keeper's lenses"),
        ("keeper", "The keeper’s lens"),
        ("5·12", "5.12地震"),
        ("cafe", "Café"),
        ("iphone", "新款ｉＰｈｏｎｅ发布"),
        ("苹果", "蘋果豐收"),
        ("蘋果 豐收", "今年苹果大丰收"),
        ("神童", "这位神童星"),
        ("北京市", "北京市民"),
        ("看着", "看著"),
        ("c++", "Learn C++ today"),
        ("大学", "北京大学的学生"),
        ("桥", "大桥通车"),
        ("翟霖珂", "记者翟霖珂报道"),
    ],
)
def test_a_query_finds_other_forms_and_scripts(words, text):
    assert finds(words, text)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("翟霖珂", "翟，霖珂"),
        ("C++", "C# and C"),
        ("C#", "C++"),
        ("AT&T", "at T-Mobile"),
        ("9/11", "7, 9, 11 or 9-11"),
    ],
)
def test_what_only_has_the_same_letters_is_not_found(words, text):
    assert not finds(words, text)


@given(st.text("ab É'’s-1苹果蘋樹大桥橋的新翟霖。😀", max_size=20))
def test_a_text_is_found_by_itself(text):
    assert finds(text, text)


def test_matches_are_placed_in_the_text_as_written():
    text = "😀 Apples, pineapples 和蘋果Émile"
    found = matches_in(text, phrases_of("apple 苹果 emile"))
    assert [text[a:b] for a, b, _ in found] == ["Apples", "蘋果", "Émile"]


@pytest.mark.parametrize(
    ("words", "form", "marked"),
    [
        ("ferry", Form.STEM, ["Ferris", "ferry"]),
        ("ferry", Form.EXACT, ["ferry"]),
        ("fer", Form.PREFIX, ["Ferris", "ferry", "fern"]),
        ("9/11", Form.STEM, ["9/11"]),
        ("AT&T", Form.STEM, ["AT&T"]),
    ],
)
def test_each_form_marks_its_own_words(words, form, marked):
    text = "Ferris took a ferry, a fern and an AT&T phone at T-Mobile, 9-11, 9/11."
    assert [text[a:b] for a, b, _ in matches_in(text, [phrase_of(words, form)])] == marked
