"""Where a text has names, and of which kind."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from udfs.compiled.names import chinese_units, english_units
from udfs.context.name_spans import MAX_NAME_LENGTH, ORGANISATION, OTHER, PERSON, PLACE, Span
from udfs.context.names.tagger import Tagger, lexicons, shipped_tagger
from udfs.context.places.english_names import places_named, word_class
from udfs.context.places.gazetteer import candidates, table
from udfs.context.places.model import Found
from udfs.context.places.spelling import english_key
from udfs.context.prose import Prose

# The tagger's arrays grow with the text, so a long one is tagged in parts.
SEGMENTS_AT_A_TIME = 20_000
# The tokeniser parts "Suk-yeol" as it does "Obama-era".
_REST_OF_GIVEN_NAME = re.compile(
    r"(?:-(?!era|like|style|led|run|\w+(?:ed|ing)\b)[a-z]{1,6}\b){1,3}"
)
_REST_OF_FIRM = re.compile(r" (?:and|&) (?:Co|Sons)\b(?:\.?,? (?:Inc|Ltd)\b)?")
_BETWEEN_PLACES = (", ", " and ", ", and ", " or ", " in ")
_BEFORE_A_PERSON = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|President|CEO|said|says|[Tt]hanks)\.? $")
_AFTER_A_PERSON = re.compile(r",? (?:said|says|told|wrote|who)\b")
_STORM = re.compile('[台飓]风([“"「])?')
_BETWEEN_COMMAS = re.compile(r"[^,\s](?:[^,]*[^,\s])?")
ACRONYM_AFTER = re.compile(r" ?[(\[]([A-Z][A-Z\d&.-]{1,11})[)\]]")
_SETTLED = 0.7  # the least chance of a name whose kind the text has settled
_LIKELY = 0.55
_SURE_PLACE = 0.8  # Washington stays a place beside Denzel Washington
_FAMOUS, _WORLD_FAMOUS = 6.0, 6.7  # in units of a place's prominence


def english_spans(
    text: str, starts: np.ndarray, ends: np.ndarray, tagger: Tagger | None = None
) -> list[Span]:
    """`starts` and `ends` are those of the text's tokens."""
    units = english_units(text, starts, ends, *lexicons("en"))
    return _mended(text, (tagger or shipped_tagger("en")).spans(units, with_unsure=True))


def _mended(text: str, spans: list[Span]) -> list[Span]:
    """What the text itself settles, and the tagger has too few examples to learn."""
    kinds, firm_ends = {}, {}
    for start, end, kind, chance in spans:
        if kind != PLACE and (firm := _REST_OF_FIRM.match(text, end)):
            firm_ends[start] = firm.end()
            kinds[text[start:end]] = ORGANISATION
        elif kind == PERSON and chance > 0.5 and (space := text.rfind(" ", start, end)) > 0:
            kinds[text[space + 1 : end]] = PERSON
        elif kind in (ORGANISATION, PLACE) and (acronym := ACRONYM_AFTER.match(text, end)):
            is_its_own = kind == ORGANISATION or _is_a_country(acronym[1])
            kinds |= {acronym[1]: kind} if is_its_own else {}
    mended, done = [], 0
    for span in spans:
        start, end, kind, chance = span
        if start < done or end - start > MAX_NAME_LENGTH:
            continue
        name = text[start:end]
        known = kinds.get(name, kind)
        if start in firm_ends:
            span = Span(start, done := firm_ends[start], ORGANISATION, max(chance, _SETTLED))
        elif known != kind and (kind != PLACE or chance < _SURE_PLACE):
            span = Span(start, end, known, max(chance, _SETTLED))
        elif kind in (ORGANISATION, OTHER) and _is_a_country(name):
            span = Span(start, end, PLACE, max(chance, _SETTLED))
        elif kind == PLACE and _is_known_as_no_place(name):
            span = Span(start, end, OTHER, chance)
        elif kind == PERSON and (rest := _REST_OF_GIVEN_NAME.match(text, end)):
            span = Span(start, done := rest.end(), kind, chance)
        if "," in name:
            mended += split_at_commas(text, span)
        else:
            mended.append(span)
    return _with_likely_places(text, mended)


def _with_likely_places(text: str, spans: list[Span]) -> list[Span]:
    """A listed name of unclear kind is a place if it is one elsewhere, or stands beside one."""
    unclear = [
        at
        for at, (start, end, _, chance) in enumerate(spans)
        if not chance and places_named(text[start:end])
    ]
    places = {text[s.start : s.end] for s in spans if s.kind == PLACE} if unclear else set()
    for at in unclear:
        start, end, *_ = spans[at]
        pairs = pairwise(spans[max(0, at - 1) : at + 2])
        gaps = [(text[a.end : b.start], PLACE in (a.kind, b.kind)) for a, b in pairs]
        is_part = any(gap in ("", " ", "-") for gap, _ in gaps)
        is_beside = any(gap in _BETWEEN_PLACES and has_a_place for gap, has_a_place in gaps)
        if not is_part and (is_beside or text[start:end] in places):
            spans[at] = Span(start, end, PLACE, _LIKELY)
    return spans


@lru_cache(20_000)
def _is_a_country(name: str) -> bool:
    """By its name or its initials. Other names of countries are often those of their peoples."""
    key = name.lower().replace(".", "")
    return key in table("names-en") and any(
        at.place.kind == "country" and (name.isupper() or name == at.place.name)
        for at in candidates("en", key)[:1]
    )


@lru_cache(20_000)
def _is_known_as_no_place(name: str) -> bool:
    """Whether WordNet has it only for a people, a faith or the like: Saudi, Sami, Islam."""
    letters = set(word_class(english_key(name)))
    is_famous = any(at.prominence >= _FAMOUS for at in places_named(name)[:1])
    return bool(letters & {"A", "O"}) and not (letters & {"P", "N"} or is_famous)


def split_at_commas(text: str, span: Span) -> list[Span]:
    """Paris, Texas is two places."""
    if span.kind != PLACE:
        return [span]
    parts = _BETWEEN_COMMAS.finditer(text, span.start, span.end)
    return [span._replace(start=part.start(), end=part.end()) for part in parts]


def chinese_spans(prose: Prose, tagger: Tagger | None = None) -> list[Span]:
    spans: list[Span] = []
    for offset, part in _parts(prose.segments):
        found = (tagger or shipped_tagger("zh")).spans(chinese_units(part, *lexicons("zh")))
        spans += shifted(found, offset)
    return _without_false_people(prose.simplified, spans)


def _without_false_people(text: str, spans: list[Span]) -> list[Span]:
    """Storms and firms have names that read like people's: 台风杜苏芮, 特斯拉公司, 荆楚网."""
    kinds = {}
    is_quoted = {storm.end(): bool(storm[1]) for storm in _STORM.finditer(text)}
    for start, end, kind, _ in spans:
        if start in is_quoted and (kind == PERSON or is_quoted[start]):
            kinds[text[start:end]] = OTHER
        elif kind == ORGANISATION and text.endswith("公司", start, end):
            kinds[text[start : end - 2]] = ORGANISATION
        elif kind == PERSON and end - start > 2 and text[end - 1] in "网社报":
            kinds[text[start:end]] = ORGANISATION
    if not kinds:
        return spans
    return [
        span._replace(kind=kinds[name])
        if (name := text[span.start : span.end]) in kinds
        and (span.kind == PERSON or kinds[name] == OTHER)
        else span
        for span in spans
    ]


def _parts(segments: list[tuple[str, str]]) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """Each with its offset in the text. They end at a sentence's end, if one is near."""
    start = offset = 0
    while len(segments) - start > SEGMENTS_AT_A_TIME:
        stop = start + SEGMENTS_AT_A_TIME
        ends = (at for at in range(stop, (start + stop) // 2, -1) if segments[at - 1][0] in "。\n")
        stop = next(ends, stop)
        yield offset, (part := segments[start:stop])
        start, offset = stop, offset + sum(len(word) for word, _ in part)
    yield offset, segments[start:]


def shifted(spans: list[Span], offset: int) -> list[Span]:
    if not offset:
        return spans
    return [span._replace(start=span.start + offset, end=span.end + offset) for span in spans]


def places_among(spans: Sequence[Span]) -> list[Found]:
    return [Found(start, end, chance) for start, end, kind, chance in spans if kind == PLACE]


def without_software(text: str, spans: Sequence[Span], prose: Prose) -> list[Span]:
    """In a text on computing, Java and Tokio are no places, unless it names their country too.

    Nor are Rust and Kafka people, unless it names them in full.
    """
    doubtful = {s for s in spans if s.kind == PLACE and _may_be_software(text[s.start : s.end])}
    people = {text[s.start : s.end]: s for s in reversed(spans) if s.kind == PERSON}
    alone = {name for name in people if " " not in name}
    alone.difference_update(*(name.split() for name in people if " " in name) if alone else ())
    alone = {n for n in alone if _is_no_usual_name(n) and not _is_spoken_of(text, people[n])}
    if not (doubtful or alone) or not prose.is_about_computing:
        return list(spans)
    spans = [
        s._replace(kind=OTHER) if s.kind == PERSON and text[s.start : s.end] in alone else s
        for s in spans
    ]
    countries = {
        at.place.country
        for span in spans
        if span.kind == PLACE and span not in doubtful
        for at in places_named(text[span.start : span.end])[:1]
    }
    return [
        span._replace(kind=OTHER)
        if span in doubtful
        and not any(
            at.place.country in countries for at in places_named(text[span[0] : span[1]])[:1]
        )
        else span
        for span in spans
    ]


@lru_cache(20_000)
def _is_no_usual_name(name: str) -> bool:
    return not {"F", "S"} & set(word_class(english_key(name)))


def _is_spoken_of(text: str, span: Span) -> bool:
    """Whether a name's first use has a title, or words such as "said"."""
    before = _BEFORE_A_PERSON.search(text, max(0, span.start - 12), span.start)
    return bool(before or _AFTER_A_PERSON.match(text, span.end))


@lru_cache(20_000)
def _may_be_software(name: str) -> bool:
    if " " in name:
        return False
    key = english_key(name)
    # WordNet has Java as a language too, and Washington as a government.
    least = _WORLD_FAMOUS if "O" in word_class(key) else _FAMOUS
    return not any(
        at.place.kind == "country" or (at.prominence >= least and key == english_key(at.place.name))
        for at in places_named(name)[:1]
    )
