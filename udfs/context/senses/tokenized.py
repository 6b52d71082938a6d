"""Senses for text that the caller has already split into tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from udfs.context.names.spans import english_spans
from udfs.context.senses.english import NO_SENSE, choose_senses, load_scorer
from udfs.context.words.forms import ENTRY, forms_of
from udfs.context.words.lemmas import find_entry, fold
from udfs.context.words.model import Words
from udfs.context.words.names import mark_names, runs_of
from udfs.context.words.tagger import tag
from udfs.context.words.tags import TAG_NUMBERS
from udfs.context.words.wordnet import NO_ENTRY, OPEN_CLASSES, wordnet


@dataclass(frozen=True, slots=True)
class Token:
    """A word or phrase. `pos` is a universal tag, such as NOUN. What is left out is worked out."""

    text: str
    lemma: str | None = None
    pos: str | None = None


def disambiguate(
    sentences: Sequence[Sequence[Token]], *, method: str = "default", model: str | None = None
) -> list[list[str | None]]:
    """A WordNet 3.0 sense key for each token of one English document.

    Function words, and names and words that WordNet lacks, get None. `model` is the name or folder
    of the `neural` method's encoder.
    """
    score = load_scorer(method, model)
    senses = iter(choose_senses(words_of(sentences), score)[0].tolist())
    keys = (None if sense == NO_SENSE else wordnet().sense_key(sense) for sense in senses)
    return [[next(keys) for _ in sentence] for sentence in sentences]


def words_of(sentences: Sequence[Sequence[Token]]) -> Words:
    tokens = [token for sentence in sentences for token in sentence]
    _check(tokens)
    texts = [token.text or " " for token in tokens]
    numbers = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    forms = forms_of(texts)
    tags = np.array([TAG_NUMBERS[token.pos] if token.pos else -1 for token in tokens], int)
    if (tags < 0).any():
        tags = np.where(tags < 0, tag(forms, numbers), tags)
    # The tagger of names reads running text, with a line for each sentence.
    gaps = np.where(np.diff(numbers, append=-1), "\n", " ").tolist()
    text = "".join(map(str.__add__, texts, gaps))
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    ends = np.cumsum(lengths + 1) - 1
    words = Words.tagged(texts, (ends - lengths, ends), numbers, forms, tags.copy())
    mark_names(words, runs_of(english_spans(text, words.starts, ends), words.starts), text)
    for at, token in enumerate(tokens):
        if token.lemma or token.pos:
            _obey(words, at, token, int(tags[at]))
    return words


def _check(tokens: list[Token]) -> None:
    for token in tokens:
        if not isinstance(token, Token) or not isinstance(token.text, str):
            raise TypeError(f"Expected sentences that are lists of Token(text), found {token!r}.")
        if token.pos and token.pos not in TAG_NUMBERS:
            raise ValueError(
                f"{token.pos!r} is not a universal part of speech. "
                f"Use one of {' '.join(sorted(TAG_NUMBERS))}, or leave it out."
            )


def _obey(words: Words, at: int, token: Token, pos: int) -> None:
    """What the caller says of a token overrules what was worked out."""
    lexicon = wordnet()
    if token.pos == "PROPN":
        entry = lexicon.entries[pos].get(fold(token.lemma or token.text), NO_ENTRY)
        is_known = entry != NO_ENTRY and lexicon.sense_is_capitalised[lexicon.senses(entry)].any()
        words.is_proper[at] = is_known and not words.is_name[at]
        words.is_name[at] = not words.is_proper[at]
        words.entries[at] = entry if words.is_proper[at] else NO_ENTRY
        return
    # The twelve-tag set calls a name a NOUN, so only a lemma says that it is a common word.
    if not token.lemma and token.pos == "NOUN" and (words.is_name[at] or words.is_proper[at]):
        return
    entry = NO_ENTRY
    if pos in OPEN_CLASSES and token.lemma:
        lemma = fold(token.lemma)
        for choice in (pos,) if token.pos else (pos, *OPEN_CLASSES):
            entry = lexicon.entries[choice].get(lemma, NO_ENTRY)
            if entry != NO_ENTRY:
                break
        else:
            entry = find_entry(lemma, pos)
    elif pos in OPEN_CLASSES:
        entry = words.forms[at, ENTRY + pos]
    words.tags[at], words.entries[at], words.is_proper[at] = pos, entry, False
    words.is_name[at] &= entry == NO_ENTRY
