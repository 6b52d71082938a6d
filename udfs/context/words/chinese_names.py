"""Chinese names that are spelled like common words. No capital letter shows them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from math import exp

from udfs.context.words import wordnet as wn
from udfs.context.words.chinese import ChineseWord
from udfs.context.words.chinese_wordnet import chinese_wordnet, usual_lexfile
from udfs.context.words.wordnet import NO_ENTRY, NOUN, wordnet

# Any word for a plant, an animal or a food may be a brand. These are, with the log odds of that.
_BRANDS = {
    **dict.fromkeys(("苹果", "小米", "黑莓", "豆瓣", "奔驰", "快手", "滴滴"), 0.5),
    **dict.fromkeys(("联想", "甲骨文", "荣耀", "麒麟", "蚂蚁"), -1.5),
    **dict.fromkeys(("大众", "长城", "凤凰", "红旗"), -2.5),
    **dict.fromkeys(("理想", "平安", "吉利", "通用", "现代"), -4.0),
}
_ANY_THING = -2.5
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
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵万钱严武戴莫孔向汤"
)
_PERSON = re.compile(
    rf"(?:记者|通讯员|主任|教授|[局市县部院校科处所队事会书省区镇]长|书记|经理|总裁|发言人|负责人|医师|医生|律师"
    rf"|创始人|分析师|研究员|主席|总理|专家|教练) ?([{_SURNAMES}][\u3400-\u9fff]{{1,2}}?)"
    r"(?=说|表示|介绍|指出|认为|告诉|强调|透露|报道|[）)\s])"
)
_TITLE = re.compile(r"《([^《》\n]{2,14})》")


def mark_names(
    text: str, words: list[ChineseWord], places: Iterable[tuple[int, int]]
) -> list[ChineseWord]:
    """`text` is in simplified characters."""
    starts = [word.start for word in words]
    for start, end in places:
        inside = range(bisect_left(starts, start), bisect_left(starts, end))
        # The last word of 和平医院 says what it is, but the first is only its name.
        for at in inside[:-1] or inside:
            if words[at].end <= end and len(words[at].lemma) > 1 and not _names_a_place(words[at]):
                words[at] = _as_name(words[at])
    _mark_brands(text, words)
    people = sorted(set(_PERSON.findall(text)), key=lambda name: (-len(name), name))
    spans = [title.span(1) for title in _TITLE.finditer(text)]
    spans += [name.span() for name in re.finditer("|".join(people), text)] if people else []
    return _joined(text, words, starts, sorted(spans))


def _as_name(word: ChineseWord, confidence: float = 1.0) -> ChineseWord:
    return word._replace(pos=NOUN, entry=NO_ENTRY, is_name=True, confidence=confidence)


def _names_a_place(word: ChineseWord) -> bool:
    if word.entry == NO_ENTRY:
        return False
    return bool(wordnet().is_instance[chinese_wordnet().synsets(word.entry)].any())


def _joined(
    text: str, words: list[ChineseWord], starts: list[int], spans: list[tuple[int, int]]
) -> list[ChineseWord]:
    """One name in place of each span's words, unless a word crosses the span's edge."""
    joined: list[ChineseWord] = []
    done = floor = 0
    for start, end in spans:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        if start < floor or first == last or words[last - 1].end > end:
            continue
        if first and words[first - 1].end > start:
            continue
        name = _as_name(words[first])._replace(
            start=start, end=end, lemma=text[start:end], part_of=""
        )
        joined += [*words[done:first], name]
        done, floor = last, end
    return joined + words[done:]


def _mark_brands(text: str, words: list[ChineseWord]) -> None:
    """Weigh the words beside each use, its sentence's topic, the text's, and its other uses."""
    things = {word.lemma for word in words if len(word.lemma) > 1}
    things = {lemma for lemma in things if usual_lexfile(lemma) in _LIVING_OR_EDIBLE}
    uses = defaultdict(list)
    for at, word in enumerate(words):
        if word.lemma in things or word.lemma in _BRANDS:
            uses[word.lemma].append(at)
    for lemma, places in uses.items():
        cues = [_cue(text, words[at]) for at in places]
        if lemma not in _BRANDS and max(cues) <= 0:
            continue
        others = things - {lemma} - _BRANDS.keys()
        # 苹果公司 is one word to the segmenter, and a use all the same.
        votes = sum(cues) + _SURE_CUE * (f"{lemma}公司" in text or f"{lemma}集团" in text)
        shared = _BRANDS.get(lemma, _ANY_THING) + _clipped(votes / len(cues) ** 0.5, _CUE + 1)
        shared += _topic(text, others) / 2
        for at, cue in zip(places, cues, strict=True):
            word = words[at]
            before = re.split("[。！？\n]", text[max(0, word.start - 60) : word.start])[-1]
            after = re.split("[。！？\n]", text[word.end : word.end + 60])[0]
            odds = shared + _topic(f"{before} {after}", others) + (cue if cue > 0 else 2 * cue)
            chance = 1 / (1 + exp(-abs(odds)))
            words[at] = _as_name(word, chance) if odds > 0 else word._replace(confidence=chance)


def _cue(text: str, word: ChineseWord) -> float:
    if _FIRM_AFTER.match(text, word.end):
        return _SURE_CUE if word.lemma in _BRANDS or text[word.end] in "公集控" else 0
    if _THING_AFTER.match(text, word.end):
        return -_SURE_CUE
    if _COMPANY_AFTER.match(text, word.end):
        return _CUE if word.lemma in _BRANDS else _CUE / 2
    return -_SURE_CUE * bool(_THING_BEFORE.search(text, max(0, word.start - 3), word.start))


def _topic(text: str, things: set[str]) -> float:
    """Above 0 for business and technology, and below it for farms, kitchens and nature."""
    business = len(set(_BUSINESS.findall(text)))
    nature = len(set(_FARM_OR_KITCHEN.findall(text))) + sum(thing in text for thing in things)
    return _clipped(_TOPIC_WORD * (business - 1.5 * nature), _MOST_FOR_TOPIC)


def _clipped(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))
