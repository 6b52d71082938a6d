"""Where a Chinese name of a place starts and ends. The tagger is often a word off."""

import re
from collections.abc import Iterator, Sequence

from udfs.context.places.addresses import address_parts, address_place, named, places_named
from udfs.context.places.gazetteer import table
from udfs.context.places.model import Found
from udfs.context.places.resolution import Named

# What is said of a place, or the agency that a dateline runs into it: 新华网北京1月12日电.
_BEFORE = re.compile(".{2,3}[网社]|.{0,5}(?:首都|首府|城市)|[今原驻在于]")
_AFTER = re.compile("(?<=..)(?:偏?[东西][南北]|偏[东南西北]|[两三各]国|水系|流域|海岸线|境内)$")
_BETWEEN_COMMAS = re.compile("[^、]+")
# The 市 of 兴仁市, but not that of 市场 or 市民.
_ITS_KIND = re.compile("[县镇乡村市州](?![郊场民长政委府值区级内中立营议县镇村])")
_SMALLER_DIVISION = re.compile("[\u3400-\u9fff]{1,4}?(?:[县镇乡村区市]|街道)")
# Townships and villages are not listed, so only their form tells them from 各乡镇 and 的农村.
_TOWNSHIP = re.compile(
    "[^的各个每全是与及在等所某一有了该对从到将把被辖属农城乡返回下家故]{2,3}(?:[镇乡村]|街道)"
)
_LARGER_THAN_A_TOWNSHIP, _LARGER_THAN_A_VILLAGE = "省州市县区", "省州市县区镇乡道"


def _short_names(names: str) -> dict[str, str]:
    """A name's first character stands for it, unless a colon gives another."""
    return {name[0]: name.rpartition(":")[2] for name in names.split()}


_COUNTRIES = _short_names(
    "中国 华:中国 美国 英国 法国 德国 日本 韩国 朝鲜 俄罗斯 乌克兰 印度 澳大利亚 加拿大 意大利 "
    "菲律宾 越南 泰国 缅甸 欧洲 非洲"
)
_PROVINCES = _short_names(
    "京:北京 津:天津 沪:上海 渝:重庆 冀:河北 豫:河南 鲁:山东 晋:山西 陕西 甘肃 辽宁 苏:江苏 浙江 "
    "皖:安徽 闽:福建 赣:江西 鄂:湖北 湘:湖南 粤:广东 桂:广西 琼:海南 川:四川 黔:贵州 滇:云南 "
    "藏:西藏 疆:新疆 港:香港 澳门 台湾"
)


def mended(text: str, spans: Sequence[Found]) -> Iterator[Found]:
    """`spans` are in order, and so is the result."""
    limits = [*(span.start for span in spans[1:]), len(text)]
    for span, limit in zip(spans, limits, strict=False):
        for part in _BETWEEN_COMMAS.finditer(text, span.start, span.end):
            start, end = part.span()
            if places_named(part[0]):
                yield Found(start, _extended(text, start, end, limit), span.confidence)
                continue
            start, end = _trimmed(text, start, end)
            name = text[start:end]
            if not places_named(name) and _is_a_run_of_short_names(name):
                yield from (Found(at, at + 1, span.confidence) for at in range(start, end))
            elif not _is_a_common_word(name):
                yield Found(start, _extended(text, start, end, limit), span.confidence)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    if (after := _AFTER.search(text[start:end])) and _is_known(text[start : end - len(after[0])]):
        end -= len(after[0])
    before = _BEFORE.match(text, start, end)
    if before and address_place(text[before.end() : end]):
        start = before.end()
    return start, end


def _is_known(name: str) -> bool:
    return not address_parts(name)[1] or _is_a_run_of_short_names(name)


def _extended(text: str, start: int, end: int, limit: int) -> int:
    """An address goes on for as long as each part lies in the last."""
    if text[end - 1] not in _LARGER_THAN_A_VILLAGE and _ITS_KIND.match(text, end):
        return min(end + 1, limit)
    while part := _SMALLER_DIVISION.match(text, end, limit):
        if places_named(part[0]):
            goes_on = address_place(text[start : part.end()]) != address_place(text[start:end])
        else:
            may_follow = (
                _LARGER_THAN_A_VILLAGE if part[0].endswith("村") else _LARGER_THAN_A_TOWNSHIP
            )
            goes_on = text[end - 1] in may_follow and bool(_TOWNSHIP.fullmatch(part[0]))
        if not goes_on:
            break
        end = part.end()
    return end


def _is_a_common_word(name: str) -> bool:
    """城中村 and 古镇 are kinds of place."""
    is_a_kind = len(name) > 1 and name[-1] in "省市县区镇乡村城场"
    return is_a_kind and table("words-zh").get(name) == "c" and not places_named(name)


def _is_a_run_of_short_names(name: str) -> bool:
    """俄乌 is Russia and Ukraine, and 闽粤 is Fujian and Guangdong. 中欧 may be Central Europe."""
    is_a_run = all(c in _COUNTRIES for c in name) or all(c in _PROVINCES for c in name)
    return is_a_run and "P" not in table("words-zh").get(name)


def named_in(text: str, spans: Sequence[Found]) -> Iterator[Named]:
    for start, end, _ in spans:
        name = text[start:end]
        if len(name) == 1:
            # 澳 is Macao beside Hong Kong or Taiwan, and otherwise Australia.
            is_a_province = any(c in "港台" for c in text[max(0, start - 2) : end + 2])
            first, second = (_PROVINCES, _COUNTRIES) if is_a_province else (_COUNTRIES, _PROVINCES)
            name = first.get(name) or second.get(name, name)
        yield named(name)
