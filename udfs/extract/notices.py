"""Pages that a site serves in place of the one asked for: bot checks, consent walls and errors.

A fitted model judges the wording of a short page. A story about these things uses the same words,
so each sign of a story counts against it.
"""

import re
from dataclasses import dataclass
from functools import cache

from udfs.compiled.blocks import wordings
from udfs.extract.fitted import Arrays, TermWeights, bundled
from udfs.extract.layout import IS_CODE, Layout
from udfs.extract.signs import declared_type
from udfs.extract.words import SLOTS, Floats, Ints

KINDS = ("bot_check", "consent_wall", "error_page", "outage")
# In UTF-8. A consent wall may list its purposes at length.
MAX_NOTICE, MAX_CONSENT_WALL, MAX_DATED_NOTICE, MAX_REDIRECT = 1600, 4000, 800, 400
# A notice's lines read like prompts, so those that just missed the main text are judged too.
MIN_SCORE = 0.2
# In log-odds. Dropping a story costs more than keeping a notice.
MIN_ODDS, PER_SIGN_OF_A_STORY = 1.0, 2.5
_SENTENCE = re.compile(r"\S(?:[^.!?。！？\n]+|[.!?](?=\S))*+[.!?。！？]?")


def terms_of(title: str, text: str) -> tuple[Ints, float]:
    """The distinct word slots, and what each counts for."""
    terms = wordings([title, *_SENTENCE.findall(text.replace("’", "'"))]).distinct()
    return terms, (len(terms) + 20) ** -0.5


@dataclass(frozen=True, slots=True)
class NoticeClassifier:
    words: TermWeights
    bias: Floats

    @classmethod
    def stored(cls, arrays: Arrays) -> "NoticeClassifier":
        return cls(TermWeights.stored(arrays, SLOTS), arrays["bias"])

    def arrays(self) -> Arrays:
        return {"bias": self.bias, **self.words.arrays()}

    def log_odds(self, title: str, text: str) -> Floats:
        """Of each kind, against an ordinary page."""
        terms, scale = terms_of(title, text)
        return self.words.sums(terms)[0] * scale + self.bias


@cache
def _classifier() -> NoticeClassifier:
    return NoticeClassifier.stored(bundled("notices"))


def notice(layout: Layout, shows_date: bool) -> str | None:
    """The `filter_reason` of a page that is only a notice."""
    size = len(layout.text[: MAX_CONSENT_WALL + 1].encode())
    is_declared = declared_type(layout) is not None
    if size > (MAX_DATED_NOTICE if shows_date else MAX_NOTICE if is_declared else MAX_CONSENT_WALL):
        return None
    is_refreshed = "url" in layout.meta.get("refresh", "").lower()
    if is_refreshed and size < MAX_REDIRECT and len(layout.blocks) < 6:
        return "redirect"
    # With no template around it, all that the page shows is the notice.
    is_alone = len(layout.blocks) < 10 and size < 100
    likely = (b for b in layout.blocks if is_alone or b.kept or b.score > MIN_SCORE)
    text = "\n".join(block.text[:500] for block in likely if block.text != layout.title)
    odds = _classifier().log_odds(layout.title or "", text[:MAX_CONSENT_WALL] or layout.text)
    kind = KINDS[odds.argmax()]
    if size > MAX_NOTICE and kind != "consent_wall":
        return None
    has_code = any(layout.blocks[index].marks & IS_CODE for index in layout.kept)
    signs = shows_date + has_code + is_declared / 2
    return kind if odds.max() > MIN_ODDS + PER_SIGN_OF_A_STORY * signs else None
