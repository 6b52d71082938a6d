import pytest

from udfs.context.names.spans import english_spans
from udfs.context.words import english
from udfs.context.words.tags import TAGS
from udfs.context.words.wordnet import NO_ENTRY, wordnet


def read_english(text):
    words = english.tag_english(text)
    return english.read_english(text, words, english_spans(text, words.starts, words.ends))[0]


def lemmas(text):
    return [wordnet().lemmas[entry] for entry in read_english(text).entries if entry != NO_ENTRY]


def names(text):
    words = read_english(text)
    return [word for word, is_name in zip(words.texts, words.is_name, strict=True) if is_name]


def test_a_word_is_tagged_by_its_neighbours():
    words = read_english("They will book a room and read the book.")
    assert (
        " ".join(TAGS[tag] for tag in words.tags) == "PRON AUX VERB DET NOUN CONJ VERB DET NOUN ."
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The geese flew over noisier cities.", "goose fly noisy city"),
        ("She has taught physics for years.", "teach physics year"),
        ("He found the café.", "find cafe"),
        ("The fair took place as interest rates fell.", "fair take_place interest_rate fall"),
        ("The heads of state gave up.", "head_of_state give_up"),
        ("They went to the market.", "go market"),
        ("It drew interest. Rates fell.", "draw interest rate fall"),
    ],
)
def test_lemmas_and_phrases(text, expected):
    assert lemmas(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Investors sued Apple Inc. on Monday.", ["Apple Inc."]),
        ("Apple unveiled a phone.", ["Apple"]),
        ("Apple's profit rose.", ["Apple"]),
        ("Apple shares fell.", ["Apple"]),
        ("Apple is hiring.", ["Apple"]),
        ("Apple and its rivals met. Few trust Apple.", ["Apple", "Apple"]),
        ("Apple growers met. Apples were cheap.", []),
        ("Rice is grown there. Water is scarce.", []),
        ("Farmers Fear A Poor Apple Harvest", []),
        ("They quoted Apple CEO Ada Baker. Baker agreed.", ["Apple", "Ada Baker", "Baker"]),
        ("It rained in Sichuan and New York last Tuesday.", []),
        ("Amazon shares rose.", ["Amazon"]),
        ("They sailed up the Amazon.", []),
    ],
)
def test_names_that_wordnet_lacks(text, expected):
    assert names(text) == expected
