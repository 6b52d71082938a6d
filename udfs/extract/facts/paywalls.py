"""Whether a page withholds part of its text."""

import re

from udfs.compiled.pages import AnyWord
from udfs.extract.facts.lines import Lines
from udfs.extract.json_ld import own_values
from udfs.extract.layout import Layout

_PAY = r"(?:subscribe|sign (?:in|up)|log ?in|register|become a (?:member|subscriber)|upgrade)"
_READ_ON = (
    r"(?:(?:continue|keep|finish) reading|read (?:on|the (?:rest|full|whole|entire))"
    r"|(?:read|unlock|access) this (?:article|story|post))"
)
# A plea to subscribe is no wall: the line must speak of the rest of this very text.
_WALL = re.compile(
    rf"{_PAY}\b[^.]{{0,50}} to {_READ_ON}|{_READ_ON}[^.]{{0,50}}(?:{_PAY}|subscription|free trial)"
    r"|this (?:\w+ )?(?:article|story|post|content) is (?:\w+ ){0,2}(?:for|to) (?:\w+ ){0,2}"
    r"(?:subscribers|members)|reached (?:your|the) (?:\w+ ){0,2}limit"
    r"|weiterlesen mit|nur für abonnenten|réservée? aux abonnés"
    r"|(?:exclusivo|solo) para suscriptores"
    r"|(?:付[费費]|[订訂][阅閱]|登[录錄入]|[购購][买買]|[会會][员員])[^。]{0,12}"
    r"(?:[继繼][续續][阅閱][读讀]|(?:[阅閱][读讀]|查看|解[锁鎖])(?:全文|全部[内內]容|剩[余餘]))"
    r"|(?:本文|此文|[内內]容)[^。]{0,6}(?:付[费費][内內]容|[会會][员員][专專][享屬属])|有料会員限定"
)
# A cheap test, which most lines fail.
_MAY_BE_A_WALL = AnyWord(
    [
        *("reading", "to read", "read on", "read the", "read this", "unlock", "access this"),
        *("subscribers", "members", "limit", "abonn", "lesen", "suscri"),
        *("阅读", "閱讀", "查看", "解锁", "解鎖", "付费", "付費", "会员", "會員", "会員"),
    ],
    any_case=True,
)
_LONGEST_NOTICE = 300


def is_paywalled(layout: Layout, lines: Lines) -> bool:
    """The metadata says so, or a notice stands where the text breaks off."""
    free = [str(value).lower() for value in own_values(layout.things, "isAccessibleForFree")]
    if "false" in free or layout.meta.get("article:content_tier", "").lower() == "locked":
        return True
    if "true" in free:
        return False
    for index in _MAY_BE_A_WALL.among(lines.texts, lines.bottom, _LONGEST_NOTICE):
        text = lines.texts[index].lower()
        notice = _WALL.search(text)
        is_quoted = notice and any(mark in text[: notice.start()] for mark in '"“「')
        if notice and not is_quoted and "in_comments" not in lines.describe(index):
            return True
    return False
