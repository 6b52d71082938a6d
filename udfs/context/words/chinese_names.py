"""Chinese names among a text's words. A name gets no common sense: 高峰 may be no summit."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from udfs.context.name_spans import PERSON, PLACE, Span
from udfs.context.words.chinese import ChineseWords
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.wordnet import GROUP, NO_ENTRY, wordnet

_TITLE = re.compile(r"《([^《》\n]{2,14})》")


def mark_names(text: str, words: ChineseWords, spans: Sequence[Span]) -> None:
    """`text` is in simplified characters. A place's words stay apart; other names are joined."""
    whole = [title.span(1) for title in _TITLE.finditer(text)]
    edges = words.starts.searchsorted([span[:2] for span in spans]).tolist()
    for (start, end, kind, _), (first, stop) in zip(spans, edges, strict=True):
        if kind == PLACE:
            # The last word of 和平医院 says what it is, but the first is only its name.
            for at in range(first, max(stop - 1, min(stop, first + 1))):
                is_whole = words.ends[at] <= end and len(words.lemmas[at]) > 1
                if is_whole and not _is_listed_name(words.entries.item(at)):
                    words.mark_name(at)
        elif kind == PERSON or stop != first + 1 or not _is_listed_name(words.entries.item(first)):
            whole.append((start, end))
    words.join_names(text, whole)


def _is_listed_name(entry: int) -> bool:
    """Whether the wordnet has the word for one place or body, as it has 北京 and 联合国."""
    if entry == NO_ENTRY:
        return False
    synsets = chinese_wordnet().synsets(entry)
    return bool((wordnet().is_instance[synsets] | _is_named()[synsets]).any())


@cache
def _is_named() -> np.ndarray:
    """For each synset, whether it is a group whose English name has capitals."""
    lexicon = wordnet()
    is_named = np.zeros(len(lexicon.lexfile), bool)
    is_named[lexicon.sense_synset[lexicon.sense_is_capitalised]] = True
    return is_named & (lexicon.lexfile == GROUP)
