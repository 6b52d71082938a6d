"""English spans that may be places, and the features by which the model judges them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

from udfs.context.places import vocabulary
from udfs.context.places.gazetteer import Candidate, candidates, prominence, table
from udfs.context.places.resolution import within
from udfs.context.places.scoring import Span
from udfs.context.places.spelling import english_key

_CAPITAL = "A-ZÀ-ÖØ-ÞĀ-Ž"
# The look-behind comes second so that the engine can skip ahead to a capital.
_WORD = (
    rf"[{_CAPITAL}](?<![\w@/].)(?:\.(?:[A-Z]\b\.?)+|(?<=[SMF])t\."
    r"|[^\W\d_]*(?:['’](?!s\b)[^\W\d_]+)?)"
)
_JOINER = r"(?:of the|of|de la|de|del|da|do|es|el|al|la|le|au|en|sur|am|upon|on|and)"
_MAX_WORDS = 6
_RUN = re.compile(rf"{_WORD}(?:(?:['’]s)?[ -](?:{_JOINER}[ -]|d['’])?{_WORD}){{0,11}}")
_WORDS = re.compile(_WORD)
_LOWER_WORDS = re.compile(r"(?<![\w@/.-])[a-z]{4,}(?![\w@/-]|\.\w)")
_TOKENS = re.compile(r"['’]s\b|\w+|[^\w ]")
REGION_AFTER = re.compile(rf" ?, ({_WORD}(?: {_WORD})?)")

# A name in lower case is believed only of a place this prominent.
_MIN_PROMINENCE_IN_LOWER_CASE = 5.7


@lru_cache(maxsize=16384)
def word_class(word: str) -> str:
    """Letters for what else a word is; tools/places/lexicon.py explains them."""
    return table("words-en").get(word)


@lru_cache(maxsize=16384)
def places_named(name: str) -> tuple[Candidate, ...]:
    """The places that a name may mean, through "northern Iraq" and "Hebei Province" too."""
    key = english_key(name)
    if len(key) == 2 and (found := candidates("en", f",{key}")):
        return candidates("en", key) + found
    if found := candidates("en", key):
        return found
    first, _, rest = key.partition(" ")
    head, _, last = key.rpartition(" ")
    if first == "the" or (first in vocabulary.DIVISIONS and rest.startswith("of ")):
        return candidates("en", rest.removeprefix("of "))
    if last in vocabulary.DIVISIONS and head not in vocabulary.COMPASS:
        found = candidates("en", head)
        divisions = tuple(entry for entry in found if entry.place.kind.startswith("admin"))
        return found if last == "city" else divisions or found
    found = candidates("en", rest) if first in vocabulary.COMPASS else ()
    return tuple(entry for entry in found if entry.prominence >= 5.5)


def english_spans(text: str) -> Iterator[Span]:
    runs = [(run.start(), run[0]) for run in _RUN.finditer(text)]
    people = {surname for _, run in runs if " " in run and (surname := _surname(run))}
    # A name that the text puts after "in" once is likelier a place wherever else it stands.
    located = Counter(
        run for offset, run in runs if text.endswith(vocabulary.AT_A_PLACE, 0, offset)
    )
    words = set(text.replace(",", " ").replace(".", " ").split())
    for offset, run in runs:
        for start, end, is_known in _parts(run):
            start, end = offset + start, offset + end
            times_located = located.get(text[start:end], 0)
            elsewhere = times_located > 0 and times_located > text.endswith(
                vocabulary.AT_A_PLACE, 0, start
            )
            if is_known or elsewhere or text.endswith(vocabulary.BEFORE_A_NEW_PLACE, 0, start):
                features = _features(text, start, end, people)
                if text[start:end].lower() in words:
                    features.append("in-lower-case-elsewhere")
                if elsewhere:
                    features.append(f"located-elsewhere,{_name_features(text[start:end])[0]}")
                yield Span(start, end, features)
    if in_lower_case := _lower_case_names() & words:
        for word in _LOWER_WORDS.finditer(text):
            if word[0] in in_lower_case:
                yield Span(*word.span(), _features(text, *word.span(), people))


@cache
def _lower_case_names() -> frozenset[str]:
    return frozenset(
        word
        for word, classes in table("words-en").items()
        if "P" in classes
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
    return tuple(parts)


@lru_cache(maxsize=16384)
def _name_features(name: str) -> tuple[str, tuple[str, ...]]:
    """A coarse class of the name, to pair with its context, and the features of the name alone."""
    key = english_key(name)
    words, classes = key.split() or [""], word_class(key)
    found = candidates("en", key)
    size = min(int(found[0].prominence), 7) if found else 0
    kind = found[0].place.kind if found else "near" if places_named(name) else "none"
    case = "upper" if name.isupper() else "lower" if name.islower() else "title"
    common = next((mark for mark in classes if mark.isdigit() or mark == "c"), "")
    personal = "F" in classes or "S" in classes or "H" in classes
    known = "big" if size >= 6 or ("P" in classes and size) else "small" if size else "none"
    features = [
        "bias",
        f"name={key}",
        f"kind={kind}",
        f"size={size}",
        f"kind,size={kind},{size}",
        f"case={case},{known},{min(len(key), 4)},{'.' in name}",
        f"words={min(len(words), 4)},{known}",
        f"common={common},{known}",
        f"personal={personal},{known}",
        *(f"is={mark}" for mark in classes),
        *(f"is={mark},{known}" for mark in classes),
    ]
    if len(words) > 1:
        features += [f"first={words[0]}", f"last={words[-1]}"]
        features += [f"first-is={mark},{known}" for mark in word_class(words[0])]
        features += [f"last-is={mark},{known}" for mark in word_class(words[-1])]
        features += [
            f"place-first={words[0] in vocabulary.FIRST_WORDS},"
            f"{words[0] in vocabulary.COMPASS},{kind}",
            f"place-last={words[-1] in vocabulary.LAST_WORDS},{known}",
        ]
    elif not classes:
        features += [f"ending={key[-3:]}", f"ending={key[-2:]}", f"new-word={known}"]
    return known + ("?" if common or personal else ""), tuple(features)


@lru_cache(maxsize=16384)
def _neighbour_features(side: str, token: str, group: str) -> tuple[str, ...]:
    word = token.lower()
    if not token[:1].isupper():
        role = (
            "locative"
            if word in vocabulary.LOCATIVES
            else "speech"
            if word in vocabulary.SPEECH
            else "other"
        )
        role = (
            "compass"
            if word in vocabulary.COMPASS
            else "place"
            if word in vocabulary.LAST_WORDS
            else role
        )
        shape = "digit" if word[:1].isdigit() else "lower" if word.isalpha() else "mark"
        word = {"\n": "", "\t": "", "\r": "", "’s": "'s"}.get(word, word)
        return f"{side}={word}", f"{side}:{shape}", f"{side}:{role},{shape},{group}"
    classes = word_class(word)
    role = (
        "title"
        if word in vocabulary.TITLES
        else "place"
        if word in vocabulary.LAST_WORDS
        else "other"
    )
    role = (
        "compass"
        if word in vocabulary.COMPASS
        else "locative"
        if word in vocabulary.LOCATIVES
        else role
    )
    return (
        f"{side}={word}",
        f"{side}:capital",
        f"{side}:capital,{group}",
        f"{side}:capital,{role}",
        *(f"{side}:capital,{mark}" for mark in classes or "-"),
    )


def _features(text: str, start: int, end: int, people: set[str]) -> list[str]:
    name = text[start:end]
    group, own = _name_features(name)
    left = ["", "", *_TOKENS.findall(text, max(0, start - 22), start)]
    right = [*_TOKENS.findall(text, end, end + 22), "", ""]
    if left[-1] == "." and (left[-2].lower() in vocabulary.TITLES or len(left[-2]) == 1):
        left[-1] = "Mr"
    features = [
        *own,
        *_neighbour_features("before", left[-1], group),
        *_neighbour_features("after", right[0], group),
    ]
    if left[-1] in ("the", "of", ",", "and"):
        features.append(f"before2={left[-2].lower().strip()} {left[-1]}")
        if left[-2][:1].isupper():
            features.append(f"joined-before={left[-1]},{bool(places_named(left[-2]))}")
            features.append(f"joined-before={left[-1]},{bool(places_named(left[-2]))},{group}")
    if right[0] in ("of", ",", "and", "-", "(") and right[1][:1].isupper():
        features.append(f"joined-after={right[0]},{bool(places_named(right[1]))}")
    if region := REGION_AFTER.match(text, end):
        if within(places_named(name), places_named(region[1])):
            features.append("its-region-follows")
        elif any(
            entry.place.kind in ("country", "admin1") for entry in places_named(region[1])[:1]
        ):
            features.append(f"a-region-follows,{group}")
    if name in people:
        features += ["surname-here", f"surname-here,{group}"]
    return features
