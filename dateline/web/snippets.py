"""The part of a story's text that shows why it matched."""

import re
from collections.abc import Sequence

from dateline.search.index import Story
from dateline.search.request import Sense
from dateline.web.marks import Piece, marked
from udfs.index.summary import uses_of_sense
from udfs.index.terms import HAN, Match, Phrase, matches_in, phrase_of, stems_of

# Two lines under a result's title. Chinese characters are twice as wide.
_CHARACTERS = 200
_FRACTION_BEFORE = 0.2  # so that the first match is on the first line, even on a phone
_MATCHES_WEIGHED = 50
_CUT_WORD = re.compile(r"\S{0,20}\s+")
_SPACE = re.compile(r"\s+")


def title_and_snippet(
    story: Story, phrases: Sequence[Phrase], sense: Sense | None
) -> tuple[list[Piece], list[Piece]]:
    """With a sense, its word is marked only where it has that sense."""
    title, (text, *others) = story["title"] or "", story["texts"]
    uses: list[Match] = []
    if sense:
        phrases, uses = _in_one_sense(story, phrases, sense)
    in_title = matches_in(title, phrases)
    found = sorted([use for use in uses if use[0] >= 0] + matches_in(text, phrases))
    shift = story["text_start"]
    in_title += [(at + shift, end + shift, word) for at, end, word in uses if at < 0]
    # The origin's text, unless only another has words that the title lacks.
    missing = set(phrases).difference(match[2] for match in (*found, *in_title))
    for other in others if missing and not uses else ():
        if elsewhere := matches_in(other, missing):
            return marked(title, in_title), _around(other, elsewhere, matches_in(other, phrases))
    return marked(title, in_title), _around(text, found, found)


def _in_one_sense(
    story: Story, phrases: Sequence[Phrase], sense: Sense
) -> tuple[list[Phrase], list[Match]]:
    """The phrases to mark wherever they stand, and the places to mark for the others."""
    text, word = story["texts"][0], phrase_of(sense.word or "")
    phrases = [*phrases, word] if word.terms and word not in phrases else list(phrases)
    title_line = f"{story['title']}\n"
    uses = [
        (start + found[0], start + found[1], found[2])
        for start, end in uses_of_sense(story, sense.meaning)
        for found in matches_in(
            (text if start >= 0 else title_line)[start:end], [word] if word.terms else phrases
        )
    ]
    placed = {stems_of(use[2]) for use in uses}
    return [phrase for phrase in phrases if stems_of(phrase) not in placed], uses


def _around(text: str, wanted: list[Match], every: list[Match]) -> list[Piece]:
    width = _CHARACTERS // 2 if HAN.search(text, 0, 20) else _CHARACTERS
    start = _best_start(wanted[:_MATCHES_WEIGHED], width)
    if start and (cut := _CUT_WORD.match(text, start, start + int(width * _FRACTION_BEFORE))):
        start = cut.end()
    spans = ((at - start, min(end - start, width), phrase) for at, end, phrase in every)
    pieces = marked(text[start : start + width], spans)
    pieces = [Piece(_SPACE.sub(" ", piece.text), piece.mark) for piece in pieces]
    return [Piece("…")] * (start > 0) + pieces + [Piece("…")] * (start + width < len(text))


def _best_start(found: list[Match], width: int) -> int:
    """A little before the first place where most of the phrases stand together."""
    before = int(width * _FRACTION_BEFORE)

    def phrases_from(start: int) -> int:
        return len({phrase for at, end, phrase in found if start <= at and end <= start + width})

    return max((max(0, at - before) for at, _, _ in found), key=phrases_from, default=0)
