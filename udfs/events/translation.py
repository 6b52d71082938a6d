"""English words for a Chinese one, by the senses that the two wordnets share."""

import re
from collections import Counter
from functools import cache

import numpy as np

from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.frequencies import zipf
from udfs.context.words.wordnet import wordnet

MAX_TRANSLATIONS = 3
# A translation is dropped if it is less likely than this share of the likeliest.
MIN_LIKELIHOOD = 0.3
# The share of a word's use that a sense gets if the dictionary does not list it.
_UNLISTED_SHARE = 0.01


def translations(word: str) -> list[tuple[str, float]]:
    """Each with a likelihood, which is 1 for the likeliest. `word` is in simplified characters."""
    likelihoods = _lemmas(word)
    if not likelihoods:
        # Long words are mostly compounds: 禽流感 has 流感 in it.
        return translations(word[:2]) + translations(word[-2:]) if len(word) > 2 else []
    best = likelihoods.most_common(MAX_TRANSLATIONS)
    shares = ((lemma, likelihood / best[0][1]) for lemma, likelihood in best)
    return [
        (part, share)
        for lemma, share in shares
        if share >= MIN_LIKELIHOOD
        for part in re.findall("[a-z]+", lemma)
    ]


def _lemmas(word: str) -> Counter[str]:
    chinese = chinese_wordnet()
    if (entry := chinese.english_entries.get(word)) is not None:
        return Counter([wordnet().lemmas[entry]])
    found: Counter[str] = Counter()
    if (entry := chinese.entries.get(word)) is not None:
        shares = chinese.sense_share[chinese.senses(entry)].tolist()
        for synset, share in zip(chinese.synsets(entry).tolist(), shares, strict=True):
            if share or not any(shares):
                uses = _uses_by_lemma(synset)
                total = sum(uses.values())
                found.update({w: (share + _UNLISTED_SHARE) * n / total for w, n in uses.items()})
    return found


def _uses_by_lemma(synset: int) -> dict[str, float]:
    """How often each of a synset's words is used in that sense, in no particular unit."""
    english, (senses, starts) = wordnet(), _senses_by_synset()
    uses = {}
    for sense in senses[starts[synset] : starts[synset + 1]].tolist():
        entry = english.sense_entry.item(sense)
        rank = 1 + sense - english.first_sense.item(entry)
        share = (english.sense_count.item(sense) + 1 / rank) / (english.entry_count.item(entry) + 1)
        uses[english.lemmas[entry]] = share * 3 ** zipf(english.lemmas[entry])
    return uses


@cache
def _senses_by_synset() -> tuple[np.ndarray, np.ndarray]:
    synsets = wordnet().sense_synset
    return synsets.argsort(kind="stable"), np.append(0, np.bincount(synsets).cumsum())
