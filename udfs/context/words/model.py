"""A text's words, column by column."""

from dataclasses import dataclass, fields

import numpy as np

from udfs.context.words import forms as form
from udfs.context.words.wordnet import ADJ, ADV, NO_ENTRY, NOUN, VERB

# The tagger cannot always tell these apart, and WordNet often lists a word under just one.
FALLBACK_CLASS = {ADJ: (NOUN, VERB, ADV), NOUN: (ADJ,), VERB: (ADJ,), ADV: (ADJ,)}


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
        entries = np.full(len(texts), NO_ENTRY)
        is_content = forms[:, form.FLAGS] & form.IS_STOPWORD == 0
        for pos, fallbacks in FALLBACK_CLASS.items():
            at = np.flatnonzero(tags == pos)
            entries[at] = forms[at, form.ENTRY + pos]
            at = at[is_content[at]]
            for other in fallbacks:
                at = at[entries[at] == NO_ENTRY]
                entries[at] = forms[at, form.ENTRY + other]
        unset = np.zeros(len(texts), bool)
        return cls(texts, *spans, sentences, forms, tags, entries, unset, unset.copy())

    def __len__(self) -> int:
        return len(self.texts)

    def joined(self, runs: list[tuple[int, int]], text: str) -> "Words":
        """Make one word of each run (first, last), with the first word's tag and entry."""
        if not runs:
            return self
        keep = np.ones(len(self), bool)
        texts, ends, forms = self.texts.copy(), self.ends.copy(), self.forms.copy()
        for first, last in runs:
            keep[first + 1 : last + 1] = False
            ends[first] = ends[last]
            texts[first] = " ".join(text[self.starts[first] : ends[last]].split())
        firsts = [first for first, _ in runs]
        forms[firsts] = form.forms_of([texts[first] for first in firsts])
        kept = np.flatnonzero(keep)
        columns = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        columns |= {"ends": ends, "forms": forms}
        return Words(
            [texts[at] for at in kept.tolist()],
            **{name: column[kept] for name, column in columns.items()},
        )
