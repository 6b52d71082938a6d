"""English text into tokens and sentences."""

import re
from functools import lru_cache

import numpy as np

from udfs.context.words import forms as form
from udfs.context.words.wordnet import NO_ENTRY

ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|Inc|Corp|Co|Ltd|Bros|Ave"
    "|Jan|Feb|Aug|Sep|Sept|Oct|Nov|Dec|Calif|Fla|Ph\\.D|vs|etc"
)
# Combining accents belong to the word that they follow.
_LETTERS = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""(
      [A-Za-z][a-z]*+(?=[ ,])                             # most words, quickly
    | (?:https?://|www\.)[^\s<>"]*[\w/]
    | [\w.+-]{{1,64}}+@\w[\w.-]*\w
    | (?:[A-Za-z]\.){{2,}} | (?:{ABBREVIATIONS})\. | [A-HJ-Z]\.(?=\ [A-Z])
    | \d+(?:[.,:]\d+)+
    | [A-Za-z]{{1,6}}(?=n['’]t\b) | n['’]t\b | (?<=[\w.])['’](?:[sSdm]|re|ve|ll)\b
    | {_LETTERS}+(?:(?:[-&]|['’](?!(?:[sSdm]|re|ve|ll)\b)|\.(?=(?:com|org|net)\b)){_LETTERS}+)*
    | [.!?]+ | -+ | `` | '' | \S
    )""",
    re.VERBOSE,
)
# Compounds of these are not about their last word alone.
BOUND_PREFIXES = frozenset({"co", "de", "e", "non", "re", "un"})


def tokenize(text: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The tokens, with where each starts and ends, in code points."""
    parts = _TOKEN.split(text)  # gap, token, gap, token, ..., gap
    edges = _edges(parts)
    hyphens = [found.start() for found in re.finditer("-", text)]
    places = dict.fromkeys(edges.searchsorted(hyphens, "right").tolist())
    if loose := [at for at in places if _is_loose_compound(parts[at][: form.MAX_WORD_LENGTH + 1])]:
        parts = _split_compounds(parts, loose)
        edges = _edges(parts)
    return parts[1::2], edges[:-1:2], edges[1::2]


def _edges(parts: list[str]) -> np.ndarray:
    return np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))


def _split_compounds(parts: list[str], places: list[int]) -> list[str]:
    """Open up compounds that WordNet lacks, such as "Chengdu-based". The hyphen becomes a gap."""
    opened: list[str] = []
    done = 0
    for at in places:
        opened += parts[done:at] + re.split("(-)", parts[at])
        done = at + 1
    return opened + parts[done:]


@lru_cache(10_000)
def _is_loose_compound(word: str) -> bool:
    pieces = word.split("-")
    if not all(map(str.isalpha, pieces)) or pieces[0].lower() in BOUND_PREFIXES:
        return False
    if len(word) > form.MAX_WORD_LENGTH or all(piece[0].isupper() for piece in pieces):
        return False
    return bool((form.forms_of([word])[0, form.ENTRY :] == NO_ENTRY).all())


def number_sentences(
    text: str, starts: np.ndarray, ends: np.ndarray, flags: np.ndarray
) -> np.ndarray:
    """The number of each token's sentence. A line break ends one too, unless a line was wrapped."""
    count = len(starts)
    is_lower = flags & (form.HAS_LETTER | form.HAS_CAPITAL) == form.HAS_LETTER
    opens = np.zeros(count + 1, bool)
    for last in np.flatnonzero(flags & form.ENDS_SENTENCE).tolist():
        following = last + 1
        while following < count and flags[following] & form.CLOSES:
            if starts[following] > ends[following - 1]:
                break
            following += 1
        opens[following] = following < count and text[starts[following]] not in ",;"
    # "...in the U.S. The next day": only a word like "The" shows that the dot did double duty.
    capital_stopword = form.HAS_CAPITAL | form.IS_STOPWORD
    opens[1:count] |= (flags[:-1] & form.IS_ABBREVIATION > 0) & (
        flags[1:] & (capital_stopword | form.IS_ABBREVIATION) == capital_stopword
    )
    after_breaks = np.searchsorted(starts, [found.start() for found in re.finditer("\n", text)])
    opens[after_breaks] = True
    opens[:count] &= ~is_lower
    opens[after_breaks[1:][np.diff(after_breaks) == 0]] = True
    opens[0] = False
    return np.cumsum(opens[:count])
