"""Labelled texts, and the labels that each allows the tagger's units."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from udfs.compiled.names import ALONE, BEGINS, ENDS, INSIDE, LABELS, POSITIONS, Units
from udfs.context.name_spans import KINDS, ORGANISATION, OTHER, PERSON, PLACE, Span
from udfs.context.names.spans import split_at_commas
from udfs.context.places import look_up
from udfs.language.han import simplify

NO_NAME = 1 << LABELS
ANYTHING = 2 * NO_NAME - 1
# A name that the teacher is less sure of may have any label.
MIN_TEACHER_CHANCE = 0.7
# The characters after a place that may be more of it.
PLACE_REACH = 4
_CHINESE_TITLE = re.compile(
    "(?<=.)(?:先生|女士|小姐|老师|教授|医生|书记|经理|主任|主席|副?总理?|[部局市校院]长)$"
)
_MARKED = re.compile(r"([^\[]*)(?:\[(.+?)\|(\w+)\])?")
_ALL_HAN = re.compile("[\u3400-\u9fff·]+")


def of_kind(kind: int) -> int:
    return (1 << POSITIONS) - 1 << POSITIONS * kind


@dataclass(frozen=True)
class Example:
    text: str
    spans: list[Span]
    # The parts of the text that were labelled, and what they may have outside the spans.
    labelled: list[tuple[int, int]]
    elsewhere: int = NO_NAME
    id: str = ""


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def taught(path: Path, language: str) -> Iterator[Example]:
    """From the output of teach_english.py or teach_chinese.py."""
    for row in read_rows(path):
        spans = sorted(
            Span(span["start"], span["end"], KINDS.index(span["value"]), span.get("chance", 1))
            for span in row["spans"]
        )
        mend = _mended_english if language == "en" else _mended_chinese
        yield Example(row["text"], list(mend(row["text"], spans)), row["labelled"])


def _mended_english(text: str, spans: Iterable[Span]) -> list[Span]:
    """The English teacher cuts a name at a hyphen or an initial: "Ben Murray" and "Bruce"."""
    mended: list[Span] = []
    for span in spans:
        last = mended[-1] if mended else None
        if last and last.kind == span.kind == PERSON and _is_one_name(text, last, span):
            mended[-1] = Span(last.start, span.end, PERSON, max(last.chance, span.chance))
        else:
            mended += split_at_commas(text, span)
    return mended


def _is_one_name(text: str, first: Span, second: Span) -> bool:
    ends_in_an_initial = first.end == first.start + 1 or text[first.end - 2] in " ."
    is_close = text[first.end : second.start] in ("", "-", ". ")
    return is_close and (text[first.end] != "." or ends_in_an_initial)


def _mended_chinese(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """The Chinese teacher takes a title into a name, and calls most Latin words people."""
    for span in spans:
        name = text[span.start : span.end]
        if span.kind == PERSON and (title := _CHINESE_TITLE.search(name)):
            yield span._replace(end=span.start + title.start())
        elif _ALL_HAN.fullmatch(name) or (span.kind == ORGANISATION and name.isalnum()):
            yield span
        else:
            yield span._replace(chance=0)


def gold(folder: Path, language: str) -> Iterator[Example]:
    """names-* and places-* label the same documents, but for some that have no place labels."""
    places = {row["id"]: row for row in read_rows(folder / f"places-{language}" / "gold.jsonl")}
    for row in read_rows(folder / f"names-{language}" / "gold.jsonl"):
        text = simplify(row["text"]) if language == "zh" else row["text"]
        spans = [_gold_span(text, span) for span in row["spans"]]
        elsewhere = NO_NAME | of_kind(OTHER) * (language == "en")
        if row["id"] in places:
            spans += [Span(s["start"], s["end"], PLACE, 1) for s in places[row["id"]]["spans"]]
        else:
            elsewhere |= of_kind(PLACE)
        yield Example(text, sorted(spans), [(0, len(text))], elsewhere, row["id"])


def written(language: str) -> Iterator[Example]:
    """Model-labelled sentences with words that are names in one use and not in the next."""
    path = Path(__file__).with_name(f"sentences-{language}.txt")
    for line in path.read_text(encoding="utf-8").splitlines():
        text, spans = "", []
        for before, name, kind in _MARKED.findall(line):
            text += before + name
            if name:
                spans.append(Span(len(text) - len(name), len(text), KINDS.index(kind), 1))
        yield Example(text, spans, [(0, len(text))], id=line)


def _gold_span(text: str, span: dict[str, Any]) -> Span:
    """These sets call the China of "China said" an organisation. Here it stays a place."""
    kind = KINDS.index(span["value"])
    found = look_up(text[span["start"] : span["end"]])[:1] if kind == ORGANISATION else []
    is_country = any(place.kind == "country" for place in found)
    return Span(span["start"], span["end"], PLACE if is_country else kind, 1)


def allowed_labels(example: Example, units: Units) -> np.ndarray:
    starts, ends = np.asarray(units.spans).T
    allowed = np.full(len(units), ANYTHING, np.uint32)
    for start, end in example.labelled:
        allowed[ends.searchsorted(start, "right") : starts.searchsorted(end)] = example.elsewhere
    for start, end, kind, chance in example.spans:
        first, stop = ends.searchsorted(start, "right"), starts.searchsorted(end)
        # A full stop may be part of the last token, as in "Inc.", but not of the span.
        fits = first < stop and starts[first] == start and 0 <= ends[stop - 1] - end <= 1
        if not fits or chance < MIN_TEACHER_CHANCE or not all(units.follows[first + 1 : stop]):
            allowed[first:stop] = ANYTHING
        elif stop == first + 1:
            allowed[first] = 1 << POSITIONS * kind + ALONE
        else:
            allowed[first:stop] = 1 << POSITIONS * kind + INSIDE
            allowed[first] = 1 << POSITIONS * kind + BEGINS
            allowed[stop - 1] = 1 << POSITIONS * kind + ENDS
    return allowed


def with_free_places(allowed: np.ndarray) -> np.ndarray:
    """The Chinese teacher cuts addresses where people do not, so it only says where places are."""
    place = np.uint32(of_kind(PLACE))
    is_a_place = allowed & ~place == 0
    is_near = np.convolve([*is_a_place, 0], np.ones(PLACE_REACH + 1))[: len(allowed)] > 0
    return np.where(is_a_place, place, allowed | place * (is_near & (allowed == NO_NAME)))
