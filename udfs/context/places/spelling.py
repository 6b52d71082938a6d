"""The form in which names are filed, so that spellings of one name meet."""

import re
import unicodedata
from functools import cache

from udfs.language.han import simplifier

HAN = re.compile("[\u3400-\u9fff]")
_IGNORED = re.compile("[\u0300-\u036f.'’‘ʻʼ`]")
_PLAIN = str.maketrans("ıøłđ", "iold")  # They have no accent to drop.
_SAINT = re.compile(r"\b(?:saint|mount|fort)\b")
_SHORT = {"saint": "st", "mount": "mt", "fort": "ft"}


def english_key(name: str) -> str:
    """Drop case, accents and punctuation: "Saint-Étienne" is "st etienne"."""
    if name.isascii() and name.isalpha():
        return name.lower()
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", name).lower()).translate(_PLAIN)
    key = " ".join(plain.replace("-", " ").split())
    return _SAINT.sub(lambda word: _SHORT[word[0]], key) if " " in key else key


def simplified(text: str) -> str:
    """Convert character by character, so that offsets hold."""
    return text.translate({ord(old): _simplified(old) for old in set(HAN.findall(text))})


@cache
def _simplified(character: str) -> str:
    converted: str = simplifier().convert(character)
    return converted if len(converted) == 1 else character
