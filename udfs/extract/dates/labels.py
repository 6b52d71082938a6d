"""What the words beside a date say about it."""

import re
from functools import lru_cache

_PUBLISHED = re.compile(
    r"publish|publi[eéqk]|publica[dt]|\bposted|\bpost(?:ato|ad[oa]|é)|written|created|submitted"
    r"|\basked|veröffentlich|erschienen|erstellt|geschrieben|verfasst|gepostet|eingestellt"
    r"|gespeichert|post time|soumis|enviado|inviato"
    r"|(?:meldung|mitteilung|information|artikel|beitrag|nachricht)\w*(?: \S+){0,2} vom"
    r"|mise? en ligne|écrit|rédigé|\bparu\b|escrito|pubblica|scritto|gepubliceerd|geplaatst"
    r"|publicer|publiser|julkaistu|dodano|vydáno|опубликов|yayın"
    r"|terbit|\bđăng|objavlj|δημοσι|เผยแพร่|انتشار|نشر|פורסם|प्रकाशित|প্রকাশ"
    # On their own these are ordinary words.
    r"|(?:^|\W )(?:post |release |issue )?(?:date|datum|data|fecha|дата|issued|filed)\W*\Z"
    r"|(?:发布|發布|發佈|发表|發表|发稿|创建|添加|录入|写于|公開|投稿|配信|掲載|입력|등록|승인)"
    r"(?:时间|時間|日期|日時|[于於在日])?\W*\Z|(?:^|\W)(?:时间|時間|日期)\W*\Z"
)
_MODIFIED = re.compile(
    r"updat|modifi|edited|revised|reviewed|last change|aktualis|geändert|änderung|bearbeitet"
    r"|\bstand\b|à jour|\bm[aà]j\b|actualiz|atualiz|aggiorna|bijgewerkt|gewijzigd|[ou]p+dater"
    r"|päivitetty|aktualiz|обновл|güncel"
    r"|diperbarui|cập nhật|ažurir|ενημέρωση|อัป[เแ]ด|แก้ไข|روزرسان|تحديث|עודכן|अपडेट|আপডেট"
    r"|(?:更新|修改|修订|修訂|编辑|編輯|수정)(?:时间|時間|日期|日時|[于於日])?\W*\Z"
)
_OTHER_EVENT = re.compile(
    r"(?:©[\d -]*|copyright|received|accepted"
    r"|retrieved|accessed|archived|abgerufen|consulté|joined|registered|registriert"
    r"|\bsince|\buntil|\bbefore|\bafter|\bas of|\bdue|\bseit|\bbis(?: zum)?|\bab|\bdepuis|jusqu'au"
    r"|\bdesde|\bhasta|deadline|expires?|effective|\bborn|\bdied|geboren|\bwhen|\bwann|termin"
    r"|beginn|\bstarts?|\bends?|\btoday is|\bheute ist|current time|it is (?:now|currently)"
    r"|截至|截止|注册|註冊|成立|今天是|现在是|(?:活动|报名|开始|结束|比赛|上市|当前|登录)(?:时间|日期))"
    r"(?: on| am| le| date|时间|時間|日期)?[\s:：,]*(?:(?:\w+(?:day|tag)|[a-z]{3}),? )?\Z"
)
# The one kind of sentence that dates a page: "This entry was posted on ...".
_ABOUT_ITSELF = re.compile(
    r"\bthis (?:page|entry|post|article|story) (?:was|is) |(?:seite|beitrag|artikel|eintrag) wurde"
    r"|cette page|ce(?:t article| billet| contenu) a été|esta (?:página|entrada)|questa pagina"
    r"|questo articolo|deze pagina|dit bericht|[本此](?:页|頁|帖|贴|文由|文于|条目发)"
)
_BYLINE = re.compile(
    r"\b(?:by|von|par|por|door|author|autor|auteur|min read|comments?|kommentare?|views)\b"
    r"|来源|來源|作者|記者|编辑|編輯|浏览|阅读|点击"
)
_SIGNED = re.compile(r"(?:By|Von|Par|Por|Door|\w+ (?:by|von|par)) (?:\S+ ){1,3}(?:on|am|le|el|op) ")
_REPLY_WORDS = {"says", "said", "wrote", "replied", "sagt", "schrieb", "dit", "dice", "answered"}
_REPLY_IN_HAN = re.compile("回复|说[:：]")
_CAPTION_WORDS = {"photo", "foto", "getty", "image", "bild", "file"}
_WHOLE_WORD = re.compile(r"\w+")
_WEEKDAY = re.compile(r"\b(?:\w{3,7}(?:day|tag)|mittwoch|mon|tue|wed|thu|fri|sat|sun)\b|星期.")
_WORD = re.compile(r"[^\W\d_]+")
_HAN = re.compile("[\u3040-\u9fff]")
_RUNS_ON = re.compile(
    r",? ?(?!(?:by|in|von|par|por|di|da|de|door|dans|en|at|under|unter|with|min|no)\b)[a-zäöüé]{2}"
    r"|[，、]|(?!来源|來源|作者|编辑|浏览|阅读|点击|[发發更公配])[\u3040-\u9fff]"
)
_RUNS_IN = re.compile(r"(?:[a-zäöüé]{2} [a-zäöüé]+ |[\u3040-\u9fff，])\Z")
_ENDS_A_SENTENCE = re.compile(r"[^\W\d_]{2}[.!?]$|[。！？；]")
_IS_A_RANGE = re.compile(r"\d\.? ?(?:[-–—~&]|to|bis|au|and|und|至) ?\Z")
_CITES_A_WORK = re.compile(r"》\W*\Z")
_THEN_A_NEW_SENTENCE = re.compile(r" (?:[„“\"«]|(?:The|Der|Die|Das|Les?|La|El)\b)")
_THEN_A_BREAK = re.compile(r" ?(?:\)[ .:]|[-–—/:|]{1,2} ?\w|\. [A-ZÄÖÜ]|\()")

# A label sits right before its date, with room for "on Wednesday," or a short name.
_LABEL_REACH = 40
_LONG_LINE_WORDS = 14


def read_labels(text: str, start: int, end: int, floor: int, ceiling: int) -> list[str]:
    """Evidence from the words around `text[start:end]`, between `floor` and `ceiling`."""
    rest = f"{text[floor:start]} {text[end:ceiling]}".lower()
    words = _count_words(rest) if rest != " " else 0
    if words == 0:
        return ["alone"]
    before = text[max(floor, start - _LABEL_REACH) : start].lower()
    after = text[end : min(ceiling, end + _LABEL_REACH)]
    label = label_in(before) or _label_after(after)
    if start > floor and _ABOUT_ITSELF.search(text[floor:start].lower()):
        # German and Chinese end the sentence with its verb.
        label = label or label_in(text[end:ceiling].lower().partition("。")[0])
        if label:
            return [label, "about_itself"]

    evidence = [label] if label else []
    if not label and _IS_A_RANGE.search(before):
        evidence.append("range")
    whole_words = _WHOLE_WORD.findall(rest)
    if _CITES_A_WORK.search(before):
        evidence.append("citation")
    elif not _REPLY_WORDS.isdisjoint(whole_words) or _REPLY_IN_HAN.search(rest):
        evidence.append("reply")
    elif not _CAPTION_WORDS.isdisjoint(whole_words) or "摄" in rest:
        evidence.append("caption")
    elif words <= _LONG_LINE_WORDS and _BYLINE.search(rest):
        evidence.append("byline")

    if words > 8 and _opens_a_report(text, start, end):
        return [*evidence, "dateline"]
    if words > _LONG_LINE_WORDS:
        evidence.append("long_line")
    opens_with_label = label in ("label_published", "label_modified") and len(before.split()) <= 4
    runs_on = _RUNS_ON.match(after) or (words > 3 and _ENDS_A_SENTENCE.search(text, end, ceiling))
    # Chinese has no space between a source and its timestamp.
    is_a_timestamp = not after and ":" in text[start:end]
    runs_in = not (label or is_a_timestamp) and _RUNS_IN.search(
        text, max(floor, start - _LABEL_REACH), start
    )
    if (runs_on or runs_in) and not opens_with_label and not _SIGNED.fullmatch(text, 0, start):
        evidence.append("sentence")
    return evidence


def _count_words(text: str) -> int:
    """Outside weekdays. Three Chinese characters count as one more."""
    words = len(_WORD.findall(_WEEKDAY.sub("", text)))
    return words if text.isascii() else words + len(_HAN.findall(text)) // 3


@lru_cache(maxsize=4096)  # a site labels all its dates alike
def label_in(words: str) -> str | None:
    """The label in lower-case text that comes last, and so nearest to the date."""
    if len(words) < 2:
        return None
    if _OTHER_EVENT.search(words):
        return "label_other"
    modified = _MODIFIED.search(words)
    if modified is None:
        return "label_published" if _PUBLISHED.search(words) else None
    # "Updated date" is one label.
    later = _PUBLISHED.search(words, modified.end() + len("ed date"))
    return "label_published" if later else "label_modified"


def _label_after(after: str) -> str | None:
    """Some languages put the label last: "2020-03-03 更新", "am 3. März veröffentlicht"."""
    words = after.lower().strip(" .")
    if not words or " " in words or ":" in words or "：" in words or len(words) > 15:
        return None
    if _HAN.match(words) and len(words) > 2:
        return None
    label = label_in(words)
    return None if label == "label_other" else label


def _opens_a_report(text: str, start: int, end: int) -> bool:
    """As a press release does: "BERLIN, 3 March 2020 - The ..."."""
    if start == 0 and _THEN_A_NEW_SENTENCE.match(text, end):
        return True
    if start > _LABEL_REACH or not _THEN_A_BREAK.match(text, end):
        return False
    place = text[:start].strip()
    if place and not place.endswith((",", "(", ")", "-", "–", "—", " den", " le")):
        return False
    return not _HAN.search(place) and all(
        not word.islower() or word in ("den", "le", "am") for word in _WORD.findall(place)
    )
