"""From text to index terms, the same way for a story and for a query."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import groupby
from typing import NamedTuple

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from udfs.language.han import simplifier, tag_words

HAN_RANGES = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN = re.compile(f"[{HAN_RANGES}]+")
_LETTER = rf"[^\W_{HAN_RANGES}]"
_SPACE_IN_CHINESE = re.compile(rf"(?<=[{HAN_RANGES}])\s+(?=[{HAN_RANGES}])")
_POSSESSIVE = re.compile(r"['’][sS]\b")
# C++, C# and F#, which would otherwise all be a bare letter.
_SIGNED_LETTER = re.compile(r"(?<![A-Za-z0-9])([A-Za-z])(\+\+|#)(?![A-Za-z])")
_SIGN_NAMES = {"++": "plusplus", "#": "sharp"}
# A slash, dot or dash between digits is a term, or 9/11 would find "9, 11" and "June 9-11". Each
# becomes a rare letter, because the analyser keeps only letters and digits.
_BETWEEN_DIGITS = re.compile(r"[-‐–/.·•‧・](?<=[0-9].)(?=[0-9])")
_JOINERS = {"/": "ǀ"} | dict.fromkeys(".·•‧・", "ǁ") | dict.fromkeys("-‐–", "ǂ")
# Characters that OpenCC converts only within some words, or only for Taiwan or Hong Kong.
_VARIANTS = dict(
    zip("著瞭藉覆鍊衞敍枱粧糭衹簷痺睪甦揹暱", "着了借复链卫叙台妆粽只檐痹睾苏背昵", strict=True)
)
# Anything longer is encoded data, which nobody types.
_MAX_TERM_BYTES = 80
# Raise it when the same story would give other fields, terms or another summary.
_LAYOUT = 7


class Form(StrEnum):
    STEM = "stem"
    EXACT = "exact"  # but for case and accents
    PREFIX = "prefix"  # the exact start of one word


class Phrase(NamedTuple):
    terms: tuple[str, ...]  # which must stand side by side
    form: Form = Form.STEM


Match = tuple[int, int, Phrase]  # its start and end in a text


@cache
def analyser_version() -> str:
    """Only the analyser that wrote a shard can search it: stems change between versions."""
    return f"layout {_LAYOUT}, tantivy {version('tantivy')}, OpenCC {version('opencc')}"


@cache
def analyzer(form: Form = Form.STEM) -> TextAnalyzer:
    builder = TextAnalyzerBuilder(Tokenizer.simple())
    for step in (Filter.remove_long(_MAX_TERM_BYTES), Filter.lowercase(), Filter.ascii_fold()):
        builder = builder.filter(step)
    return (builder.filter(Filter.stemmer("english")) if form == Form.STEM else builder).build()


def spaced_for_index(text: str) -> tuple[str, str]:
    """`text` for the field of stems, and for that of exact words.

    The first has each Chinese character, and each pair of neighbours, as a word: 大 大桥 桥. So any
    run of characters is a phrase, wherever a dictionary would have cut the text. The second has
    one character in place of each run, to keep the words on its two sides apart.
    """
    is_ascii, text = text.isascii(), _with_signs_spelled(plain(text))
    if is_ascii or not HAN.search(text):
        return text, text
    return HAN.sub(lambda run: _with_pairs(folded(run[0])), text), HAN.sub(" 中 ", text)


def phrase_of(text: str, form: Form = Form.STEM) -> Phrase:
    return Phrase(tuple(analyzer(form).analyze(spaced_for_index(text)[0])), form)


def stems_of(phrase: Phrase) -> tuple[str, ...]:
    if phrase.form == Form.STEM:
        return phrase.terms
    return tuple(analyzer().analyze(" ".join(phrase.terms)))


def exact_runs(phrase: Phrase) -> list[tuple[str, ...]]:
    """The stretches of a phrase that are not Chinese."""
    runs = groupby(phrase.terms, lambda term: bool(HAN.match(term)))
    return [tuple(terms) for is_chinese, terms in runs if not is_chinese]


def telling_terms(terms: Sequence[str]) -> list[tuple[int, str]]:
    """Terms with their positions, but for the characters that a pair beside them implies."""
    pairs = {at for at, term in enumerate(terms) if _is_pair(term)}
    return [(at, term) for at, term in enumerate(terms) if not {at - 1, at + 1} & pairs]


def without_spaces_in_chinese(text: str) -> str:
    return _SPACE_IN_CHINESE.sub("", text)


def cut_into_words(words: str) -> str:
    """With spaces between the words of its Chinese."""
    runs = HAN.sub(lambda run: f" {' '.join(word for word, _ in tag_words(run[0]))} ", words)
    return " ".join(runs.split())


def query_words(words: str) -> list[str]:
    """What may have a sense of its own: the whole query, and each of its words."""
    words = " ".join(_with_signs_spelled(words).split())
    candidates = [words, *re.findall(r"\w+", cut_into_words(simplified(plain(words))))]
    return [word.lower() for key, word in {word_key(w): w for w in candidates}.items() if key]


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """What the forms and scripts of one word, or of one compound, have in common."""
    return " ".join(analyzer().analyze(_with_signs_spelled(simplified(plain(word)))))


def plain(text: str) -> str:
    return _POSSESSIVE.sub("", unicodedata.normalize("NFKC", text))


def simplified(text: str) -> str:
    return HAN.sub(lambda run: simplifier().convert(run[0]), text)


def folded(text: str) -> str:
    """Each character in its plain, simplified form, whatever its neighbours. Nothing moves."""
    return text if text.isascii() else text.translate(_FOLDED)


def matches_in(text: str, phrases: Iterable[Phrase]) -> list[Match]:
    """Where phrases stand in a text, in order."""
    text = folded(text)
    return sorted(
        (*found.span(), phrase) for phrase in phrases for found in _occurrences(text, phrase)
    )


def _occurrences(text: str, phrase: Phrase) -> Iterable[re.Match[str]]:
    pattern, at = _candidates(phrase), 0
    while found := pattern.search(text, at):
        if is_match := _is_match(found[0], phrase):
            yield found
        at = found.end() if is_match else found.start() + 1


@lru_cache(maxsize=1 << 16)
def _is_match(candidate: str, phrase: Phrase) -> bool:
    found = phrase_of(candidate, phrase.form)
    if phrase.form == Form.PREFIX:
        return "".join(found.terms).startswith(phrase.terms[0])
    return found == phrase


@lru_cache(maxsize=256)
def _candidates(phrase: Phrase) -> re.Pattern[str]:
    """A stem keeps its word's first letter, but for the accent. Other words need no stemming."""
    words = (term for term in phrase.terms if not (_is_pair(term) or term in _JOINERS.values()))
    parts = map(_candidate, words)
    return re.compile(r"(?:['’][sS]\b)?[\W_]*".join(parts))


def _candidate(term: str) -> str:
    if HAN.match(term):
        return term
    first = re.escape(term[0] + term[0].upper())
    word = rf"[{first}À-ÖØ-öø-ɏ](?<!{_LETTER}.)(?:(?:\+\+|#)(?![A-Za-z])|{_LETTER}*+)"
    return f"(?:&|{word})" if term == "and" else word


def _is_pair(term: str) -> bool:
    return len(term) == 2 and bool(HAN.match(term))


def _with_pairs(run: str) -> str:
    doubled = "".join([f"{character} {character} {character}" for character in run])
    return doubled[1:-1]


def _with_signs_spelled(text: str) -> str:
    text = text.replace("&", " and ")  # or AT&T would find "at T-Mobile"
    text = _BETWEEN_DIGITS.sub(lambda sign: f" {_JOINERS[sign[0]]} ", text)
    if "#" not in text and "++" not in text:
        return text
    return _SIGNED_LETTER.sub(lambda found: f"{found[1]}{_SIGN_NAMES[found[2]]} ", text)


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character, form = "", chr(code)
        while len(form) == 1 and form != character:  # a simplified form may have a simpler one
            character = form
            form = _VARIANTS.get(character) or simplified(unicodedata.normalize("NFKC", character))
        self[code] = character
        return character


_FOLDED = _Folded()
