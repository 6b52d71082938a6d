"""Chinese: simplified characters, words and surnames."""

import re
from functools import cache

from opencc import OpenCC

# The commonest, in simplified characters.
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵万钱严武戴莫孔向汤"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


@cache
def simplifier() -> OpenCC:
    """One for the process, since each holds its own dictionaries."""
    return OpenCC("t2s")


def simplify(text: str) -> str:
    """In simplified characters, with every offset kept."""
    text = _SURROGATE.sub("\ufffd", text).replace("\0", " ")
    simplified = simplifier().convert(text)
    return simplified if len(simplified) == len(text) else text


def tag_words(text: str, *, guess: bool = True) -> list[tuple[str, str]]:
    """Chinese words, each with jieba's tag. With `guess`, also those that it does not know."""
    import rjieba  # Importing it loads a dictionary of 50 MB, which most processes never use.

    return rjieba.tag(text, guess)


def cut_words(text: str) -> list[str]:
    """The words of `tag_words`, for those who need no tags."""
    import rjieba

    return rjieba.cut(text)
