import pytest

from udfs.context.senses import Token, describe, disambiguate, encoder, wca

RIVER = "We moored the boat at the muddy bank of the river ."
MONEY = "She deposited her savings at the bank and asked for a loan ."


def tokens(text):
    return [Token(word) for word in text.split()]


def sense_of(word, text, **options):
    return disambiguate([tokens(text)], **options)[0][text.split().index(word)]


@pytest.fixture(params=["default", "wca", "neural"])
def method(request):
    if request.param == "neural":
        try:
            encoder.load_encoder(encoder.DEFAULT_MODEL)
        except encoder.EncoderUnavailable as error:
            pytest.skip(str(error))
    return request.param


def test_context_decides(method):
    assert sense_of("bank", RIVER, method=method) == "bank%1:17:01::"
    assert sense_of("bank", MONEY, method=method) == "bank%1:14:00::"


def test_answers_have_the_shape_of_the_sentences(method):
    answers = disambiguate([[], tokens("the zorblat"), [], tokens("plants " * 200)], method=method)
    assert answers[:3] == [[], [None, None], []]
    assert len(answers[3]) == 200
    assert disambiguate([], method=method) == []


def test_a_given_lemma_and_tag_are_obeyed():
    given = [Token("saw", "saw", "VERB"), Token("saw", pos="NOUN"), Token("saw", "see", "VERB")]
    assert [key[:5] for key in disambiguate([given])[0]] == ["saw%2", "saw%1", "see%2"]
    assert disambiguate([[Token("took place", "take_place", "VERB")]]) == [["take_place%2:30:00::"]]


def test_a_name_never_gets_the_common_nouns_sense():
    assert sense_of("Apple", "They sued Apple .") is None
    proper = [Token("Apple", "apple", "PROPN"), Token("in"), Token("Turkey", "Turkey", "PROPN")]
    assert disambiguate([proper]) == [[None, None, "turkey%1:15:00::"]]


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="default, wca, neural"):
        disambiguate([], method="lesk")
    with pytest.raises(ValueError, match="'NN' is not a universal"):
        disambiguate([[Token("bank", pos="NN")]])
    with pytest.raises(TypeError, match="lists of Token"):
        disambiguate([["bank"]])


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    with pytest.raises(encoder.EncoderUnavailable, match=r"pip install 'dateline\[neural\]'"):
        disambiguate([], method="neural", model="not-loaded-before")


def test_a_model_folder_must_hold_the_model(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: True)
    with pytest.raises(encoder.EncoderUnavailable, match=r"must hold tokenizer\.json"):
        disambiguate([], method="neural", model=str(tmp_path))


def test_wca_weighs_a_word_of_the_same_phrase_above_one_of_another():
    subject, _, _, adjective, noun = wca.parse(["NOUN", "VERB", "DET", "ADJ", "NOUN"])
    assert wca.weight(noun, adjective) == pytest.approx(0.5 / 1 + 0.5 / 3)
    assert wca.weight(noun, adjective) > wca.weight(noun, subject)


def test_a_synset_is_described():
    lemmas, gloss, label = describe("07739125-n")
    assert (lemmas, label) == (["apple"], "edible fruit")
    assert gloss.startswith("fruit with red or yellow or green skin")


@pytest.mark.parametrize("synset_id", ["07739126-n", "99999999-r", "07739125-", "apple", ""])
def test_an_unknown_synset_is_refused(synset_id):
    with pytest.raises(KeyError, match="not a WordNet"):
        describe(synset_id)
