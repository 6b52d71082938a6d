"""How punctuation is spread through a text: prose has a share and spacing that lists lack."""

import re
from dataclasses import dataclass

# A Latin mark counts only before a space, which leaves out numbers, addresses and most code.
# The pattern opens with one set of characters, which lets the search skip to them.
_MARK = re.compile(r"""[.!?,;。！？，；、…।۔،؟](?:(?<![.!?,;])|["'”’»)\]]?(?:\s|$))""")
_SENTENCE_END = re.compile(r"""[.!?。！？…।۔؟:：]["'”’»)\]）」』]?$""")
# These scripts run sentences together with no marks at all.
_UNPUNCTUATED = re.compile(r"[\u0e00-\u0eff\u0f00-\u109f\u1780-\u17ff]{20}")
# Bytes of UTF-8, in which a Chinese clause is about as long as an English one.
MIN_CLAUSES, MAX_CLAUSE = 60, 250
# The start of a text is enough to tell prose from a list.
_SAMPLE = 3000


@dataclass(frozen=True, slots=True)
class Punctuation:
    prose_bytes: int  # in lines that end a sentence or have marks at the spacing of clauses
    prose_share: float


def measure_punctuation(lines: list[str]) -> Punctuation:
    prose = total = 0
    for line in lines:
        line = line[:_SAMPLE]
        size = len(line.encode("utf-8", "replace"))
        total += size
        if _SENTENCE_END.search(line[-2:]) or _has_clauses(line, size):
            prose += size
        if total > _SAMPLE and prose > _SAMPLE / 3:
            break
    return Punctuation(prose, prose / max(total, 1))


def _has_clauses(line: str, size: int) -> bool:
    if size < MIN_CLAUSES:
        return False
    marks = len(_MARK.findall(line))
    return marks * MAX_CLAUSE >= size or (not marks and bool(_UNPUNCTUATED.search(line)))
