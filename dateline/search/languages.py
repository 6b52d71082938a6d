"""Languages and countries by name, in the interface's languages."""

import re
from functools import cache

from babel import Locale

from dateline.wording import LANGUAGES

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")


def language_name(code: str, interface: str) -> str:
    return str(_locale(interface).languages.get(code, code))


def country_name(code: str, interface: str) -> str:
    return str(_locale(interface).territories.get(code, code))


def language_named(text: str) -> str:
    """The code for `zh`, `zh-CN`, `Chinese` or `中文`."""
    text = text.casefold()
    if code := _codes_by_name().get(text):
        return code
    tag = _TAG.fullmatch(text)
    if not tag or len(tag[1]) != 2:
        raise ValueError(text)
    return tag[1]


@cache
def _locale(interface: str) -> Locale:
    return Locale(interface)


@cache
def _codes_by_name() -> dict[str, str]:
    names = {"汉语": "zh"}
    for interface in LANGUAGES:
        for code, name in _locale(interface).languages.items():
            if len(code) == 2:  # Chinese has both 英语 and 英文
                names |= {name.casefold(): code, re.sub("语$", "文", name.casefold()): code}
    return names
