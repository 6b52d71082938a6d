"""Read a text's context."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from udfs.compiled.context import number_terms
from udfs.context.keywords import Candidate, Keyword, choose, context_words_of, propose
from udfs.context.name_spans import Span
from udfs.context.names.model import NameMention
from udfs.context.names.resolution import names_at
from udfs.context.names.spans import (
    chinese_spans,
    english_spans,
    places_among,
    shifted,
    without_software,
)
from udfs.context.phrases import with_phrases
from udfs.context.places import PlaceMention, places_at
from udfs.context.prose import Prose, prose_of
from udfs.context.senses.chinese import chinese_senses
from udfs.context.senses.english import Scorer, choose_senses, load_scorer
from udfs.context.senses.mentions import NO_SENSES, Sense, Senses, english_senses
from udfs.context.terms import Term, Uses, chinese_uses, english_uses, plain_terms
from udfs.context.times import TimeMention, find_times
from udfs.context.words.brands import with_brands
from udfs.context.words.chinese import read_chinese
from udfs.context.words.chinese_names import mark_names
from udfs.context.words.english import read_english, tag_english
from udfs.context.words.names import mark_software
from udfs.language.detect import detect_language, primary_language
from udfs.language.han import simplify

LANGUAGES = ("en", "zh")
# The arrays for choosing senses grow with the text, so a book is read a chapter's worth at a time.
PASSAGE_LENGTH = 30_000
MAX_TITLE_LENGTH = 300
# The language of so short a text cannot be detected, so it is read as English.
_FEW_WORDS = re.compile(r"(?=.*[A-Za-z])[ -~]{1,30}")


@dataclass(frozen=True)
class Context:
    language: str
    keywords: list[Keyword]
    context_words: list[str]
    senses: list[Sense]
    times: list[TimeMention]
    places: list[PlaceMention]
    names: list[NameMention]


@dataclass(frozen=True)
class Analysis:
    """What a text shows by itself. Its keywords also depend on the crawl, and are chosen later."""

    language: str
    candidates: list[Candidate]
    senses: Senses
    times: list[TimeMention]
    places: list[PlaceMention]
    names: list[NameMention]
    uses: list[Term]

    def distinct_terms(self) -> list[str]:
        """The crawl counts how many stories have each of these."""
        phrases = [candidate[0] for candidate in self.candidates]
        return list(dict.fromkeys(number_terms(self.uses)[0] + phrases))


def read_context(
    text: str,
    *,
    language: str | None = None,
    published_at: datetime | date | str | None = None,
    method: str = "default",
    model: str | None = None,
    title: str | None = None,
) -> Context:
    """The keywords, word senses, times, places and names of a text.

    Languages other than English and Chinese get keywords alone. Times such as "last Tuesday" are
    resolved against `published_at`. `method` and `model` are those of `disambiguate`. The words of
    `title` make likelier keywords.
    """
    if not isinstance(text, str):
        raise TypeError(f"Expected the text as str, found {type(text).__name__}.")
    if not isinstance(title, str | None):
        raise TypeError(f"Expected the title as str, found {type(title).__name__}.")
    found = analyse(text, language, _moment(published_at), load_scorer(method, model), title)
    return Context(
        found.language,
        choose(found.candidates),
        context_words_of(found.candidates),
        found.senses.as_list(),
        found.times,
        found.places,
        found.names,
    )


def analyse(
    text: str, language: str | None, published: date | None, score: Scorer, title: str | None = None
) -> Analysis:
    language = primary_language(language or "")
    if language in ("", "und", "unknown"):
        language = "en" if _FEW_WORDS.fullmatch(text) else detect_language(text) or "und"
    prose, title = prose_of(text), (title or "")[:MAX_TITLE_LENGTH]
    if language in LANGUAGES:
        times = find_times(prose.text, language, published)
        if language == "zh":
            spans, senses, uses = _read_chinese(prose)
            title = simplify(title)
        else:
            spans, senses, uses = _read_english(prose, score)
    else:
        senses, times, spans = NO_SENSES, [], []
        uses = Uses(plain_terms(prose.text), [])
    candidates = propose(with_phrases(uses, title.lower()), title.lower())
    places = places_at(places_among(spans), prose, language)
    names = names_at(spans, prose, language)
    return Analysis(language, candidates, senses, times, places, names, uses.terms)


def _read_chinese(prose: Prose) -> tuple[Sequence[Span], Senses, Uses]:
    words = read_chinese(prose)
    spans = with_brands(prose.simplified, words, chinese_spans(prose))
    mark_names(prose.simplified, words, spans)
    return spans, chinese_senses(prose.text, words), chinese_uses(words, prose)


def _read_english(prose: Prose, score: Scorer) -> tuple[Sequence[Span], Senses, Uses]:
    spans, senses, uses = [], [], Uses([], [])
    for offset, passage in _passages(prose.text):
        words = tag_english(passage)
        found = without_software(passage, english_spans(passage, words.starts, words.ends), prose)
        spans += shifted(found, offset)
        words, ruled_out = read_english(passage, words, found)
        mark_software(words, prose)
        chosen, beliefs = choose_senses(words, score, ruled_out)
        senses.append(english_senses(prose.text, offset, words, chosen, beliefs))
        terms, joins = english_uses(words, passage, prose.code_words)
        uses.joins.extend([len(uses.terms) + at for at in joins])
        uses.terms.extend(terms)
    return spans, Senses.joined(senses), uses


def _passages(text: str) -> Iterator[tuple[int, str]]:
    """Cut at a line's end if there is one, or else at a sentence's or a word's."""
    start = 0
    while start < len(text):
        end = start + PASSAGE_LENGTH
        if end < len(text):
            cuts = (
                text.rfind(mark, end - PASSAGE_LENGTH // 2, end) for mark in ("\n", "。", ". ", " ")
            )
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield start, text[start:end]
        start = end


def _moment(published_at: datetime | date | str | None) -> date | None:
    if published_at is None or isinstance(published_at, date):
        # pandas' NaT is a datetime that equals nothing.
        return published_at if published_at == published_at else None
    if not isinstance(published_at, str):
        raise TypeError(f"published_at must be a datetime, date or str, not {published_at!r}.")
    try:
        has_clock = len(published_at) > len("2008-05-12")
        return (datetime if has_clock else date).fromisoformat(published_at)
    except ValueError:
        raise ValueError(
            f"published_at must be in ISO form, such as 2008-05-12 or 2008-05-12T14:28+08:00, "
            f"not {published_at!r}."
        ) from None
