"""English spans that may be places."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

from udfs.context.places import vocabulary
from udfs.context.places.english_features import aspects_of, name_features
from udfs.context.places.english_names import WORD, word_class
from udfs.context.places.gazetteer import candidates, prominence, table
from udfs.context.places.scoring import Span, named
from udfs.context.places.spelling import english_key
from udfs.context.prose import Prose
from udfs.context.words.frequencies import zipf

_JOINER = r"(?:of the|of|de la|de|del|da|do|es|el|al|la|le|au|en|sur|am|upon|on|and)"
_MAX_WORDS = 6
_RUN = re.compile(rf"{WORD}(?:(?:['’]s)?[ -](?:{_JOINER}[ -]|d['’])?{WORD}){{0,11}}")
_WORDS = re.compile(WORD)
_GOING_TO = re.compile(r" (?:in|to|from|near|between|of) (?=([a-z]{3,})( [a-z]{3,})?)")
_STARTS_A_WORD, _ENDS_A_WORD = re.compile(r"(?<![\w@/.-])"), re.compile(r"(?![\w@/-]|\.\w)")
_KIND_AFTER = re.compile(rf" (?:{'|'.join(sorted(vocabulary.LAST_WORDS))})s?\b")

# A name in lower case is believed only of a place this prominent.
_MIN_PROMINENCE_IN_LOWER_CASE = 5.7
_MIN_TOWN_IN_LOWER_CASE, _MAX_TOWN_ZIPF = 4.0, 4.2
_WHOLE = 6.0
# Each is a search of the whole text.
_MAX_LOWER_CASE_NAMES = 30


def english_spans(prose: Prose) -> Iterator[Span]:
    text, words = prose.text, prose.words
    runs = [(run.start(), run[0]) for run in _RUN.finditer(text)]
    people = {surname for _, run in runs if " " in run and (surname := _surname(run))}
    # A name that the text puts after "in" once is likelier a place wherever else it stands.
    located = Counter(
        run for offset, run in runs if text.endswith(vocabulary.AT_A_PLACE, 0, offset)
    )
    for offset, run in runs:
        for start, end, is_known in _parts(run):
            start, end = offset + start, offset + end
            name = text[start:end]
            elsewhere = located[name] > text.endswith(vocabulary.AT_A_PLACE, 0, start)
            if (
                is_known
                or elsewhere
                or text.endswith(vocabulary.BEFORE_A_NEW_PLACE, 0, start)
                or _KIND_AFTER.match(text, end)
            ):
                aspects = aspects_of(text, start, end, people)
                if name.lower() in words:
                    aspects.append((named, "in-lower-case-elsewhere"))
                if elsewhere:
                    aspects.append((named, f"located-elsewhere,{name_features(name)[0]}"))
                yield Span(start, end, aspects)
    yield from _lower_case_spans(prose)


def _lower_case_spans(prose: Prose) -> Iterator[Span]:
    """A well-known name anywhere, and any town's where a text with few capitals goes to it."""
    text, words = prose.text, prose.words
    names = set(_lower_case_names() & words)
    if "i" in words or text[:1].islower():
        for place in _GOING_TO.finditer(text):
            for name in (place[1] + (place[2] or ""), place[1]):
                is_a_word = re.search(r"[\dcF]", word_class(name)) or zipf(name) > _MAX_TOWN_ZIPF
                if prominence("en", name) >= _MIN_TOWN_IN_LOWER_CASE and not is_a_word:
                    names.add(name)
    for name in sorted(names)[:_MAX_LOWER_CASE_NAMES]:
        for start, end in prose.spans_of(name):
            if _STARTS_A_WORD.match(text, start) and _ENDS_A_WORD.match(text, end):
                yield Span(start, end, aspects_of(text, start, end, set()))


@cache
def _lower_case_names() -> frozenset[str]:
    return frozenset(
        word
        for word, classes in table("words-en").items()
        if "P" in classes
        and len(word) > 3
        and word.isalpha()
        and not re.search(r"[\dc]", classes)
        and prominence("en", word) >= _MIN_PROMINENCE_IN_LOWER_CASE
    )


@lru_cache(maxsize=16384)
def _surname(run: str) -> str | None:
    """The last word of a run that reads as a person's name."""
    *others, last = run.split(" ")
    if last.lower() in vocabulary.LAST_WORDS or candidates("en", english_key(run)):
        return None
    before = others[-1].lower()
    return last if before in vocabulary.TITLES or "F" in word_class(before) else None


def _is_everyday(name: str) -> bool:
    """Words such as "In", "Of" and "As" are towns or state codes too, but are not worth scoring."""
    return len(name) <= 3 and name.istitle() and "3" in word_class(name.lower())


def _is_in_wordnet(key: str) -> bool:
    classes = word_class(key)
    return "P" in classes or "N" in classes


@lru_cache(maxsize=16384)
def _parts(run: str) -> tuple[tuple[int, int, bool], ...]:
    """The stretches of a run of capitalised words to try, and whether each looks like a place."""
    words = [word.span() for word in _WORDS.finditer(run)]
    names, parts = table("names-en"), []
    for first, (start, first_end) in enumerate(words):
        for last, (last_start, end) in enumerate(words[first : first + _MAX_WORDS], first):
            key = english_key(run[start:end])
            opens = first == 0 or run[words[first - 1][1] : start] != " "
            closes = last == len(words) - 1 or run[end : words[last + 1][0]] != " "
            if len(key) < 2 or (key.startswith("the ") and key not in names):
                continue
            is_code = len(key) == 2 and f",{key}" in names and not _is_everyday(run[start:end])
            if (
                is_code
                or (key in names and not _is_everyday(run[start:end]))
                or _is_in_wordnet(key)
            ):
                parts.append((start, end, True))
            elif first < last and closes and (opens or first == 1) and " and " not in key:
                opening, ending = run[start:first_end].lower(), run[last_start:end].lower()
                shaped = (
                    ending in vocabulary.LAST_WORDS
                    or opening.rstrip(".") in vocabulary.FIRST_WORDS | vocabulary.COMPASS
                )
                parts.append((start, end, shaped))
            elif opens and closes and not (first == last and re.search("[23AF]", word_class(key))):
                parts.append((start, end, False))
    # Tobago is not tried inside Trinidad and Tobago.
    whole = [(a, b) for a, b, _ in parts if prominence("en", english_key(run[a:b])) >= _WHOLE]
    return tuple(
        part
        for part in parts
        if not any(a <= part[0] and part[1] <= b and (a, b) != part[:2] for a, b in whole)
    )
