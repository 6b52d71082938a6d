"""What one copy dropped from another, and what it added."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from rapidfuzz.distance import Indel

from dateline.web.marks import Piece, paragraphs
from udfs.index.terms import simplified

# A word with the spaces after it, a line break, or any other character. Chinese has no spaces.
_TOKEN = re.compile(r"[^\W\u3040-\u9fff]+[^\S\n]*|\n|.[^\S\n]*")
# The work grows with the product of the lengths.
MAX_TOKENS = 20_000
# Between two changes, a shorter run of common tokens is chance, and would only clutter the view.
_MIN_COMMON = 3


@dataclass(frozen=True)
class Differences:
    pieces: list[Piece]  # marked "dropped", "added" or not at all
    kept: float  # the fraction of the first text that the second has
    is_cut_short: bool
    script_differs: bool  # simplified against traditional, which is not marked

    @property
    def are_none(self) -> bool:
        return not any(piece.mark for piece in self.pieces)


@dataclass(frozen=True)
class Comparison:
    title: list[Piece]
    text: Differences

    @classmethod
    def of(cls, before: Mapping[str, Any], after: Mapping[str, Any]) -> "Comparison":
        title, text = (differences(before[k] or "", after[k] or "") for k in ("title", "text"))
        return cls(title.pieces, text)

    @property
    def lines(self) -> list[list[Piece]]:
        return paragraphs(self.text.pieces)


def differences(before: str, after: str) -> Differences:
    """The unmarked and the added pieces together make up `after`."""
    whole = _TOKEN.findall(before), _TOKEN.findall(after)
    old, new = (tokens[:MAX_TOKENS] for tokens in whole)
    blocks = Indel.opcodes(_compared(old), _compared(new)).as_matching_blocks()
    pieces: list[Piece] = []
    old_at = new_at = common = 0
    script_differs = False
    for a, b, size in ((block.a, block.b, block.size) for block in blocks):
        at_an_end = (a, b) == (0, 0) or (a + size, b + size) == (len(old), len(new))
        if size >= _MIN_COMMON or at_an_end or "\n" in new[b : b + size]:
            same = "".join(new[b : b + size])
            pieces += [Piece("".join(old[old_at:a]), "dropped")]
            pieces += [Piece("".join(new[new_at:b]), "added"), Piece(same)]
            script_differs |= "".join(same.split()) != "".join("".join(old[a : a + size]).split())
            old_at, new_at, common = a + size, b + size, common + size
    runs = groupby((piece for piece in pieces if piece.text), lambda piece: piece.mark)
    return Differences(
        pieces=[Piece("".join(piece.text for piece in run), mark) for mark, run in runs],
        kept=common / len(old) if old else 1.0,
        is_cut_short=max(map(len, whole)) > MAX_TOKENS,
        script_differs=script_differs,
    )


def _compared(tokens: list[str]) -> list[str]:
    text = "".join(tokens)
    folded = _TOKEN.findall(simplified(text))
    return [token.rstrip() for token in (folded if len(folded) == len(tokens) else tokens)]
