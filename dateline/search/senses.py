"""A few words by which a reader tells one sense of a word from its others."""

from functools import lru_cache
from typing import NamedTuple

from udfs.context.senses.glosses import describe
from udfs.context.words.chinese import chinese_wordnet
from udfs.context.words.wordnet import wordnet
from udfs.index.document import NAME
from udfs.index.terms import simplified

_AS_A_NAME = {
    "en": ("a name", "of a person, company, product or place"),
    "zh": ("名称", "人名、公司名、产品名或地名"),
}
# How far up the hypernyms to look for one that has a Chinese word.
_MAX_CLIMB = 3


class SenseName(NamedTuple):
    label: str
    gloss: str


@lru_cache(maxsize=1 << 14)
def sense_name(word: str, meaning: str, language: str) -> SenseName:
    """`meaning` is a synset or NAME. WordNet's definitions exist in English only."""
    if meaning == NAME:
        return SenseName(*_AS_A_NAME[language])
    try:
        described = describe(meaning)
    except KeyError:
        return SenseName(meaning, "")
    chinese = _chinese_label(simplified(word), meaning) if language == "zh" else None
    return SenseName(chinese or described.label, described.gloss)


def _chinese_label(word: str, synset_id: str) -> str | None:
    synset = wordnet().find_synset(synset_id)
    for _ in range(_MAX_CLIMB):
        synset = wordnet().hypernym[synset]
        if others := [lemma for lemma in _chinese_lemmas().get(synset, ()) if lemma != word]:
            return others[0]
    return None


@lru_cache(maxsize=1)
def _chinese_lemmas() -> dict[int, list[str]]:
    lexicon = chinese_wordnet()
    lemmas: dict[int, list[str]] = {}
    for lemma, entry in lexicon.entries.items():
        for synset in lexicon.synsets(entry).tolist():
            lemmas.setdefault(synset, []).append(lemma)
    return lemmas
