"""English text into tokens and sentences."""

import re
from functools import lru_cache

import numpy as np

from udfs.compiled.context import cut_tokens
from udfs.context.words import forms as form
from udfs.context.words.lemmas import find_entry, fold
from udfs.context.words.wordnet import NO_ENTRY, OPEN_CLASSES

ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|Inc|Corp|Co|Ltd|Bros|Ave"
    "|Jan|Feb|Aug|Sep|Sept|Oct|Nov|Dec|Calif|Fla|Ph\\.D|vs|etc"
)
# Combining accents belong to the word that they follow.
_LETTERS = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"]*[\w/]
    | [\w.+-]{{1,64}}+@\w[\w.-]*\w
    | (?:[A-Za-z]\.){{2,}} | (?:{ABBREVIATIONS})\. | [A-HJ-Z]\.(?=\ [A-Z])
    | \d+(?:[.,:]\d+)+
    | [A-Za-z]{{1,6}}(?=n['’]t\b) | n['’]t\b | (?<=[\w.])['’](?:[sSdm]|re|ve|ll)\b
    | {_LETTERS}+(?:(?:[-&]|['’](?!(?:[sSdm]|re|ve|ll)\b)|\.(?=(?:com|org|net)\b)){_LETTERS}+)*
    | [.!?]+ | -+ | `` | '' | \S
    """,
    re.VERBOSE,
)
# Compounds of these are not about their last word alone.
BOUND_PREFIXES = frozenset({"co", "de", "e", "non", "re", "un"})


def tokenize(text: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The tokens, with where each starts and ends, in code points."""
    return cut_tokens(text, _TOKEN.match, _is_loose_compound)


def _is_loose_compound(word: str) -> bool:
    """One that WordNet lacks, such as "Chengdu-based". Its hyphens become gaps."""
    return len(word) <= form.MAX_WORD_LENGTH and _is_unlisted(word)


@lru_cache(10_000)
def _is_unlisted(word: str) -> bool:
    pieces = word.split("-")
    if not all(map(str.isalpha, pieces)) or pieces[0].lower() in BOUND_PREFIXES:
        return False
    if all(piece[0].isupper() for piece in pieces):
        return False
    return all(find_entry(fold(word), pos) == NO_ENTRY for pos in OPEN_CLASSES)
