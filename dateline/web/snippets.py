"""The part of a story's text that shows why it matched."""

import re
from collections.abc import Sequence

from dateline.web.marks import Piece, marked
from udfs.index.terms import HAN, Phrase, matches_in

# Two lines under a result's title. Chinese characters are twice as wide.
_CHARACTERS = 200
_SHARE_BEFORE = 0.2  # so that the first match is on the first line, even on a phone
_MATCHES_WEIGHED = 50
_CUT_WORD = re.compile(r"\S{0,20}\s+")


def lit(text: str | None, phrases: Sequence[Phrase]) -> list[Piece]:
    return marked(text or "", matches_in(text or "", phrases))


def snippet(texts: Sequence[str], title: str | None, phrases: Sequence[Phrase]) -> list[Piece]:
    """From the first text, the origin's, unless only another has words that the title lacks."""
    text, found = texts[0], matches_in(texts[0], phrases)
    missing = set(phrases).difference(m[2] for m in (*found, *matches_in(title or "", phrases)))
    for other in texts[1:] if missing else ():
        if elsewhere := matches_in(other, missing):
            text, found = other, elsewhere
            break
    width = _CHARACTERS // 2 if HAN.search(text, 0, 20) else _CHARACTERS
    start = _best_start(found[:_MATCHES_WEIGHED], width)
    if start and (cut := _CUT_WORD.match(text, start, start + int(width * _SHARE_BEFORE))):
        start = cut.end()
    shown = " ".join(text[start : start + width].split())
    return lit("…" * (start > 0) + shown + "…" * (start + width < len(text)), phrases)


def _best_start(found: list[tuple[int, int, Phrase]], width: int) -> int:
    """A little before the first place where most of the phrases stand together."""
    before = int(width * _SHARE_BEFORE)

    def phrases_from(start: int) -> int:
        return len({phrase for at, end, phrase in found if start <= at and end <= start + width})

    return max((max(0, at - before) for at, _, _ in found), key=phrases_from, default=0)
