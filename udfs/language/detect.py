"""Which language a text is in."""

import re

from resiliparse.parse.lang import detect_fast

SAMPLE_LENGTH = 1000
_HAN = re.compile(r"[\u3400-\u9fff]+")
_KANA = re.compile(r"[\u3041-\u30fa]+")
_HANGUL = re.compile(r"[\uac00-\ud7a3]+")
_MAY_BE_CJK = re.compile(r"[\u3041-\ud7a3]")
_NOT_LETTER = re.compile(r"[\W\d]+")
_WORD = re.compile(r"[^\W\d_]{2,}")
# Technical Chinese is full of English terms, and each of its characters says more.
MIN_CJK_SHARE = 0.12
MIN_WORDS = 3
# The detector's score is a distance. A language that is likely beforehand may be this much farther.
DECLARED_MARGIN, COMMON_MARGIN, ENGLISH_MARGIN = 0.06, 0.04, 0.03
# In characters: on less text than this the detector guesses, so the margins widen.
SURE_LENGTH = 300
_COMMON = frozenset({"en", "de", "es", "fr", "it", "nl", "pl", "pt", "ru"})


def primary_language(tag: str) -> str:
    """`zh` for `zh-Hant`, `en` for `EN_us`."""
    return re.split("[-_]", tag.strip().lower())[0]


def detect_language(text: str, declared: str = "") -> str | None:
    """An ISO 639-1 code, or None for next to no words. A `declared` tag settles close calls."""
    text = text.lstrip()[:SAMPLE_LENGTH].encode(errors="replace").decode()
    if not text.isascii() and _MAY_BE_CJK.search(text):
        han, kana, hangul = (sum(map(len, s.findall(text))) for s in (_HAN, _KANA, _HANGUL))
        if han + kana + hangul > MIN_CJK_SHARE * len(_NOT_LETTER.sub("", text)):
            return "ko" if hangul > han + kana else "ja" if kana > han / 6 else "zh"
    if len(text) < SURE_LENGTH and len(_WORD.findall(text)) < MIN_WORDS:
        return None
    declared = declared[:2].lower()
    doubt = max(1.0, SURE_LENGTH / len(text)) ** 0.5

    def distance(guess: tuple[str, int]) -> float:
        language, score = guess
        margin = DECLARED_MARGIN * (language == declared) + COMMON_MARGIN * (language in _COMMON)
        margin += ENGLISH_MARGIN * (language == "en" and text.isascii())
        return score / (1 + doubt * margin)

    guesses = detect_fast(text, cutoff=10_000, n_results=12)
    spaced = [g for g in guesses if isinstance(g, tuple) and g[0] not in ("zh", "ja", "ko")]
    language = min(spaced, key=distance)[0] if spaced else ""
    return language if len(language) == 2 else None
