"""A text's words, column by column."""

from dataclasses import dataclass

import numpy as np

from udfs.compiled.context import entries_under
from udfs.context.words import forms as form
from udfs.context.words.wordnet import ADJ, ADV, NOUN, VERB

# The tagger cannot always tell these apart, and WordNet often lists a word under just one.
FALLBACK_CLASS: dict[int, tuple[int, ...]] = {
    ADJ: (NOUN, VERB, ADV),
    NOUN: (ADJ,),
    VERB: (ADJ,),
    ADV: (ADJ,),
}


@dataclass
class Words:
    texts: list[str]
    starts: np.ndarray
    ends: np.ndarray
    sentences: np.ndarray
    forms: np.ndarray
    tags: np.ndarray
    entries: np.ndarray
    # A name that WordNet lacks: it has no entry.
    is_name: np.ndarray
    # A name that WordNet has: only the entry's capitalised senses can be meant.
    is_proper: np.ndarray

    @classmethod
    def tagged(
        cls,
        texts: list[str],
        spans: tuple[np.ndarray, np.ndarray],
        sentences: np.ndarray,
        forms: np.ndarray,
        tags: np.ndarray,
    ) -> "Words":
        """Look each word up under its tag."""
        entries = entries_under(forms, tags, FALLBACK_CLASS)
        unset = np.zeros(len(texts), bool)
        return cls(texts, *spans, sentences, forms, tags, entries, unset, unset.copy())

    def __len__(self) -> int:
        return len(self.texts)

    def joined(self, runs: list[tuple[int, int]], text: str) -> "Words":
        """Make one word of each run (first, last), with the first word's tag and entry."""
        if not runs:
            return self
        keep, ends, forms = np.ones(len(self), bool), self.ends.copy(), self.forms.copy()
        texts, names, done = [], [], 0
        for first, last in runs:
            keep[first + 1 : last + 1] = False
            ends[first] = end = ends.item(last)
            names.append(" ".join(text[self.starts.item(first) : end].split()))
            texts += [*self.texts[done:first], names[-1]]
            done = last + 1
        forms[[first for first, _ in runs]] = form.forms_of(names)
        kept = keep.nonzero()[0]
        columns = (self.starts, ends, self.sentences, forms, self.tags, self.entries)
        taken = (column.take(kept, 0) for column in (*columns, self.is_name, self.is_proper))
        return Words(texts + self.texts[done:], *taken)
