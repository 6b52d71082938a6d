"""The wording of the lines that sites put in and around every story.

All but `SIGN_OFF` take text in lower case.
"""

from functools import partial

from udfs.compiled.pages import AnyWord
from udfs.extract.vocabulary import any_of

_phrase = partial(any_of, "phrases")
_OPENING = r"^[\W_]{0,4}"

POINTER = _phrase("pointer", before=_OPENING)
WIDGET = _phrase("widget", before=r"\W{0,4}", after=r"\W*")
CREDIT = _phrase("credit", before=_OPENING)
LICENCE = _phrase("licence", before=r"\W{0,4}")
CONTACT, PICTURE_CREDIT, SIGN_OFF = map(_phrase, ("contact", "picture_credit", "sign_off"))
# A bare "Comments" may also head a part of the story.
READERS_COMMENTS = _phrase("readers_comments", before=r"\W{0,4}", after=r"[\W\d条條]*")
COMMENTS = _phrase("comments", before=r"\W{0,4}", after=r"[\W\d条條]*")
REPLY = _phrase("reply", before=r"\W{0,4}", after=r"\b.{0,20}")
# A prompt gives an order, so its verb opens a sentence. A story that quotes one has a quote there.
_PROMPT = _phrase(
    "prompt",
    before=r"(?:^[^\w\"“‘']{0,4}|[.!?…:,] )(?:please |so |just |or |be sure to |don't forget to )?",
)
_CHINESE_PROMPT, _NOTICE = _phrase("unspaced_prompt"), _phrase("notice")

# Searching is slow, so it waits for one of these words.
_OF_A_PROMPT = AnyWord(
    str.split(
        "subscri|sign|regist|follow | us |download|member|support|patron|log in|join|consider|inbox"
        "|limit|trial|already|free|reading| a story| a news|click|donate|abonn|scri|scrí",
        "|",
    )
)
_OF_A_CHINESE_PROMPT = AnyWord("关關订訂载載入阅閱查解请請")
_OF_A_NOTICE = AnyWord(
    [
        *("discl", "terms of", "ftc", "risk w", "haftung", "right", "may not", "expressed"),
        *("affiliate", "purposes", "advice", "commission", "red first", "commons"),
        *"©声聲申险險责責仅僅表构構转轉侵凡权權",
    ]
)


def is_prompt(text: str) -> bool:
    if _OF_A_PROMPT.is_in(text) and _PROMPT.search(text):
        return True
    return _OF_A_CHINESE_PROMPT.is_in(text) and bool(_CHINESE_PROMPT.search(text))


def is_notice(text: str) -> bool:
    return bool(_OF_A_NOTICE.is_in(text) and _NOTICE.search(text))
