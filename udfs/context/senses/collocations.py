"""How well a sense goes with the words right around it: a linear model over hashed features.

Each feature is paired with the sense itself, and some also with classes of senses, which carries
what SemCor shows about one word over to words that it never saw.
"""

from functools import cache

import numpy as np

from udfs.context.senses.candidates import Candidates
from udfs.context.words import forms as form
from udfs.context.words import wordnet as wn
from udfs.context.words.model import Words
from udfs.context.words.tagger import ADP, MIXER, PRON, PRT, PUNCTUATION
from udfs.context.words.wordnet import ADJ, ADV, NO_ENTRY, NOUN, VERB, wordnet

TABLE_BITS = 22
# The last features are those that senses share with their class.
CLASS_FEATURES = 24
# How many words away a verb's object or subject is looked for.
MAX_DISTANCE = 6
# In the noun hierarchy, this is the level of "food", "building" and "communication".
CLASS_DEPTH = 5
# Past the numbers of the lexicographer files.
NAME, FIRST_TAG = 45, 46
PEOPLE = "i me you he him she her we us they them who"
_PEOPLE = np.array([form.word_hash(word) for word in PEOPLE.split()])


@cache
def _broad_classes() -> np.ndarray:
    """For each synset, its ancestor at CLASS_DEPTH."""
    parents = wordnet().hypernym
    depths = np.zeros(len(parents), np.int8)
    classes = np.arange(len(parents), dtype=np.int32)
    has_parent = parents != classes
    for _ in range(20):  # the depth of the hierarchy
        depths = depths[parents] + has_parent
        classes = np.where(depths > CLASS_DEPTH, classes[parents], classes)
    return classes


def _nearest(is_wanted: np.ndarray, words: Words, targets: np.ndarray) -> np.ndarray:
    """The second and first wanted word before each target, and the first and second after.

    Where there is none near enough in the sentence, the place is -1.
    """
    wanted = np.concatenate([[-1, -1], np.flatnonzero(is_wanted), [-1, -1]])
    before = np.cumsum(is_wanted)[targets] - is_wanted[targets]
    after = before + is_wanted[targets] + 2
    found = wanted[np.stack([before, before + 1, after, after + 1])]
    is_near = (words.sentences[found] == words.sentences[targets]) & (
        np.abs(found - targets) <= MAX_DISTANCE
    )
    return np.where(is_near, found, -1)


def _join(*keys: np.ndarray) -> np.ndarray:
    joined = keys[0]
    for key in keys[1:]:
        joined = joined * MIXER + key
    return joined


def _cues(words: Words, targets: np.ndarray) -> tuple[list[np.ndarray], ...]:
    """Keys for what is around each target: general ones, ones about words, and nearby words."""
    lexicon = wordnet()
    is_known = words.entries != NO_ENTRY
    first_synset = lexicon.sense_synset[lexicon.first_sense[np.maximum(words.entries, 0)]]
    spelling = words.forms[:, form.WORD]
    kinds = np.where(is_known, lexicon.lexfile[first_synset], FIRST_TAG + words.tags)
    kinds[(spelling[:, None] == _PEOPLE).any(axis=1)] = wn.PERSON
    kinds[words.is_name] = NAME
    # The last row stays zero, for the place -1.
    table = np.zeros((5, len(words) + 1), np.uint32)
    word, lemma, tag, kind, broad = table
    word[:-1] = np.where(words.is_name, NAME, spelling)
    lemma[:-1] = np.where(is_known, words.entries, word[:-1])
    tag[:-1], kind[:-1] = words.tags + 1, kinds + 1
    broad[:-1] = np.where(is_known, _broad_classes()[first_synset], kind[:-1])

    is_noun = words.tags == NOUN
    is_head = (is_noun & ~np.append(is_noun[1:], False)) | (words.tags == PRON)
    is_content = is_known & (words.forms[:, form.FLAGS] & form.IS_STOPWORD == 0)
    is_link = (words.tags == ADP) | (words.tags == PRT) | (words.tags == PUNCTUATION)
    left2, left, right, right2 = _nearest(np.ones(len(words), bool), words, targets)
    _, subject, object_, _ = _nearest(is_head, words, targets)
    _, verb, next_verb, _ = _nearest(words.tags == VERB, words, targets)
    _, link, next_link, _ = _nearest(is_link, words, targets)
    is_direct = ((next_link < 0) | (next_link > object_)).astype(np.uint32)
    is_modifier = (words.tags == ADJ) | (words.tags == ADV)
    frame = np.where(is_known | is_modifier | words.is_name, tag[:-1], word[:-1])
    frame = np.append(frame, np.uint32(0))
    ending = words.forms[targets, form.CLASSES].view(np.uint32)

    general = [
        frame[left],
        frame[right],
        _join(tag[left], tag[right]),
        _join(tag[right], tag[right2]),
        _join(kind[object_], is_direct),
        kind[subject],
        _join(words.forms[targets, form.SHAPE].view(np.uint32), np.minimum(tag[left], 1)),
        _join(lemma[verb], word[link] * (link > verb)),
        _join(lemma[object_], is_direct),
    ]
    particular = [
        ending,
        lemma[left],
        lemma[right],
        _join(lemma[left2], lemma[left]),
        _join(lemma[right], lemma[right2]),
        _join(lemma[left], lemma[right]),
        _join(tag[left2], tag[left]),
        _join(frame[right], kind[object_]),
        broad[object_],
        lemma[subject],
        kind[verb],
        kind[left],
        lemma[next_verb],
        word[next_link],
        word[link],
    ]
    return general, particular, list(lemma[_nearest(is_content, words, targets)])


def features(words: Words, candidates: Candidates, frames: np.ndarray) -> list[np.ndarray]:
    """Rows of the weight table, a column for each candidate: those of senses, then of classes."""
    general, particular, nearby = _cues(words, candidates.targets)
    numbers = np.arange(len(general) + len(particular) + len(nearby), dtype=np.uint32)
    numbers[-len(nearby) :] = len(numbers)  # nearby words count alike on either side
    cues = np.stack(general + particular + nearby) * MIXER + numbers[:, None]
    cues = np.repeat(_scrambled(cues), candidates.totals, axis=1)
    lexicon, synsets = wordnet(), candidates.synsets
    shared = cues[: len(general)]
    # The offsets keep senses, files, synsets and verb frames apart.
    return [
        cues ^ _scrambled(candidates.senses),
        np.concatenate(
            [
                shared ^ _scrambled(lexicon.lexfile[synsets] + np.uint32(1 << 20)),
                shared ^ _scrambled(lexicon.hypernym[synsets] + (2 << 20)),
                shared[:6] ^ _scrambled(frames[synsets] + np.uint32(3 << 20)),
            ]
        ),
    ]


def _scrambled(keys: np.ndarray) -> np.ndarray:
    mixed = keys.astype(np.uint32) * MIXER
    return (mixed ^ (mixed >> 15)) * MIXER >> (32 - TABLE_BITS)
