"""Chinese spans that may be places, and the features by which the model judges them.

All text here is in simplified characters.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile

from udfs.context.places.addresses import DIVISION, address_shape, openings
from udfs.context.places.gazetteer import prominence, table
from udfs.context.places.scoring import Aspect, Span, named
from udfs.context.prose import Prose
from udfs.context.words.chinese_wordnet import usual_lexfile
from udfs.context.words.frequencies import zipf
from udfs.language.han import tag_words

# The last character of a kind of place: divisions, land and water, roads and buildings.
_ENDINGS = frozenset(
    "国省州市县区镇乡村郡府城都邦旗盟京堡屯庄寨里坊洲岛山峰岭河江湖海洋湾港峡溪川泉潭滩漠原谷地角屿礁沟岸陆"
    "路街道巷线桥站场园寺庙宫殿堂馆院楼厦塔门口关陵墓库坝部域境星系心台所址头界带"
    "邨径阁亭墟町井洞围球座巿涌坑岗"
)
_LAST_WORDS = frozenset(
    str.split("板块 故居 旧居 兵营 走廊 别墅 酒店 饭店 神社 陵寝 官邸 山脉 油田 高速")
)
# These only end like a place.
_NO_PLACES = tuple(
    str.split(
        "市场 部门 关系 体系 镜头 领域 环境 思路 全部 内部 干部 信心 核心 平台 上线 在线 热线 窗口 "
        "人口 进口 出口 现场 立场 网站 工作站 网址 渠道 报道 知道 电台 电视台 法院 国务院 议院 全球"
    )
)
# The segmenter often takes these for the edge of a name that it does not know.
_STUCK_BEFORE, _STUCK_AFTER = frozenset("及于在从被为由对原与至到"), frozenset("是及等为与的到")
_ORGANISATION = re.compile(
    "(?:大学|学院|中学|公司|集团|银行|航空|政府|总统|王国|帝国|[队党会报社局部厅军团台人语裔籍式文族署所])$"
)
# Prepositions, conjunctions, particles, pronouns, adverbs and words of time.
_NEVER_FIRST = frozenset(("p", "c", "u", "uj", "ul", "uz", "r", "d", "t", "y"))
_NAME_TAGS = frozenset(("ns", "nr", "nrt", "nrfg", "nz"))
_FUNCTION_WORDS = frozenset(
    str.split("的 了 在 是 于 与 及 或 为 从 到 至 被 由 位于 以及 一个 并 等 有")
)
_MAX_WORDS, _MAX_CHARACTERS = 7, 20
_IN_A_CLAUSE = re.compile(r"[\u3400-\u9fffA-Za-z0-9·]")
# The tag of what is left of a word such as 日本政府, once its place is split off.
_REST = "rest"
SURE_BONUS = 1.0
_EVERYDAY = 3.5


@dataclass(slots=True, eq=False)  # one is made for each word, so it can be hashed by identity
class _Word:
    text: str
    tag: str
    # What the gazetteer or the dictionary takes it for.
    listed: str
    is_name: bool = False
    # Its class of meaning, and how common it is.
    kind: str = ""
    rank: int = 0
    # Whether it can be the last word of a place that no list has.
    closes: bool = False


_EDGES = [_Word("", "edge", "")] * 2


@lru_cache(maxsize=65536)
def _listed(name: str) -> str:
    size = prominence("zh", name)
    known = "G" if size >= 6 else "g" if size else ""
    if name[:2] not in openings():
        return known + table("words-zh").get(name)
    if not known and DIVISION.sub("", name) in table("names-zh"):
        known = "d"
    if not known and len(name) >= 4 and address_shape(name) == "nested":
        known = "d"  # The segmenter has some addresses, such as 法国巴黎, as single words.
    return known + table("words-zh").get(name)


@cache
def _last_pairs() -> frozenset[str]:
    """The last two characters of the gazetteer's names."""
    return frozenset(name[-2:] for name, _ in table("names-zh").items())


@lru_cache(maxsize=65536)
def _words(text: str, tag: str) -> tuple[_Word, ...]:
    if not _IN_A_CLAUSE.match(text):
        return (_Word(text[:1].strip(), "edge", ""),)
    listed = _listed(text)
    if len(text) > 1 and not listed and not zipf(text):
        if text[-1] in _STUCK_AFTER:
            return *_words(text[:-1], "nz"), *_words(text[-1], "v" if text[-1] == "是" else "p")
        if text[0] in _STUCK_BEFORE:
            return *_words(text[0], "p"), *_words(text[1:], "nz")
    if len(text) > 3 and text.endswith("地区") and _listed(text[:-2]):
        return *_words(text[:-2], "ns"), *_words("地区", "n")
    if len(text) > 3 and listed[:1] not in ("G", "g", "d", "P"):
        for cut in (3, 2):
            if _listed(text[:cut])[:1] == "G" and len(text) - cut > 1:
                return *_words(text[:cut], "ns"), *_words(text[cut:], _REST)
    is_name = tag in _NAME_TAGS or listed[:1] in ("G", "g", "d", "P")
    closes = (text[-1] in _ENDINGS or text in _LAST_WORDS) and not text.endswith(_NO_PLACES)
    return (_Word(text, tag, listed, is_name, str(usual_lexfile(text)), int(zipf(text)), closes),)


def _is_person(name: str, first: _Word) -> bool:
    """A surname and a given name, such as 樊文江, which may end like a river or a mountain."""
    return (
        len(name) == 3
        and first.tag in ("nr", "nrfg")
        and "H" in _listed(name[0])
        and name[-1] not in "省市县区镇乡村州路街站岛湖寺"
        and not _listed(name)
    )


@lru_cache(maxsize=16384)
def is_a_description(name: str) -> bool:
    """Whether it is only everyday words, such as 大医院 or 各县市."""
    words = [word for text, tag in tag_words(name) for word in _words(text, tag)]
    is_everyday = all(not word.is_name and zipf(word.text) > _EVERYDAY for word in words)
    return is_everyday and len(words) > 1 and len(words[-1].text) > 1


def chinese_spans(prose: Prose) -> Iterator[Span]:
    words, ends = list(_EDGES), [0, 0]
    for text, tag in prose.segments:
        for word in _words(text, tag):
            words.append(word)
            ends.append(ends[-1] + len(text if word.tag == "edge" else word.text))
    words += _EDGES
    last_pairs = _last_pairs()
    for last in range(2, len(ends)):
        word, end = words[last], ends[last]
        if word.is_name or word.closes or prose.simplified[end - 2 : end] in last_pairs:
            for first, name in _names_ending_at(words, last):
                aspects = _aspects(name, words, first, last)
                bonus = SURE_BONUS * _is_sure(name, words, first, last)
                yield Span(end - len(name), end, aspects, bonus)


def _names_ending_at(words: list[_Word], last: int) -> Iterator[tuple[int, str]]:
    name, has_name = "", False
    for first in range(last, last - _MAX_WORDS, -1):
        word = words[first]
        name = word.text + name
        if word.tag == "edge" or word.text in _FUNCTION_WORDS or len(name) > _MAX_CHARACTERS:
            return
        has_name = has_name or word.is_name
        if word.tag == _REST or (word.tag in _NEVER_FIRST and not word.is_name):
            continue
        if (
            (word.is_name and words[last].is_name)
            or (words[last].closes and len(name) > 1 and (has_name or last - first < 3))
            or (first < last and name in table("names-zh"))
        ) and not _is_person(name, word):
            yield first, name


def _is_sure(name: str, words: list[_Word], first: int, last: int) -> bool:
    """Whether this is a well-known place that is not the start of an organisation's name.

    The training data leaves out the 四川 of 四川汶川地震, but a search for Sichuan must find it.
    """
    listed = _listed(name)

    is_known = (
        listed[:1] == "G"
        or address_shape(name) == "nested"
        or (listed[:1] == "g" and "P" in listed and words[first].tag == "ns")
    )
    if not is_known or "c" in listed or "H" in listed:
        return False
    following = words[last + 1 : last + 4]
    names_more = takewhile(
        lambda word: word.tag[:1] in "njbv" and word.text not in _FUNCTION_WORDS, following
    )
    return not any(_ORGANISATION.search(word.text) for word in names_more)


def _aspects(name: str, words: list[_Word], first: int, last: int) -> list[Aspect]:
    head, tail, before, after = words[first], words[last], words[first - 1], words[last + 1]
    kind = _listed(name)[:1]
    group = kind if kind in ("G", "g", "d", "P") else "E" if tail.closes else "-"
    longer = _listed(name + after.text)[:1] if after.text else ""
    longer_before = _listed(before.text + name)[:1] if before.text else ""
    return [
        (_own_features, group, tuple(words[first : last + 1])),
        (_before_features, group, before),
        (_after_features, group, after),
        (_tag_features, before.tag, head.tag, tail.tag, after.tag, longer, longer_before),
        (_second_after_features, words[last + 2], after.text in _FUNCTION_WORDS, after.tag[:1]),
        (named, f"before2={words[first - 2].text}"),
    ]


def _own_features(group: str, inside: tuple[_Word, ...]) -> list[str]:
    name, head, tail = "".join([word.text for word in inside]), inside[0], inside[-1]
    listed, count, ending = _listed(name), min(len(inside), 4), tail.closes
    stem = _listed(name[: -len(tail.text)]) if len(inside) > 1 else _listed(name[:-1])
    features = [
        "bias",
        f"name={name}",
        f"listed={listed}",
        f"listed={listed},{tail.tag if count == 1 else ''}",
        f"group={group}",
        f"length={min(len(name), 8)},{group}",
        f"words={count},{group}",
        f"tags={' '.join([word.tag for word in inside])}",
        f"first={head.text}",
        f"first-character={name[0]}",
        f"first-is={head.tag},{count > 1}",
        f"first-listed={head.listed},{count > 1},{ending}",
        f"last={tail.text}",
        f"last-character={name[-1]}",
        f"last-character={name[-1]},{head.tag in _NAME_TAGS},{bool(listed)}",
        f"last-two={name[-2:]}",
        f"last-is={tail.tag},{count > 1}",
        f"last-listed={tail.listed},{count > 1}",
        f"stem={stem},{ending}",
        f"last-rank={tail.rank},{count > 1},{ending}",
        f"first-rank={head.rank},{head.listed[:1]},{count > 1}",
        f"first-kind={head.kind},{count > 1}",
        f"last-kind={tail.kind},{count > 1},{ending}",
    ]
    if count > 1:
        features += [f"address={address_shape(name)}", f"address={address_shape(name)},{ending}"]
        features += sorted({f"holds={word.tag}" for word in inside})
        features += sorted({f"holds-word={word.text}" for word in inside[:-1]})
    if group in "E-":
        features += sorted({f"character={character}" for character in name})
    return features


def _beside_features(side: str, group: str, word: _Word) -> list[str]:
    return [
        f"{side}={word.text}",
        f"{side}={word.text},{group}",
        f"{side}-is={word.tag}",
        f"{side}-is={word.tag},{group}",
        f"{side}-listed={word.listed}",
        f"{side}-ends={word.text[-1:] in _ENDINGS},{word.is_name}",
        f"{side}-kind={word.kind}",
    ]


def _before_features(group: str, word: _Word) -> list[str]:
    return [*_beside_features("before", group, word), f"before-character={word.text[-1:]}"]


def _after_features(group: str, word: _Word) -> list[str]:
    return [
        *_beside_features("after", group, word),
        f"after-character={word.text[:1]}",
        f"after-last={word.text[-1:]}",
        f"after-kind={word.kind},{group}",
    ]


def _second_after_features(word: _Word, follows_function_word: bool, tag: str) -> list[str]:
    return [
        f"after2={word.text},{follows_function_word}",
        f"after2-ends={word.text[-1:] in _ENDINGS},{tag}",
        f"after2-kind={word.kind},{tag}",
    ]


def _tag_features(before: str, head: str, tail: str, after: str, *longer: str) -> list[str]:
    return [
        f"opening={before},{head}",
        f"closing={tail},{after}",
        f"around={before},{after[:1]}",
        f"longer={longer[0]}",
        f"longer-before={longer[1]}",
    ]
