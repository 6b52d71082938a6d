"""English text into tagged words with their WordNet entries."""

from collections.abc import Sequence

from udfs.compiled.context import number_sentences
from udfs.context.name_spans import Span
from udfs.context.words.forms import forms_of
from udfs.context.words.model import Words
from udfs.context.words.names import mark_names, runs_of
from udfs.context.words.phrases import find_phrases
from udfs.context.words.tagger import tag
from udfs.context.words.tokens import tokenize
from udfs.context.words.wordnet import wordnet


def tag_english(text: str) -> Words:
    texts, starts, ends = tokenize(text)
    forms = forms_of(texts)
    sentences = number_sentences(text, starts, ends, forms)
    return Words.tagged(texts, (starts, ends), sentences, forms, tag(forms, sentences))


def read_english(text: str, words: Words, spans: Sequence[Span]) -> tuple[Words, frozenset[int]]:
    """Make one word of each name, and of each phrase that WordNet lists.

    Also returns the senses that the names rule out.
    """
    names = runs_of(spans, words.starts)
    name_at = {at: name for name in names for at in range(name.first, name.last + 1)}
    joins, in_phrases = [], set()
    for first, last, entry in find_phrases(words):
        inside = [name_at[at] for at in range(first, last + 1) if at in name_at]
        # "German shepherd" is a phrase with a name in it, but "Bank of England" is the name.
        if not inside or all(
            first <= n.first and n.last <= last and n[:2] != (first, last) for n in inside
        ):
            words.entries[first], words.tags[first] = entry, wordnet().entry_pos[entry]
            joins.append((first, last))
            in_phrases.update(inside)
    names = [name for name in names if name not in in_phrases]
    ruled_out = mark_names(words, names, text)
    joins += [(first, last) for first, last, _ in names if first < last]
    return words.joined(sorted(joins), text), ruled_out
