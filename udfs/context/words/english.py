"""English text into tagged words with their WordNet entries."""

from udfs.compiled.context import number_sentences
from udfs.context.words.forms import forms_of
from udfs.context.words.model import Words
from udfs.context.words.names import find_names
from udfs.context.words.phrases import join_phrases
from udfs.context.words.tagger import tag
from udfs.context.words.tokens import tokenize


def tag_english(text: str) -> Words:
    texts, starts, ends = tokenize(text)
    forms = forms_of(texts)
    sentences = number_sentences(text, starts, ends, forms)
    return Words.tagged(texts, (starts, ends), sentences, forms, tag(forms, sentences))


def read_english(text: str) -> Words:
    """A phrase that WordNet lists, or a name of several words, counts as one word."""
    words = join_phrases(tag_english(text), text)
    return words.joined(find_names(words), text)
