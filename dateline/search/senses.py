"""Short labels that tell a word's senses apart."""

from functools import lru_cache
from typing import NamedTuple

from udfs.context.senses.glosses import describe
from udfs.context.words.chinese import chinese_wordnet
from udfs.context.words.wordnet import wordnet
from udfs.index.senses import NAME
from udfs.index.terms import simplified

_AS_A_NAME = {
    "en": ("a name", "of a person, company, product or place"),
    "zh": ("名称", "人名、公司名、产品名或地名"),
}
# WordNet's 45 classes of meaning, in its order. Most of its synsets have no Chinese word.
_CHINESE_CLASSES = (
    *("形容词", "形容词", "副词", "泛指", "行为", "动物或微生物", "人造物", "属性", "身体", "认知"),
    *("信息", "事件", "情感", "食物", "组织或群体", "地点", "动机", "自然物", "人", "现象", "植物"),
    *("财物", "过程", "数量", "关系", "形状", "状态", "物质", "时间", "身体活动", "变化", "思考"),
    *(
        "表达",
        "竞争",
        "饮食或消耗",
        "接触",
        "创造",
        "感受",
        "移动",
        "感知",
        "占有或转让",
        "社会活动",
    ),
    *("存在或状态", "天气", "形容词"),
)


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
    if language == "zh":
        return SenseName(_chinese_label(simplified(word), meaning), described.gloss)
    return SenseName(described.label, described.gloss)


def _chinese_label(word: str, synset_id: str) -> str:
    """Its class, with a synonym where Chinese has a clear one."""
    synset = wordnet().find_synset(synset_id)
    label = _CHINESE_CLASSES[wordnet().lexfile[synset]]
    others = [lemma for lemma in _unambiguous_lemmas().get(synset, ()) if lemma != word]
    return f"{label}（{others[0]}）" if others else label


@lru_cache(maxsize=1)
def _unambiguous_lemmas() -> dict[int, list[str]]:
    """Each synset's Chinese words that have no other sense. Any other would mislead as a label."""
    lexicon = chinese_wordnet()
    lemmas: dict[int, list[str]] = {}
    for lemma, entry in lexicon.entries.items():
        if lexicon.sense_total[entry] == 1:
            lemmas.setdefault(int(lexicon.synsets(entry)[0]), []).append(lemma)
    return lemmas
