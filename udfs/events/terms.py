"""The terms of a story's headline and lead, and how much each says about its event.

A term's rarity comes from bundled frequencies, so no other story changes it.
"""

import re
import struct
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from zlib import crc32

from udfs.compiled.events import Kind
from udfs.context.empty_words import EMPTY, EVERYDAY
from udfs.context.words.frequencies import zipf
from udfs.events.translation import translations
from udfs.index.terms import HAN, analyzer
from udfs.language import stopwords
from udfs.language.han import cut_words, simplify

# A report says what happened first, and then gives background that other events share.
LEAD_LENGTH, CHINESE_LEAD_LENGTH = 2000, 600
MAX_TITLE_LENGTH, TITLE_USES = 300, 2
# On the Zipf scale. A word that is this common says nothing, and rarer than the other is no better.
COMMONEST, RAREST = 6.0, 2.5
# Of a number with three digits or more, not counting the zeros at its ends.
NUMBER_RARITY = 3.0
KIND_MASK = 0b111

_WORD = re.compile(r"[^\W\d_]{2,40}(?:['’]t)?|\d[\d,.]{0,20}\d")
# Short forms of common words, which the frequencies take for rare ones: pct, Mln, didn't. Not NHS.
_SHORT_FORM = re.compile(r"(?i:[b-df-hj-np-tv-xz])[b-df-hj-np-tv-xz]{1,4}|.+['’]t")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CACHED_WORDS = 100_000


def lead_length(language: str) -> int:
    return CHINESE_LEAD_LENGTH if language == "zh" else LEAD_LENGTH


def entry(term: str, vocabulary: str, kind: int, weight: float) -> bytes:
    """As a vector holds it. Each vocabulary gives a term another hash."""
    return struct.pack("<If", crc32(f"{vocabulary}:{term}".encode()) & ~KIND_MASK | kind, weight)


def term_uses(
    title: str, text: str, language: str, names: Sequence[tuple[str, str]]
) -> tuple[bytes, bytes]:
    """An entry for each use of a term, weighing its rarity squared; and those of the names' words.

    `names` has the text and the name of each person, organisation and place in the lead.
    """
    lead = f"{title[:MAX_TITLE_LENGTH]} " * TITLE_USES + text[: lead_length(language)]
    uses = _entries(lead, language)
    named = _entries(" ".join({written for written, _ in names}), language)
    if language != "zh":
        return uses, named
    in_english = _entries(HAN.sub(" ", " ".join(name for _, name in names)), "translated")
    return uses + in_english, named + in_english


def _entries(text: str, language: str) -> bytes:
    words = cut_words(simplify(text.lower())) if language == "zh" else _WORD.findall(text)
    return b"".join(map(_lexicon(language if language in _READERS else "other"), words))


@cache
def _lexicon(language: str) -> Callable[[str], bytes]:
    return lru_cache(_CACHED_WORDS)(_READERS[language])


def _spelled_word(word: str, kind: int, has_frequency: bool = True, uses: float = 1) -> bytes:
    """English and the other languages share a vocabulary, and so their names and numbers."""
    if _SHORT_FORM.fullmatch(word):
        return b""
    word = word.lower()
    stem = word.replace(",", "") if word[0].isdigit() else "".join(analyzer().analyze(word))
    rarity = _rarity(word, stem)
    if not (has_frequency or word[0].isdigit()):  # but in any language, short words are common
        rarity = min(rarity, (len(word) - 4) / 2)
    return entry(stem, "spelled", kind, uses * rarity**2) if rarity > 0 else b""


def _chinese_word(word: str) -> bytes:
    """With its translations. A number or a Latin word is its own translation."""
    if (rarity := _rarity(word, word)) <= 0:
        return b""
    english = translations(word) if HAN.match(word) else [(word.upper(), 1)]
    translated = (_spelled_word(each, Kind.TRANSLATION, uses=share) for each, share in english)
    return entry(word, "chinese", Kind.WORD, rarity**2) + b"".join(translated)


def _rarity(word: str, stem: str) -> float:
    is_empty = word in stopwords.ENGLISH or word in stopwords.CHINESE or word in EMPTY
    if is_empty or not _WORD.fullmatch(word) or EVERYDAY.fullmatch(word) or _YEAR.fullmatch(word):
        return 0
    if word[0].isdigit():
        return NUMBER_RARITY * min(1, len(re.sub("[,.]", "", word).strip("0")) / 3)
    return COMMONEST - max(zipf(word), zipf(stem), RAREST)


_READERS: dict[str, Callable[[str], bytes]] = {
    "en": partial(_spelled_word, kind=Kind.WORD),
    "zh": _chinese_word,
    "other": partial(_spelled_word, kind=Kind.WORD, has_frequency=False),
    "translated": partial(_spelled_word, kind=Kind.TRANSLATION),
}
