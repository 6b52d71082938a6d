"""The features by which the model judges an English span."""

import re
from functools import lru_cache

from udfs.context.places import vocabulary
from udfs.context.places.english_names import REGION_AFTER, places_named, word_class
from udfs.context.places.gazetteer import candidates
from udfs.context.places.resolution import within
from udfs.context.places.scoring import Aspect, named
from udfs.context.places.spelling import english_key
from udfs.context.words.forms import ENTRY, forms_of
from udfs.context.words.frequencies import zipf
from udfs.context.words.wordnet import NO_ENTRY, wordnet

_TOKENS = re.compile(r"['’]s\b|\w+|[^\w ]")


@lru_cache(maxsize=16384)
def _usual_lexfile(word: str) -> str:
    """The class of a word's usual meaning, such as person, place or verb of speech."""
    lexicon = wordnet()
    entries = [entry for entry in forms_of([word])[0, ENTRY:].tolist() if entry != NO_ENTRY]
    if not entries or zipf(word) > 6:
        return "-"
    entry = max(entries, key=lexicon.entry_count.item)
    return str(lexicon.lexfile[lexicon.sense_synset[lexicon.first_sense[entry]]])


@lru_cache(maxsize=16384)
def name_features(name: str) -> tuple[str, tuple[str, ...]]:
    """A coarse class of the name, to pair with its context, and the features of the name alone."""
    key = english_key(name)
    words, classes = key.split() or [""], word_class(key)
    found = candidates("en", key)
    size = min(int(found[0].prominence), 7) if found else 0
    kind = found[0].place.kind if found else "near" if places_named(name) else "none"
    case = "upper" if name.isupper() else "lower" if name.islower() else "title"
    case = "mixed" if len(words) == 1 and case == "title" and not name.istitle() else case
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
    if len(words) == 1:
        # A word that is far commoner than its town is large must mean something else.
        features += [f"rank={int(zipf(key))},{known}", f"rank,size={int(zipf(key) * 2)},{size}"]
    if found and english_key(found[0].place.name) != key:
        features.append(f"alias={kind},{'P' in classes}")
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
        return (
            f"{side}={word}",
            f"{side}:{shape}",
            f"{side}:{role},{shape},{group}",
            f"{side}:class={_usual_lexfile(word)}",
        )
    if not token.isalpha():  # A postcode, as in London E17.
        return f"{side}:digit", f"{side}:code"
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
        f"{side}:capital,class={_usual_lexfile(word)}",
        *(f"{side}:capital,{mark}" for mark in classes or "-"),
    )


def _own_features(name: str) -> tuple[str, ...]:
    return name_features(name)[1]


def aspects_of(text: str, start: int, end: int, people: set[str]) -> list[Aspect]:
    name = text[start:end]
    group = name_features(name)[0]
    left = ["", "", *_TOKENS.findall(text, max(0, start - 22), start)]
    right = [*_TOKENS.findall(text, end, end + 22), "", ""]
    if left[-1] == "." and (left[-2].lower() in vocabulary.TITLES or len(left[-2]) == 1):
        left[-1] = "Mr"
    features = []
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
    if left[-1] in ("the", "of", "in", "to", "at", "from", "for"):
        features.append(f"before2:class={_usual_lexfile(left[-2].lower())} {left[-1]}")
    edges = [
        (token[:1].isalnum() and ("A" if token[0].isupper() else "a")) or token
        for token in (left[-1], right[0])
    ]
    features.append(f"between={edges[0].strip()} {edges[1].strip()},{group[:3]}")
    if name in people:
        features += ["surname-here", f"surname-here,{group}"]
    return [
        (_own_features, name),
        (_neighbour_features, "before", left[-1], group),
        (_neighbour_features, "after", right[0], group),
        (named, *features),
    ]
