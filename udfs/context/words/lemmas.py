"""From a word as written to its WordNet entry."""

from functools import cache

from udfs.compiled.spelling import Lemmatizer, fold
from udfs.context.words.wordnet import wordnet

__all__ = ["ENDINGS", "find_entry", "fold", "lemmatizer"]

# WordNet's own rules of detachment, for nouns, verbs, adjectives and adverbs.
ENDINGS = (
    (("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"),
     ("men", "man"), ("ies", "y")),
    (("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    (),
)  # fmt: skip


@cache
def lemmatizer() -> Lemmatizer:
    return Lemmatizer(wordnet(), ENDINGS)


def find_entry(folded: str, pos: int) -> int:
    """The likeliest entry for a folded word in one part of speech, or NO_ENTRY."""
    return lemmatizer().find_entry(folded, pos)
