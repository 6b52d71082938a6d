"""Pages that a site serves in place of the one asked for: bot checks, consent walls and errors.

A story about these things uses the same words, so words alone do not decide. A notice is short
and speaks to its reader. A story is dated, and reports what others said.
"""

import re
from typing import NamedTuple

from udfs.extract.layout import IS_CODE, Layout
from udfs.extract.signs import declared_type
from udfs.extract.vocabulary import any_of


class Kind(NamedTuple):
    reason: str
    says: re.Pattern[str]  # what is the matter
    hints: re.Pattern[str]  # what such a notice goes on to say
    max_bytes: int


_MAX_BYTES = {"bot_check": 1600, "consent_wall": 4000, "error_page": 1600, "outage": 1600}
KINDS = [
    Kind(reason, any_of("notices", reason), any_of("notices", f"{reason}_hints"), size)
    for reason, size in _MAX_BYTES.items()
]
STATUS_LINE = any_of("notices", "status_line")  # a title that settles it
TO_THE_READER = any_of("notices", "to_the_reader")
OF_A_STORY = any_of("notices", "of_a_story")  # someone is quoted, or tells of their own doings
_SENTENCE = re.compile(r"[^.!?。！？\n]{8,}")
# In UTF-8: a status line and one or two sentences.
MAX_BARE_NOTICE = 400
# The points that a page needs. Each sign of a story asks for more.
ADDRESSED, IMPERSONAL, PER_SIGN_OF_A_STORY = 3.5, 5.5, 3


def notice(layout: Layout, shows_date: bool) -> str | None:
    """The `filter_reason` of a page that is only a notice."""
    size = len(layout.text[:5000].encode())
    kinds = [kind for kind in KINDS if size <= kind.max_bytes]
    if not kinds or (shows_date and size > 2 * MAX_BARE_NOTICE):
        return None
    titles = [_plain(layout.title or ""), _plain(layout.meta.get("<title>", "")[:200].strip())]
    # With no template around it, all that the page shows is the notice.
    is_alone = len(layout.blocks) < 10 and size < 100
    text = _plain("\n".join(b.text[:500] for b in layout.blocks) if is_alone else layout.text)
    if size < MAX_BARE_NOTICE:
        if "url" in layout.meta.get("refresh", "").lower() and len(layout.blocks) < 6:
            return "redirect"
        if STATUS_LINE.match(titles[0]):
            return next((k.reason for k in kinds if k.says.search(titles[0])), "error_page")
    sentences = _SENTENCE.findall(text)
    addressed = sum(bool(TO_THE_READER.search(sentence)) for sentence in sentences)
    is_addressed = addressed >= max(0.4 * len(sentences), 1)
    if not is_addressed and size > 2 * MAX_BARE_NOTICE:
        return None
    has_code = any(block.kept and block.marks & IS_CODE for block in layout.blocks)
    signs = shows_date + has_code + len(OF_A_STORY.findall(text)) + bool(declared_type(layout)) / 2
    needed = (ADDRESSED if is_addressed else IMPERSONAL) + PER_SIGN_OF_A_STORY * signs
    needed += size > 2 * MAX_BARE_NOTICE
    points, reason = max((_points(kind, titles, text), kind.reason) for kind in kinds)
    return reason if points >= needed else None


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _points(kind: Kind, titles: list[str], text: str) -> float:
    """From 0 to 8. Hints count only beside a word on what is the matter."""
    points = 2 * any(map(kind.says.search, titles)) + 1.5 * min(
        len(set(kind.says.findall(text))), 2
    )
    return points and points + min(len(set(kind.hints.findall(text))), 3)
