"""Chinese text into words, with their lemmas in the Chinese Open Wordnet (COW), and names."""

import re
from functools import lru_cache
from typing import NamedTuple

import rjieba

from udfs.context.words import wordnet as wn
from udfs.context.words.chinese_wordnet import chinese_wordnet
from udfs.context.words.wordnet import ADJ, ADV, NO_ENTRY, NOUN, VERB, wordnet
from udfs.language.han import simplify

ANY_POS = -1
# By the first letter of jieba's tag. Tags that are not here are those of function words.
POS_OF_TAG = dict.fromkeys("nst", NOUN) | dict.fromkeys("abz", ADJ) | dict.fromkeys("ijlx", ANY_POS)
POS_OF_TAG |= {"v": VERB, "d": ADV}
# Verbs and adjectives that jieba's dictionary knows to serve as nouns.
EITHER_TAGS = ("vn", "an")
NAME_TAGS = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
SENTENCE_ENDS = frozenset("。！？!?\n")
NOUN_MARKERS, VERB_MARKERS = frozenset("的项个种次场份"), frozenset("很不将已被未")
COMPANY_ENDINGS = ("公司", "集团", "控股", "股份")
# After a word for a plant, an animal or a food, these show that a company is meant.
COMPANY_CUES = re.compile(
    r" ?(?:的|新款?|最新|已经?|将|正式|今[天日年]|昨[天日]|近日|日前|周.){0,2}"
    r"(?:公司|集团|控股|股份|科技|金服|汽车|手机|电脑|手表|平板|系统|应用|官方|官网|总部|股价|股票"
    r"|市值|财报|高管|员工|首席|总裁|创始人|董事|发布|宣布|推出|表示|回应|收购|起诉"
    r"|承认|否认|声明|指控|侵犯| ?[A-Za-z]{3})"
)
# Around such a word, these show that the thing itself is meant, whatever the rest of the text says.
THING_BEFORE = re.compile(r"(?:[个颗只斤箱筐袋碗棵群吃种摘削煮洗熬]|种植|采摘)[了着过的]?$")
THING_AFTER = re.compile("树|园|汁|粥|皮|种植|丰收|成熟|富含")
LIVING_OR_EDIBLE = (wn.ANIMAL, wn.FOOD, wn.PLANT)
_HAN = re.compile("[\u3400-\u9fff]")


class ChineseWord(NamedTuple):
    start: int
    end: int
    lemma: str  # in simplified characters
    pos: int
    entry: int
    is_name: bool
    sentence: int = 0


def read_chinese(text: str) -> list[ChineseWord]:
    """The content words and names."""
    text = simplify(text)
    words: list[ChineseWord] = []
    at = sentence = 0
    for token, tag in rjieba.tag(text):
        sentence += token in SENTENCE_ENDS
        for start, end, lemma, pos, entry, is_name, _ in _analyse(token, tag):
            if not is_name:
                pos = _pos_in_context(text, at + start, at + end, pos)
            words.append(ChineseWord(at + start, at + end, lemma, pos, entry, is_name, sentence))
        at += len(token)
    return _mark_companies(text, words)


def _pos_in_context(text: str, start: int, end: int, listed: int) -> int:
    """jieba gives a word the same tag everywhere, but the particles beside it show its use."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if after in ("了", "着") and before not in NOUN_MARKERS:
        return VERB
    if (before in NOUN_MARKERS and listed in (VERB, ANY_POS)) or (before == "的" and listed == ADJ):
        return NOUN
    if before in VERB_MARKERS and listed in (NOUN, ANY_POS):
        return ADJ if before == "很" else VERB
    return listed


@lru_cache(50_000)
def _analyse(token: str, tag: str) -> tuple[ChineseWord, ...]:
    name = ChineseWord(0, len(token), token, NOUN, NO_ENTRY, True)
    if not _HAN.search(token):
        return (name,) if tag == "eng" and len(token) > 1 and token != token.lower() else ()
    if tag[0] not in POS_OF_TAG:
        return ()
    pos = ANY_POS if tag in EITHER_TAGS else POS_OF_TAG[tag[0]]
    entries = chinese_wordnet().entries
    # jieba calls many common words names, so COW has the last word. But COW has only the
    # adjective of many a country.
    if token in entries and (tag != "ns" or _has_noun(entries[token])):
        return (ChineseWord(0, len(token), token, pos, entries[token], False),)
    if token.endswith(COMPANY_ENDINGS) and len(token) > 3:
        return (name,)
    if tag not in NAME_TAGS and len(pieces := rjieba.tag(token, False)) > 1:
        # Not in jieba's dictionary: it guessed that some short words belong together.
        return _analyse_pieces(pieces)
    parts = _compound_parts(token, pos)
    if tag in NAME_TAGS and not (tag == "nz" and parts) and len(token) > 1:
        return (name,)
    return parts or (ChineseWord(0, len(token), token, pos, NO_ENTRY, False),)


def _analyse_pieces(pieces: list[tuple[str, str]]) -> tuple[ChineseWord, ...]:
    found, at = [], 0
    for token, tag in pieces:
        found += [w._replace(start=at + w.start, end=at + w.end) for w in _analyse(token, tag)]
        at += len(token)
    return tuple(found)


def _has_noun(entry: int) -> bool:
    return NOUN in wordnet().synset_pos[chinese_wordnet().synsets(entry)]


def _compound_parts(token: str, pos: int) -> tuple[ChineseWord, ...]:
    """jieba's words are often longer than COW's: 大地震 has 地震 in it."""
    entries = chinese_wordnet().entries
    for cut in sorted(range(1, len(token)), key=lambda cut: abs(2 * cut - len(token))):
        spans = [(0, cut), (cut, len(token))]
        if len(token) > 2 and all(token[start:end] in entries for start, end in spans):
            return tuple(
                ChineseWord(start, end, token[start:end], kind, entries[token[start:end]], False)
                for (start, end), kind in zip(spans, (ANY_POS, pos), strict=True)
                if end - start > 1
            )
    # Failing that, a long noun is a kind of what its last two characters name.
    if pos == NOUN and len(token) > 3 and token[-2:] in entries and _has_noun(entries[token[-2:]]):
        cut = len(token) - 2
        return (
            ChineseWord(0, cut, token[:cut], ANY_POS, entries.get(token[:cut], NO_ENTRY), False),
            ChineseWord(cut, len(token), token[cut:], NOUN, entries[token[cut:]], False),
        )
    return ()


@lru_cache(50_000)
def _is_thing(entry: int) -> bool:
    files = wordnet().lexfile[chinese_wordnet().synsets(entry)].tolist()
    return 2 * sum(file in LIVING_OR_EDIBLE for file in files) > len(files)


def _mark_companies(text: str, words: list[ChineseWord]) -> list[ChineseWord]:
    """苹果 and 小米 are companies where the next words say so, and then in the whole text."""
    things = [
        at
        for at, word in enumerate(words)
        if word.entry != NO_ENTRY and len(word.lemma) > 1 and _is_thing(word.entry)
        if not THING_BEFORE.search(text, max(0, word.start - 3), word.start)
        if not THING_AFTER.match(text, word.end)
    ]
    companies = {words[at].lemma for at in things if COMPANY_CUES.match(text, words[at].end)}
    for word in words:
        if word.is_name and COMPANY_CUES.fullmatch(word.lemma, 2):
            companies.add(word.lemma[:2])
    for at in things:
        if words[at].lemma in companies:
            words[at] = words[at]._replace(pos=NOUN, entry=NO_ENTRY, is_name=True)
    return words
