"""Whether 苹果 is the company or the fruit. The tagger has seen too few such uses to tell alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import exp

from udfs.context.name_spans import MAX_CHANCE, ORGANISATION, Span
from udfs.context.words import wordnet as wn
from udfs.context.words.chinese import ChineseWords
from udfs.context.words.chinese_wordnet import usual_lexfile

# Common words that are brands too, with the log odds of that.
_BRANDS = {
    **dict.fromkeys(("苹果", "小米", "黑莓", "豆瓣", "奔驰", "快手", "滴滴"), 0.5),
    **dict.fromkeys(("联想", "甲骨文", "荣耀", "麒麟", "蚂蚁"), -1.5),
    **dict.fromkeys(("大众", "长城", "凤凰", "红旗"), -2.5),
    **dict.fromkeys(("理想", "平安", "吉利", "通用", "现代"), -4.0),
}
_LIVING_OR_EDIBLE = (wn.ANIMAL, wn.FOOD, wn.PLANT)
# Log odds: for words right beside it, for each word of its sentence, and the most for its topic.
_SURE_CUE, _CUE, _TOPIC_WORD, _MOST_FOR_TOPIC = 5.0, 3.0, 0.7, 2.0
_FIRM_AFTER = re.compile(
    r"[》」”]?(?:公司|集团|控股|股份|金服|汽车|银行|基金|证券|日报|网|队|之家|官方|官网)"
)
_COMPANY_AFTER = re.compile(
    r" ?(?:的|新款?|最新|已经?|将|正式|今[天日年]|昨[天日]|近日|日前|周.){0,2}"
    r"(?:科技|手机|电脑|手表|平板|系统|应用|总部|股价|股票|商店|专卖店|用户|设备|芯片"
    r"|市值|财报|高管|员工|首席|总裁|创始人|董事|发布|宣布|推出|表示|回应|收购|起诉"
    r"|产品|自家|研发|旗下|承认|否认|声明|指控|侵犯| ?[A-Za-z]\w)"
)
_THING_BEFORE = re.compile(
    r"(?:[个颗只斤箱筐袋碗棵群吃种摘削煮洗熬]|种植|采摘|社会|人民|万里)[了着过的]?$"
)
_THING_AFTER = re.compile("树|园|汁|粥|皮|醋|派|肌|种植|丰收|成熟|富含")
_BUSINESS = re.compile(
    "公司|手机|电脑|芯片|系统|软件|应用|用户|股|市值|开发|专利|科技|设备|厂商|巨头|车企|车型|电动"
    "|微软|谷歌|三星|华为|特斯拉|腾讯|丰田|[A-Za-z]{3,}"
)
_FARM_OR_KITCHEN = re.compile("种植|果农|农[民户业产]|果园|丰收|亩|斤|吃|营养|维生素|食[物品用材]")


def with_brands(text: str, words: ChineseWords, spans: Sequence[Span]) -> Sequence[Span]:
    """The tagger's spans, with those words weighed anew that are not part of a longer name."""
    if _BRANDS.keys().isdisjoint(words.lemmas):
        return spans
    by_position = {at: span for span in spans for at in range(span.start, span.end)}
    weighed = set(spans)
    for at, odds in _odds(text, words):
        start, end = words.starts.item(at), words.ends.item(at)
        tagged = by_position.get(start) or by_position.get(end - 1)
        if tagged and tagged[:2] != (start, end):
            continue
        weighed.discard(tagged)
        words.confidences[at] = chance = 1 / (1 + exp(-abs(odds)))
        if odds > 0:
            weighed.add(Span(start, end, ORGANISATION, min(round(chance, 2), MAX_CHANCE)))
    return sorted(weighed)


def _odds(text: str, words: ChineseWords) -> Iterator[tuple[int, float]]:
    """By the words beside each use, its sentence's topic, the text's, and its other uses."""
    things = {w for w in set(words.lemmas) if len(w) > 1 and usual_lexfile(w) in _LIVING_OR_EDIBLE}
    things -= _BRANDS.keys()
    uses = defaultdict(list)
    for at, lemma in enumerate(words.lemmas):
        if lemma in _BRANDS:
            uses[lemma].append(at)
    topic = _topic(text, things) / 2
    for lemma, places in uses.items():
        cues = [_cue(text, words.starts[at], words.ends[at]) for at in places]
        # 苹果公司 is one word to the segmenter, and a use all the same.
        votes = sum(cues) + _SURE_CUE * (f"{lemma}公司" in text or f"{lemma}集团" in text)
        shared = _BRANDS[lemma] + _clipped(votes / len(cues) ** 0.5, _CUE + 1) + topic
        for at, cue in zip(places, cues, strict=True):
            start, end = words.starts[at], words.ends[at]
            before = re.split("[。！？\n]", text[max(0, start - 60) : start])[-1]
            after = re.split("[。！？\n]", text[end : end + 60])[0]
            yield at, shared + _topic(f"{before} {after}", things) + (cue if cue > 0 else 2 * cue)


def _cue(text: str, start: int, end: int) -> float:
    if _FIRM_AFTER.match(text, end):
        return _SURE_CUE
    if _THING_AFTER.match(text, end):
        return -_SURE_CUE
    if _COMPANY_AFTER.match(text, end):
        return _CUE
    return -_SURE_CUE * bool(_THING_BEFORE.search(text, max(0, start - 3), start))


def _topic(text: str, things: set[str]) -> float:
    """Above 0 for business and technology, and below it for farms, kitchens and nature."""
    business = len(set(_BUSINESS.findall(text)))
    nature = len(set(_FARM_OR_KITCHEN.findall(text))) + sum(thing in text for thing in things)
    return _clipped(_TOPIC_WORD * (business - 1.5 * nature), _MOST_FOR_TOPIC)


def _clipped(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))
