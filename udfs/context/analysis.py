"""The steps that read a text's context.

Each step is taken for all the texts before the next begins. Its model then stays in the
processor's cache, which saves about a sixth of the time.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from udfs.compiled.context import number_terms
from udfs.context.keywords import Candidate, propose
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
from udfs.context.senses.english import Scorer, choose_senses
from udfs.context.senses.mentions import Senses, english_senses
from udfs.context.terms import Uses, chinese_uses, english_uses, plain_terms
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
PASSAGES_AT_ONCE = 50
MAX_TITLE_LENGTH = 300
# The language of so short a text cannot be detected, so it is read as English.
_FEW_WORDS = re.compile(r"(?=.*[A-Za-z])[ -~]{1,30}")


class Text(NamedTuple):
    text: str
    language: str | None = None
    published: date | None = None
    title: str | None = None


@dataclass
class Analysis:
    """What a text shows by itself. Its keywords also depend on the crawl, and are chosen later."""

    prose: Prose
    language: str
    title: str
    spans: list[Span] = field(default_factory=list)
    passage_senses: list[Senses] = field(default_factory=list)
    uses: Uses = field(default_factory=lambda: Uses([], []))
    candidates: list[Candidate] = field(default_factory=list)
    times: list[TimeMention] = field(default_factory=list)
    places: list[PlaceMention] = field(default_factory=list)
    names: list[NameMention] = field(default_factory=list)

    @property
    def senses(self) -> Senses:
        return Senses.joined(self.passage_senses)

    def distinct_terms(self) -> list[str]:
        """The crawl counts how many stories have each of these."""
        phrases = [candidate[0] for candidate in self.candidates]
        return list(dict.fromkeys(number_terms(self.uses.terms)[0] + phrases))


class _Passage(NamedTuple):
    analysis: Analysis
    offset: int
    text: str


def analyse(texts: Sequence[Text], score: Scorer) -> list[Analysis]:
    """No text affects the analysis of another."""
    analyses = [
        Analysis(prose_of(each.text), _language_of(each), (each.title or "")[:MAX_TITLE_LENGTH])
        for each in texts
    ]
    passages = [some for each in analyses if each.language == "en" for some in _passages(each)]
    for start in range(0, len(passages), PASSAGES_AT_ONCE):
        _read_english(passages[start : start + PASSAGES_AT_ONCE], score)
    _read_chinese([each for each in analyses if each.language == "zh"])
    for each in analyses:
        if each.language not in LANGUAGES:
            each.uses = Uses(plain_terms(each.prose.text), [])
        each.candidates = propose(with_phrases(each.uses, each.title.lower()), each.title.lower())
    for each, text in zip(analyses, texts, strict=True):
        each.times = find_times(each.prose.text, each.language, text.published)
    for each in analyses:
        each.places = places_at(places_among(each.spans), each.prose, each.language)
    for each in analyses:
        each.names = names_at(each.spans, each.prose, each.language)
    return analyses


def _language_of(text: Text) -> str:
    language = primary_language(text.language or "")
    if language not in ("", "und", "unknown"):
        return language
    return "en" if _FEW_WORDS.fullmatch(text.text) else detect_language(text.text) or "und"


def _read_chinese(analyses: list[Analysis]) -> None:
    segmented = [(each, read_chinese(each.prose)) for each in analyses]
    for each, words in segmented:
        each.spans += with_brands(each.prose.simplified, words, chinese_spans(each.prose))
        mark_names(each.prose.simplified, words, each.spans)
    for each, words in segmented:
        each.passage_senses.append(chinese_senses(each.prose.text, words))
    for each, words in segmented:
        each.uses, each.title = chinese_uses(words, each.prose), simplify(each.title)


def _read_english(passages: list[_Passage], score: Scorer) -> None:
    tagged = [tag_english(passage.text) for passage in passages]
    named = [
        without_software(text, english_spans(text, words.starts, words.ends), each.prose)
        for (each, _, text), words in zip(passages, tagged, strict=True)
    ]
    joined = []
    for (each, offset, text), tokens, spans in zip(passages, tagged, named, strict=True):
        each.spans += shifted(spans, offset)
        words, ruled_out = read_english(text, tokens, spans)
        mark_software(words, each.prose)
        joined.append((words, ruled_out))
    for (each, offset, _), (words, ruled_out) in zip(passages, joined, strict=True):
        chosen, beliefs = choose_senses(words, score, ruled_out)
        each.passage_senses.append(english_senses(each.prose.text, offset, words, chosen, beliefs))
    for (each, _, text), (words, _) in zip(passages, joined, strict=True):
        terms, joins = english_uses(words, text, each.prose.code_words)
        each.uses.joins.extend([len(each.uses.terms) + at for at in joins])
        each.uses.terms.extend(terms)


def _passages(analysis: Analysis) -> Iterator[_Passage]:
    """Cut at a line's end if there is one, or else at a sentence's or a word's."""
    text, start = analysis.prose.text, 0
    while start < len(text):
        end = start + PASSAGE_LENGTH
        if end < len(text):
            cuts = (
                text.rfind(mark, end - PASSAGE_LENGTH // 2, end) for mark in ("\n", "。", ". ", " ")
            )
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield _Passage(analysis, start, text[start:end])
        start = end
