"""Chinese spans that may be places, and the features by which the model judges them.

All text here is in simplified characters.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from udfs.context.places.addresses import DIVISION, address_shape
from udfs.context.places.gazetteer import prominence, table
from udfs.context.places.scoring import Span

# The last character of a kind of place: divisions, land and water, roads and buildings.
_ENDINGS = frozenset(
    "国省州市县区镇乡村郡府城都邦旗盟京堡屯庄寨里坊洲岛山峰岭河江湖海洋湾港峡溪川泉潭滩漠原谷地角屿礁沟岸陆"
    "路街道巷线桥站场园寺庙宫殿堂馆院楼厦塔门口关陵墓库坝部域境星系心台所址头界带"
)
_ORGANISATION = re.compile(
    "(?:大学|学院|中学|公司|集团|银行|航空|政府|总统|王国|帝国|[队党会报社局部厅军团台人语裔籍式文族署所])$"
)
# Prepositions, conjunctions, particles, pronouns, adverbs and words of time.
_NEVER_FIRST = frozenset(("p", "c", "u", "uj", "ul", "uz", "r", "d", "t", "y"))
_NAME_TAGS = frozenset(("ns", "nr", "nrt", "nrfg", "nz"))
_FUNCTION_WORDS = frozenset(
    str.split("的 了 在 是 于 与 及 或 为 从 到 至 被 由 位于 以及 一个 并 等 有")
)
_MAX_WORDS, _MAX_CHARACTERS = 6, 18
# The segmenter is given a clause at a time.
_CLAUSE = re.compile(r"[\u3400-\u9fffA-Za-z0-9·]{1,200}")


class _Word(NamedTuple):
    text: str
    tag: str
    # What the gazetteer or the dictionary takes it for.
    listed: str


@lru_cache(maxsize=65536)
def _listed(name: str) -> str:
    size = prominence("zh", name)
    known = "G" if size >= 6 else "g" if size else ""
    if not known and DIVISION.sub("", name) in table("names-zh"):
        known = "d"
    if not known and len(name) >= 4 and address_shape(name) == "nested":
        known = "d"  # The segmenter has some addresses, such as 法国巴黎, as single words.
    return known + table("words-zh").get(name)


def _is_name(word: _Word) -> bool:
    return word.tag in _NAME_TAGS or word.listed[:1] in ("G", "g", "d", "P")


def _is_person(name: str, first: _Word) -> bool:
    """A surname and a given name, such as 樊文江, which may end like a river or a mountain."""
    return (
        len(name) == 3
        and first.tag in ("nr", "nrfg")
        and "H" in _listed(name[0])
        and name[-1] not in "省市县区镇乡村州路街站岛湖寺"
        and not _listed(name)
    )


def chinese_spans(text: str) -> Iterator[Span]:
    import rjieba  # Importing it loads its dictionary, which English text has no use for.

    for clause in _CLAUSE.finditer(text):
        tagged = rjieba.tag(clause[0])
        before, after = (
            text[clause.start() - 1 : clause.start()],
            text[clause.end() : clause.end() + 1],
        )
        words = [_Word(before.strip(), "edge", "")] * 2
        words += [_Word(word, tag, _listed(word)) for word, tag in tagged]
        words += [_Word(after.strip(), "edge", "")] * 2
        start = clause.start()
        for first in range(2, len(words) - 2):
            yield from _spans_from(words, first, start)
            start += len(words[first].text)


def _spans_from(words: list[_Word], first: int, start: int) -> Iterator[Span]:
    name, has_name = "", False
    if words[first].tag in _NEVER_FIRST and not _is_name(words[first]):
        return
    for last in range(first, min(first + _MAX_WORDS, len(words) - 2)):
        word = words[last]
        name += word.text
        if word.text in _FUNCTION_WORDS or len(name) > _MAX_CHARACTERS:
            return
        is_name = _is_name(word)
        has_name = has_name or is_name
        if _is_person(name, words[first]):
            continue
        if (
            (is_name and (first == last or _is_name(words[first])))
            or (name[-1] in _ENDINGS and len(name) > 1 and (has_name or last - first < 3))
            or (first < last and len(name) < 9 and name in table("names-zh"))
        ):
            features = _features(name, words, first, last)
            yield Span(start, start + len(name), features, _is_sure(name, words, first, last))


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


def _features(name: str, words: list[_Word], first: int, last: int) -> list[str]:
    inside, listed = words[first : last + 1], _listed(name)
    head, tail, before, after = inside[0], inside[-1], words[first - 1], words[last + 1]
    count, ending = min(len(inside), 4), name[-1] in _ENDINGS
    group = listed[:1] if listed[:1] in ("G", "g", "d", "P") else "E" if ending else "-"
    stem = _listed(name[: -len(tail.text)]) if len(inside) > 1 else _listed(name[:-1])
    features = [
        "bias",
        f"name={name}",
        f"listed={listed}",
        f"listed={listed},{tail.tag if count == 1 else ''}",
        f"group={group}",
        f"length={min(len(name), 8)},{group}",
        f"words={count},{group}",
        f"tags={' '.join(word.tag for word in inside)}",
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
        f"before={before.text}",
        f"before-character={before.text[-1:]}",
        f"before-is={before.tag}",
        f"before-is={before.tag},{group}",
        f"before-listed={before.listed}",
        f"before-ends={before.text[-1:] in _ENDINGS},{_is_name(before)}",
        f"before2={words[first - 2].text}",
        f"opening={before.tag},{head.tag}",
        f"after={after.text}",
        f"after-character={after.text[:1]}",
        f"after-last={after.text[-1:]}",
        f"after-is={after.tag}",
        f"after-is={after.tag},{group}",
        f"after-listed={after.listed}",
        f"after-ends={after.text[-1:] in _ENDINGS},{_is_name(after)}",
        f"after2={words[last + 2].text},{after.text in _FUNCTION_WORDS}",
        f"after2-ends={words[last + 2].text[-1:] in _ENDINGS},{after.tag[:1]}",
        f"closing={tail.tag},{after.tag}",
        f"longer={_listed(name + after.text)[:1] if after.text else ''}",
        f"longer-before={_listed(before.text + name)[:1] if before.text else ''}",
    ]
    if count > 1:
        features += [f"address={address_shape(name)}", f"address={address_shape(name)},{ending}"]
        features += sorted({f"holds={word.tag}" for word in inside})
        features += sorted({f"holds-word={word.text}" for word in inside[:-1]})
    if group in "E-":
        features += sorted({f"character={character}" for character in name})
    return features
