"""The `wca` method: the words of a sentence vote, weighted by their place in its parse tree.

It learns nothing from tagged text. Relatedness comes from WordNet's glosses and relations alone.
"""

import math
import re
from collections import Counter
from functools import cache, lru_cache
from itertools import takewhile

import numpy as np
from nltk import RegexpParser, Tree

from udfs.context.senses.candidates import Candidates
from udfs.context.senses.glosses import glosses
from udfs.context.words.lemmas import find_entry
from udfs.context.words.model import Words
from udfs.context.words.tags import TAGS
from udfs.context.words.wordnet import NO_ENTRY, NOUN, VERB, wordnet
from udfs.language.stopwords import ENGLISH

# The share of a feature word's weight that comes from tree levels; the rest is from path distance.
ALPHA = 0.5
WORD_SHARE, SENSE_SHARE = 0.3, 0.7
# Changes no choice. It puts the votes on the scale of log odds, for `confidence`.
ODDS_PER_VOTE = 15
GRAMMAR = """
    AP: {<ADV>*<ADJ>+}
    NP: {<DET>?<NUM|AP>*<NOUN>+}
        {<PRON>}
    PP: {<ADP><NP>}
    NP: {<NP><PP>+}
    VP: {<PRT>?<AUX|ADV>*<VERB><ADV>?<NP|PP|AP|CLAUSE>*}
    CLAUSE: {<NP><VP>+}
"""
# Every word is compared with every other, so a run-on sentence is parsed in parts.
MAX_SENTENCE_WORDS = 80
# A synset with hundreds of hyponyms would otherwise overlap with everything.
MAX_RELATIVES = 30
Position = tuple[int, ...]
Bag = dict[str, float]


def score(words: Words, candidates: Candidates) -> np.ndarray:
    scores = np.zeros(len(candidates.senses))
    first_candidate = dict(
        zip(candidates.targets.tolist(), candidates.starts.tolist(), strict=True)
    )
    edges = np.flatnonzero(np.diff(words.sentences)) + 1
    for sentence in np.split(np.arange(len(words)), edges):
        for part in np.array_split(sentence, -(-len(sentence) // MAX_SENTENCE_WORDS)):
            positions = parse([TAGS[tag] for tag in words.tags[part]])
            content = [
                (at, int(words.entries[at]), position)
                for at, position in zip(part.tolist(), positions, strict=True)
                if words.entries[at] != NO_ENTRY
            ]
            for at, entry, position in content:
                if at in first_candidate:
                    votes = _votes(entry, [(e, weight(position, p)) for _, e, p in content])
                    scores[first_candidate[at] :][: len(votes)] = votes
    return ODDS_PER_VOTE * scores


def _votes(entry: int, features: list[tuple[int, float]]) -> np.ndarray:
    lexicon = wordnet()
    votes = np.zeros(lexicon.sense_total[entry])
    for feature, share in features:
        if feature != entry and lexicon.lemmas[feature] not in ENGLISH:
            votes += share * _relatedness(entry, feature)
    return votes


@cache
def _parser() -> RegexpParser:
    return RegexpParser(GRAMMAR, loop=2)


def parse(tags: list[str]) -> list[Position]:
    """Each word's path from the root of a shallow parse tree."""
    tree: Tree = _parser().parse([("", tag) for tag in tags])
    return tree.treepositions("leaves")


def weight(target: Position, feature: Position) -> float:
    """Falls with the levels from the target up to the common ancestor, and with the whole path."""
    pairs = zip(target[:-1], feature[:-1], strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    levels = len(target) - shared
    distance = levels + len(feature) - shared
    return ALPHA / levels + (1 - ALPHA) / distance


@lru_cache(50_000)
def _relatedness(entry: int, feature: int) -> np.ndarray:
    """Of each of the entry's senses: to the feature word, and to the closest of its senses."""
    word, others = _stem(wordnet().lemmas[feature]), _synsets(feature)
    return np.array(
        [
            WORD_SHARE * _bag(synset).get(word, 0.0)
            + SENSE_SHARE * max(_sense_relatedness(synset, other) for other in others)
            for synset in _synsets(entry)
        ]
    )


def _synsets(entry: int) -> list[int]:
    return wordnet().sense_synset[wordnet().senses(entry)].tolist()


def _sense_relatedness(one: int, other: int) -> float:
    """The cosine of the extended glosses, which works across parts of speech."""
    first, second = _bag(one), _bag(other)
    return math.fsum([first[word] * second[word] for word in first.keys() & second.keys()])


@lru_cache(8_000)
def _bag(synset: int) -> Bag:
    """The words of a synset's gloss and of its relatives', by rarity, at unit length."""
    counts = Counter(2 * _gloss_words(synset))
    for relative in glosses().related(synset)[:MAX_RELATIVES]:
        counts.update(_gloss_words(relative))
    weights = {word: (1 + math.log(count)) * _rarity(word) for word, count in counts.items()}
    length = math.hypot(*weights.values())
    return {word: value / length for word, value in weights.items()}


@lru_cache(30_000)
def _gloss_words(synset: int) -> list[str]:
    lemmas = [lemma.replace(" ", "_") for lemma in glosses().lemmas(synset)]
    words = lemmas + re.findall("[a-z]{2,}", glosses().definitions[synset].lower())
    return [_stem(word) for word in words if word not in ENGLISH]


@lru_cache(50_000)
def _stem(word: str) -> str:
    found = (find_entry(word, pos) for pos in (NOUN, VERB))
    return next((wordnet().lemmas[entry] for entry in found if entry != NO_ENTRY), word)


@lru_cache(50_000)
def _rarity(word: str) -> float:
    return math.log(len(glosses().definitions) / (_gloss_counts()[word] + 1))


@cache
def _gloss_counts() -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(re.findall("[a-z]{2,}", " ".join(glosses().definitions))).items():
        counts[_stem(word)] += count
    return counts
