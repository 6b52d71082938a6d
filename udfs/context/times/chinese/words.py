"""The Chinese vocabulary of time."""

import re
import sys

import numpy as np

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Only the characters that the grammar uses, one for one, so that offsets hold.
_PLAIN_FORMS = _FULL_WIDTH | str.maketrans(
    "時點鐘週禮個後號兩紀晝間從來這當現於歲萬幾數過農曆歷陰臘節國"
    "慶聖誕東舊餘約將內頭屆緒統豐順啟禎樂義貞觀開勞動婦兒閏陽○Ｏ—–　",
    "时点钟周礼个后号两纪昼间从来这当现于岁万几数过农历历阴腊节国"
    "庆圣诞东旧余约将内头届绪统丰顺启祯乐义贞观开劳动妇儿闰阳〇〇-- ",
)
_PLAIN_CODES = np.arange(sys.maxunicode + 1, dtype="<u4")
_PLAIN_CODES[list(_PLAIN_FORMS)] = list(_PLAIN_FORMS.values())
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_SCALES = {"十": 10, "百": 100, "千": 1000}
NUMERAL = "[零〇一二两三四五六七八九十百千]"
NUMBER = rf"(?:\d{{1,5}}(?:\.\d\d?)?|{NUMERAL}{{1,7}})"
SMALL = (
    r"(?:\d\d?|[二三四五]?十[一二三四五六七八九]?|廿[一二三四五六七八九]?"
    "|[零〇]?[一二两三四五六七八九]|零)"
)
WEEK = "(?:周|星期|礼拜)"
WEEKDAYS = {name: day for day, name in enumerate("一二三四五六日")} | {"天": 6}
SEASONS = {"春": "SP", "夏": "SU", "秋": "FA", "冬": "WI"}
UNITS = {
    "世纪": "century",
    "年": "year",
    "季度": "quarter",
    "月": "month",
    "星期": "week",
    "礼拜": "week",
    "周": "week",
    "天": "day",
    "日": "day",
    "小时": "hour",
    "钟头": "hour",
    "时": "hour",
    "分钟": "minute",
    "分": "minute",
    "秒钟": "second",
    "秒": "second",
}
YEAR_STEPS = {
    "大前": -3,
    "前": -2,
    "去": -1,
    "上": -1,
    "上一": -1,
    "今": 0,
    "本": 0,
    "明": 1,
    "后": 2,
}
DAY_STEPS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "本": 0, "明": 1, "后": 2, "大后": 3}
DAY_PARTS = {
    **dict.fromkeys(("凌晨", "清晨", "早晨", "早上", "早间", "上午", "早", "晨"), "MO"),
    **dict.fromkeys(("中午", "正午", "午间"), "MI"),
    **dict.fromkeys(("下午", "午后"), "AF"),
    **dict.fromkeys(("傍晚", "晚上", "晚间", "晚"), "EV"),
    **dict.fromkeys(("深夜", "半夜", "午夜", "夜里", "夜间", "夜晚", "夜"), "NI"),
}
# The first year of each era: the Qing reigns, the long Ming ones, and those still in use.
ERAS = {
    "洪武": 1368,
    "永乐": 1403,
    "成化": 1465,
    "弘治": 1488,
    "正德": 1506,
    "嘉靖": 1522,
    "万历": 1573,
    "天启": 1621,
    "崇祯": 1628,
    "顺治": 1644,
    "康熙": 1662,
    "雍正": 1723,
    "乾隆": 1736,
    "嘉庆": 1796,
    "道光": 1821,
    "咸丰": 1851,
    "同治": 1862,
    "光绪": 1875,
    "宣统": 1909,
    "明治": 1868,
    "民国": 1912,
    "大正": 1912,
    "昭和": 1926,
    "平成": 1989,
    "令和": 2019,
}
GREGORIAN_ERAS = frozenset(("明治", "民国", "大正", "昭和", "平成", "令和"))


def in_plain_forms(text: str) -> str:
    """Several times as fast as `str.translate`."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    return _PLAIN_CODES.take(codes).tobytes().decode("utf-32-le", "surrogatepass")


def number_of(numeral: str) -> float:
    """Read 25, 二十五 or, digit by digit, 二〇〇八."""
    if numeral[0].isascii():
        return float(numeral)
    numeral = numeral.replace("廿", "二十")
    if not re.search("[十百千]", numeral):
        return int("".join(str(_DIGITS[digit]) for digit in numeral))
    total = digit = 0
    for character in numeral:
        if character in _SCALES:
            total, digit = total + (digit or 1) * _SCALES[character], 0
        else:
            digit = _DIGITS[character]
    return total + digit


def whole(numeral: str) -> int:
    return 1 if numeral in ("元", "正") else int(number_of(numeral))


def steps_of(word: str) -> int:
    """上上 is two back, 下 is one on, and 这 or 本 is none."""
    return word.count("下") - word.count("上")
