"""Build the English names of people and organisations from CC-CEDICT.

    python -m tools.names.build_translations SOURCES

SOURCES is that of tools.places.build_gazetteer.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from tools.places import lexicon
from tools.places.files import write_table
from udfs.context.name_spans import KINDS, ORGANISATION, PERSON
from udfs.context.names.translations import SURNAME, without_legal_form
from udfs.context.places import look_up
from udfs.outlets import agency_sites, outlet_name

DATA = Path(__file__).parents[2] / "udfs" / "context" / "names" / "data"

_WORD = r"(?:[a-z]{1,2}-?)?[A-ZÀ-ÞĀ-Ž\d][\w.'’&-]*"
_JOINER = "(?:of|for|and|the|on|in|de|da|van|von|der|la|bin|&)"
# The name that a definition opens with. Something other than a word must follow it.
_NAME = re.compile(rf"(?:the )?({_WORD}(?: (?:{_JOINER} )*{_WORD})*)(?=$|,| \(| or |;)")
_ABBREVIATION = re.compile(r"^(?:abbr\. (?:for|of)|see) (?:\S+?\|)?([^\x00-\x7f]+)(?:\[.*?\])?,? ?")
_ONLY_A_NAME = re.compile(r" \((?:\w+ )?(?:sur)?name\)")
_LIFE = re.compile(r" \((?:c\. ?)?\d{2,4}(?: BC)?-")
_LIVING_OR_EAST_ASIAN = re.compile(r"19\d\d-\)|Chinese|Korea|Japanese|Tibetan|dynasty")
_CALLING = re.compile(r"\b(?:actor|actress|singer|politician|player|writer|president|minister)\b")
_ORGANISATION = re.compile(
    r"\b(?:compan(?:y|ies)|brand|corporation|corp|inc|group|manufacturer|maker|make|retailer|chain"
    r"|bank|airlines?|airways|university|college|institute|academy|ministry|department|bureau"
    r"|administration|agency|office|commission|committee|council|congress|party|league|union"
    r"|organi[sz]ation|association|federation|foundation|fund|society|club|team|newspaper|daily"
    r"|army|navy|court|parliament|nations|press|television|broadcasting|exchange|conglomerate)\b",
    re.IGNORECASE,
)
_ORGANISATION_ENDS = ("公司", "集团", "大学", "学院", "银行", "组织", "委员会", "协会", "党", "报")
# Most acronyms stand for several bodies, and only a story can say which. These stand for one.
_ACRONYMS = {
    "UN": "联合国",
    "EU": "欧盟",
    "WHO": "世界卫生组织",
    "WTO": "世界贸易组织",
    "IMF": "国际货币基金组织",
    "IAEA": "国际原子能机构",
    "NATO": "北约",
    "OPEC": "石油输出国组织",
    "ASEAN": "东盟",
}
# Where the dictionary's English is not what the news writes.
_USUAL = {
    "美联储": "Federal Reserve",
    "商务部": "Ministry of Commerce",
    "腾讯": "Tencent",
    "亚马逊": "Amazon",
    "特斯拉": "Tesla",
}
_MIN_LIKENESS = 45


class Known(NamedTuple):
    chinese: str
    kind: int
    english: str
    # Whether the dictionary says which kind it is. If not, it may be a product or a work.
    is_certain: bool = True


def known_names(sources: Path) -> Iterator[Known]:
    entries = [entry for entry in lexicon.dictionary(sources) if entry.is_proper]
    meanings = {entry.word: entry.definitions[0] for entry in entries}
    for entry in entries:
        for definition in entry.definitions if len(entry.word) > 1 else ():
            if short := _ABBREVIATION.match(definition):
                definition = definition[short.end() :] or meanings.get(short[1], "")
            # "(United Nations) Security Council"
            definition = re.sub(r"^\(([A-Z][\w ]+)\) ", r"\1 ", definition)
            if name := _NAME.match(definition):
                yield from _read(entry.word, name[1], definition[name.end() :])


def _read(chinese: str, name: str, rest: str) -> Iterator[Known]:
    is_organisation = bool(_ORGANISATION.search(name)) or chinese.endswith(_ORGANISATION_ENDS)
    if not is_organisation and (
        _ONLY_A_NAME.search(rest) or _LIFE.search(rest) or _CALLING.search(rest)
    ):
        # The dictionary files 爱迪生 under Thomas Edison. In today's news it may be any Edison.
        is_a_surname = not (
            "·" in chinese or _is_pinyin(name) or _LIVING_OR_EAST_ASIAN.search(rest)
        )
        if "dynasty" not in name.lower() and " of " not in name:
            yield Known(chinese, PERSON, name.split()[-1] if is_a_surname else name)
    elif is_organisation or not lexicon.PLACE_WORDS.search(name + rest):
        # "NATO (North Atlantic Treaty Organization)"
        full = re.match(r"(?:, | \()([A-Z][\w ]+)(?:\)|$)", rest)
        if name.isupper() and full and re.sub("[^A-Z]", "", full[1]) == name:
            name = full[1]
        is_certain = is_organisation or bool(_ORGANISATION.search(rest))
        if is_certain or not look_up(name):
            yield Known(chinese, ORGANISATION, without_legal_form(name), is_certain)


def _is_pinyin(name: str) -> bool:
    """A Chinese name, whose surname comes first."""
    syllable = r"(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouü]{1,3}(?:ng?|r)?"
    return bool(re.fullmatch(rf"{syllable} {syllable}(?:['-]?{syllable})?", name.lower()))


def surnames(sources: Path, names: dict[str, str]) -> Iterator[tuple[str, str]]:
    """奥巴马 is filed under Barack Obama, but spells only "Obama". 成龙 does not spell "Chan"."""
    for entry in lexicon.dictionary(sources):
        name = names.get(f"person {entry.word}", "")
        is_one_word = entry.pinyin.istitle() and entry.pinyin.isalpha()
        if " " in name and is_one_word and not _is_pinyin(name):
            sound = _consonants(entry.pinyin)
            *given, surname = name.split()
            others = (ratio(sound, _consonants(words)) for words in (*given, name))
            if ratio(sound, _consonants(surname)) > max(_MIN_LIKENESS, *others):
                yield entry.word, surname


def _consonants(word: str) -> str:
    """With one letter for those that a Chinese spelling may swap."""
    plain = re.sub("(?<=n)g|[^a-z]|[aeiouyh]", "", word.lower())
    return plain.translate(str.maketrans("rbdgcqvwzxj", "lptkkkffsss"))


def main(sources: Path) -> None:
    names: dict[str, str] = {}
    for known in sorted(known_names(sources), key=lambda known: not known.is_certain):
        names.setdefault(f"{KINDS[known.kind]} {known.chinese}", known.english)
    for key in names:
        kind, _, chinese = key.partition(" ")
        if kind == "organisation" and agency_sites(chinese) and outlet_name(chinese).isascii():
            names[key] = outlet_name(chinese)
    names |= {f"organisation {chinese}": english for chinese, english in _USUAL.items()}
    names |= {f"{SURNAME} {chinese}": name for chinese, name in surnames(sources, names)}
    for acronym, chinese in _ACRONYMS.items():
        names[f"organisation {acronym}"] = names[f"organisation {chinese}"]
    write_table(DATA / "translations.tsv.gz", sorted(names.items()))
    print(f"{len(names)} names")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
