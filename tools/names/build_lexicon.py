"""Build what the tagger knows of words and names before it is fitted.

    python -m tools.names.build_lexicon LANGUAGE SOURCES PIPELINE TAUGHT.jsonl

SOURCES is that of tools.places.build_gazetteer, with jieba==0.42.1 too. PIPELINE is the folder of
spaCy's en_core_web_lg or zh_core_web_md 3.8.0, of which only the word vectors are used.

A word has the clusters and levels of tools/names/vectors.py, and a usage. In English that is how
much commoner it is in lower case than capitalised, and in Chinese how common it is.
A name has a bit for each list that it is on.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log2
from pathlib import Path

import numpy as np

from tools.names import vectors
from tools.names.build_translations import known_names
from tools.names.examples import Example, taught
from tools.places import lexicon
from udfs.compiled.names import AS_ORGANISATION, AS_PERSON, name_key, word_key
from udfs.context import name_spans
from udfs.context.name_spans import KINDS
from udfs.context.places.gazetteer import candidates, table
from udfs.context.words.tokens import tokenize
from udfs.language.han import tag_words

DATA = Path(__file__).parents[2] / "udfs" / "context" / "names" / "data"
COUNTRY, CITY, TOWN, FEATURE, PERSON, OTHER, GIVEN_NAME, SURNAME = (1 << bit for bit in range(8))
_ENGLISH_LETTERS = {"P": FEATURE, "N": FEATURE, "H": PERSON, "O": OTHER, "F": GIVEN_NAME}
_ENGLISH_LETTERS |= {"S": SURNAME, "s": SURNAME}
_CHINESE_LETTERS = {"P": FEATURE, "H": PERSON, "O": OTHER}
# Chinese needs no list of given names, so that bit is for organisations.
_JIEBA_TAGS = {"nr": SURNAME, "nrfg": SURNAME, "nrt": SURNAME, "ns": FEATURE, "nt": GIVEN_NAME}
_CITY_PROMINENCE = 5.7
_IS_WORD = {"en": re.compile(r"\D{1,24}"), "zh": re.compile(r"[\u3400-\u9fff]{1,8}|\W")}
# Rare words in lower case are seldom near a name, and would be a third of the lexicon.
_MAX_RANK_IN_LOWER_CASE = 80_000


def uses_of_words(examples: Iterable[Example], language: str) -> dict[str, Counter]:
    uses: dict[str, Counter] = defaultdict(Counter)
    for example in examples:
        kinds = np.full(len(example.text), -1)
        for start, end in example.labelled:
            kinds[start:end] = len(KINDS)
        for start, end, kind, _ in example.spans:
            kinds[start:end] = kind
        if language == "en":
            words, starts, _ = tokenize(example.text)
        else:
            words = [word for word, _ in tag_words(example.text)]
            starts = np.cumsum([0, *map(len, words)])[:-1]
        for word, kind in set(zip(words, kinds[starts].tolist(), strict=True)):
            if kind >= 0:
                uses[word][kind] += 1
    return uses


def usage(word: str, ranks: Mapping[str, int], language: str) -> int:
    if language == "zh":
        return int(log2(ranks[word] + 2)) // 2
    if word.lower() not in ranks:
        return 1
    ratio = (ranks.get(word.title(), len(ranks)) + 50) / (ranks[word.lower()] + 50)
    return 2 + int(np.searchsorted((0.15, 0.5, 1.2, 3, 8), ratio))


def word_traits(
    language: str, pipeline: Path, examples: Iterable[Example]
) -> dict[str, np.ndarray]:
    rows, matrix = vectors.read_vectors(pipeline)
    ranks = {word: rank for rank, word in enumerate(rows)}
    rows = {
        word: row
        for word, row in rows.items()
        if _IS_WORD[language].fullmatch(word)
        and not (word.islower() and ranks[word] > _MAX_RANK_IN_LOWER_CASE)
    }
    used, numbers = np.unique(list(rows.values()), return_inverse=True)
    traits = np.column_stack(
        [
            vectors.clusters(matrix[used])[numbers],
            vectors.levels(rows, matrix, uses_of_words(examples, language)),
            [usage(word, ranks, language) for word in rows],
        ]
    )
    return dict(zip(rows, traits.astype(np.uint8), strict=True))


def listed_places(language: str) -> Iterator[tuple[str, int]]:
    for name, _ in table(f"names-{language}").items():
        place, prominence = candidates(language, name)[0]
        is_country = place.kind in ("country", "continent")
        yield name, COUNTRY if is_country else CITY if prominence >= _CITY_PROMINENCE else TOWN


def english_names(sources: Path) -> Iterator[tuple[str, int]]:
    for known in known_names(sources):
        if known.is_certain and known.kind == name_spans.ORGANISATION:
            yield known.english, OTHER
    for name, bit in listed_places("en"):
        yield name, bit
        for short, full in (("st ", "saint "), ("mt ", "mount "), ("ft ", "fort ")):
            if name.startswith(short):
                yield full + name.removeprefix(short), bit
    for word, letters in lexicon.english_words(sources).items():
        yield from ((word, _ENGLISH_LETTERS[at]) for at in letters if at in _ENGLISH_LETTERS)
    for synset in lexicon.synsets(sources):
        for lemma in synset.lemmas:
            if " " in lemma and lemma[0].isupper() and lemma.split()[-1][0].isupper():
                yield lemma, _ENGLISH_LETTERS.get(synset.letter, OTHER)


def chinese_names(sources: Path, traits: Mapping[str, np.ndarray]) -> Iterator[tuple[str, int]]:
    yield from listed_places("zh")
    for known in known_names(sources):
        if known.is_certain:
            yield known.chinese, PERSON if known.kind == name_spans.PERSON else GIVEN_NAME | OTHER
    common = set()
    for entry in lexicon.dictionary(sources):
        if entry.is_proper:
            yield entry.word, _CHINESE_LETTERS[lexicon.chinese_letter(entry)]
        else:
            common.add(entry.word)
    for word, tag in lexicon.jieba_words(sources):
        if tag in _JIEBA_TAGS and word not in common:
            yield word, _JIEBA_TAGS[tag]
    # The segmenter often cuts these names, and then their traits are not looked up.
    for word, row in traits.items():
        if len(word) > 2 and word not in common:
            yield from [(word, SURNAME)] * int(row[AS_PERSON] > 4)
            yield from [(word, GIVEN_NAME)] * int(row[AS_ORGANISATION] > 4)


def with_beginnings(names: Iterable[tuple[str, int]], language: str) -> dict[int, list[int]]:
    """A search for the longest name stops at the first words that begin none."""
    bits: dict[int, int] = defaultdict(int)
    for name, bit in names:
        bits[name_key(name)] |= bit
        for end in range(1, len(name)):
            if language == "zh" or name[end] in " -":
                bits[name_key(name[:end])] |= 0
    return {key: [bit] for key, bit in bits.items()}


def packed(part: str, rows: Mapping[int, Iterable[int]]) -> dict[str, np.ndarray]:
    """By gaps and by column, which compress better."""
    keys = sorted(rows)
    return {
        f"{part}_gaps": np.diff(keys, prepend=0).astype(np.uint32),
        part: np.array([rows[key] for key in keys], np.uint8).T.copy(),
    }


def main(language: str, sources: Path, pipeline: Path, labels: Path) -> None:
    traits = word_traits(language, pipeline, taught(labels, language))
    names = english_names(sources) if language == "en" else chinese_names(sources, traits)
    words, listed = (
        {word_key(w): row for w, row in traits.items()},
        with_beginnings(names, language),
    )
    np.savez_compressed(
        DATA / f"lexicon-{language}.npz", **packed("words", words), **packed("names", listed)
    )
    print(f"{len(words)} words, and {len(listed)} names or their beginnings")


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:5]))
