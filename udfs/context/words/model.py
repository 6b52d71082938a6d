"""A text's words, column by column."""

from dataclasses import dataclass

import numpy as np

from udfs.compiled.context import entries_under, join_runs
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
        texts, kept, ends, places, joined = join_runs(
            self.texts, self.starts, self.ends, runs, text
        )
        columns = (
            self.sentences,
            self.forms,
            self.tags,
            self.entries,
            self.is_name,
            self.is_proper,
        )
        words = Words(texts, self.starts[kept], ends, *(column.take(kept, 0) for column in columns))
        words.forms[places] = form.forms_of(joined)
        return words
