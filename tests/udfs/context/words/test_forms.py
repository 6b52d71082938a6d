import numpy as np
import pytest

from udfs.compiled.spelling import FormTable
from udfs.context.words import forms
from udfs.context.words.lemmas import lemmatizer
from udfs.context.words.wordnet import VERB, wordnet
from udfs.language.stopwords import ENGLISH


@pytest.mark.parametrize(
    ("word", "flags"),
    [
        ("The", forms.HAS_CAPITAL | forms.HAS_LETTER | forms.IS_STOPWORD),
        ("etc.", forms.HAS_LETTER | forms.IS_ABBREVIATION),
        ("?", forms.ENDS_SENTENCE),
        ("(", forms.OPENS),
        (")", forms.CLOSES),
    ],
)
def test_the_compiled_flags_are_the_named_ones(word, flags):
    assert forms.forms_of([word])[0, forms.FLAGS] == flags


def test_a_row_has_the_words_hash_and_its_entries():
    [row] = forms.forms_of(["Took"])
    assert row[forms.WORD] == forms.word_hash("took")
    assert wordnet().lemmas[row[forms.ENTRY + VERB]] == "take"


def test_a_table_that_fills_up_gives_the_same_rows():
    words = wordnet().lemmas[::2000] * 2
    small = FormTable(lemmatizer(), ENGLISH, 8, forms.MAX_WORD_LENGTH)
    assert np.array_equal(np.frombuffer(small.rows_of(words), np.int32), forms.forms_of(words).flat)
