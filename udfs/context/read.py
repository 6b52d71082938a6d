"""Read a text's context."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from udfs.context.keywords import Candidate, Keyword, choose, context_words_of, propose
from udfs.context.places import PlaceMention, places_in
from udfs.context.places.confidence import crawl_term
from udfs.context.prose import prose_of
from udfs.context.senses.chinese import chinese_mentions
from udfs.context.senses.english import Scorer, choose_senses, load_scorer
from udfs.context.senses.mentions import Sense, english_mentions
from udfs.context.terms import Term, chinese_terms, english_terms, plain_terms
from udfs.context.times import TimeMention, find_times
from udfs.context.words.chinese import read_chinese
from udfs.context.words.english import read_english
from udfs.language.detect import detect_language, primary_language

LANGUAGES = ("en", "zh")
# The arrays for choosing senses grow with the text, so a book is read a chapter's worth at a time.
PASSAGE_LENGTH = 30_000
# So few tell nothing of their language, and are tried as English.
_FEW_WORDS = re.compile(r"(?=.*[A-Za-z])[ -~]{1,30}")


@dataclass(frozen=True)
class Context:
    language: str
    keywords: list[Keyword]
    context_words: list[str]
    senses: list[Sense]
    times: list[TimeMention]
    places: list[PlaceMention]


@dataclass(frozen=True)
class Reading:
    """A context, with what a crawl needs to weigh its keywords anew."""

    context: Context
    candidates: list[Candidate]
    terms: list[str]


def read_context(
    text: str,
    *,
    language: str | None = None,
    published_at: datetime | date | str | None = None,
    method: str = "default",
    model: str | None = None,
) -> Context:
    """The keywords, word senses, times and places of a text.

    Languages other than English and Chinese get keywords alone. Times such as "last Tuesday" are
    resolved against `published_at`. `method` and `model` are those of `disambiguate`.
    """
    if not isinstance(text, str):
        raise TypeError(f"Expected the text as str, found {type(text).__name__}.")
    return read(text, language, _moment(published_at), load_scorer(method, model)).context


def read(text: str, language: str | None, published: date | None, score: Scorer) -> Reading:
    language = primary_language(language or "")
    if language in ("", "und", "unknown"):
        language = "en" if _FEW_WORDS.fullmatch(text) else detect_language(text) or "und"
    prose = prose_of(text)
    if language in LANGUAGES:
        senses, terms = _senses_and_terms(prose.text, language, score)
        times, places = find_times(prose.text, language, published), places_in(prose, language)
    else:
        senses, times, places = [], [], []
        terms = plain_terms(prose.text)
    candidates = propose(terms)
    keywords, context_words = choose(candidates), context_words_of(candidates)
    context = Context(language, keywords, context_words, senses, times, places)
    words = [term.word for term in terms] + [crawl_term(place.text) for place in places]
    return Reading(context, candidates, list(dict.fromkeys(words)))


def _senses_and_terms(text: str, language: str, score: Scorer) -> tuple[list[Sense], list[Term]]:
    senses: list[Sense] = []
    terms: list[Term] = []
    for offset, passage in _passages(text):
        if language == "zh":
            segmented = read_chinese(passage)
            found = chinese_mentions(passage, segmented)
            terms += chinese_terms(segmented)
        else:
            words = read_english(passage)
            found = english_mentions(passage, words, *choose_senses(words, score))
            terms += english_terms(words)
        if offset:
            found = [s._replace(start=s.start + offset, end=s.end + offset) for s in found]
        senses += found
    return senses, terms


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
