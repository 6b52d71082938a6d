"""Give each mention of a person or an organisation the fullest name that its story has for it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from udfs.context.name_spans import KINDS, ORGANISATION, PERSON, Span
from udfs.context.names.model import NameMention
from udfs.context.names.spans import ACRONYM_AFTER
from udfs.context.names.translations import (
    CHINESE_COMPANY,
    NAME_DOT,
    listed_as,
    without_legal_form,
)
from udfs.context.places.addresses import address_parts
from udfs.context.places.english_names import word_class
from udfs.context.prose import Prose

# Alone, these only point to a body that the story has named. If it names none, they are dropped.
_KINDS_OF_BODY = frozenset(
    str.split(
        "academy administration agency association authority bank board bureau center centre club "
        "college commission committee company corporation council court department federation "
        "foundation fund government group health hospital institute league ministry museum office "
        "organisation organization party school service society trust union university"
    )
)
# "Ford" is the "Ford Motor" named above, but "Apple" is not the "Apple Daily".
_COMPANY_WORDS = re.compile(
    r"(?: (?:Group|Holdings?|Company|Motors?|Technolog(?:y|ies)|Systems|Electronics|Industries"
    r"|International|Platforms|Airlines|Airways|Pharmaceuticals|Communications|University))+$"
)
# Terms that are written like the initials of a body.
_TERMS = frozenset(
    str.split(
        "AI API APIs CEO CI CLI CPU CRM CSS DNS FAQ GDP GPU HTML HTTP IDE IO IP IPO JSON JVM LLM "
        "OS PDF RFC ROI SDK SEO SQL TV UI URL USB UX VPN XML"
    )
)
# One story writes "The New York Times" and the next "the New York Times". The Sun keeps its "The".
_LEADING_THE = re.compile(r"^[Tt]he (?=\S+ \S)")
_JUNIOR = re.compile(r",? (?:Jr|Sr|II|III)\.?$")
_SHORT_FORM_AFTER = re.compile(r"[（(](?:以?下)?简?称[：:为]?[“\"「]?(\w{2,12})[”\"」]?[）)]")
_ENGLISH_AFTER = re.compile(r" ?[（(]([A-Z][\w.&'’ -]{1,60}[a-z.])[）)]", re.ASCII)
_MIN_INITIALS = 3

Name = tuple[int, str]  # its kind and its spelling


def names_at(spans: Sequence[Span], prose: Prose, language: str) -> list[NameMention]:
    """`spans` are in order. Those of places and other names are passed over."""
    text = prose.simplified if language == "zh" else prose.text
    spans = [span for span in spans if span.kind in (PERSON, ORGANISATION)]
    names = [(kind, _plain(text[start:end])) for start, end, kind, _ in spans]
    story = _Story(text, spans, names)
    in_full: dict[Name, str] = {}
    mentions = []
    for (start, end, kind, chance), name in zip(spans, names, strict=True):
        if name not in in_full or len(story.fuller.get(name, ())) > 1:
            full = story.fullest(name, start)
            is_no_name = full in _TERMS or full.lower().removeprefix("the ") in _KINDS_OF_BODY
            in_full[name] = "" if is_no_name else full
        if in_full[name]:
            words = prose.text[start:end]
            mentions.append(NameMention(start, end, words, KINDS[kind], in_full[name], chance))
    return mentions


class _Story:
    """What a story says of its names."""

    def __init__(self, text: str, spans: Sequence[Span], names: Sequence[Name]) -> None:
        self.first_uses: dict[Name, int] = {}
        self.stated: dict[Name, str] = {}
        for span, name in zip(spans, names, strict=True):
            self.first_uses.setdefault(name, span.start)
            if text.startswith(("(", " (", "（"), span.end):
                self.stated |= _stated_after(text, span, name[1])
        fuller: dict[Name, list[Name]] = {}
        for name in self.first_uses:
            has_parts = " " in name[1] or not name[1].isascii()
            for short in _short_forms(name) if has_parts else ():
                if short in self.first_uses:
                    fuller.setdefault(short, []).append(name)
        # "Hillary Clinton" is no choice for "Clinton" beside "Hillary Rodham Clinton".
        self.fuller = {
            short: [name for name in found if name not in fuller] for short, found in fuller.items()
        }

    def fullest(self, name: Name, start: int) -> str:
        """Where two names fit and both were named above, the story does not say which is meant."""
        if name in self.stated:
            name = name[0], self.stated[name]
        found = self.fuller.get(name, [])
        if len(found) > 1 and self.first_uses[found[0]] < start < self.first_uses[found[1]]:
            found = found[:1]
        kind, full = found[0] if len(found) == 1 else name
        in_english = listed_as(full, kind) or self.stated.get((kind, full))
        if not in_english and kind == ORGANISATION and not full.isascii():
            in_english = listed_as(name[1], kind)
        return in_english or full


@lru_cache(20_000)
def _plain(name: str) -> str:
    spaced = _LEADING_THE.sub("", " ".join(name.split()).replace("’", "'"))
    return without_legal_form(spaced) or name


def _stated_after(text: str, span: Span, name: str) -> dict[Name, str]:
    """What brackets after a name say: its acronym, its short form, or its English."""
    short = _SHORT_FORM_AFTER.match(text, span.end) or ACRONYM_AFTER.match(text, span.end)
    if short and span.kind == ORGANISATION and len(name) > len(short[1]):
        return {(ORGANISATION, short[1]): name}
    english = _ENGLISH_AFTER.match(text, span.end) if _is_chinese(name) else None
    return {(span.kind, name): _plain(english[1])} if english else {}


@lru_cache(20_000)
def _short_forms(name: Name) -> tuple[Name, ...]:
    """What a story may call someone after it has named them in full."""
    kind, full = name
    forms = _short_chinese_forms if _is_chinese(full) else _short_english_forms
    return tuple((kind, short) for short in set(forms(kind, full)) - {full})


def _is_chinese(name: str) -> bool:
    return name[-1] >= "\u3400"


def _short_english_forms(kind: int, name: str) -> Iterator[str]:
    if name.isupper() and " " in name:
        return
    words = (_JUNIOR.sub("", name) if kind == PERSON else name).split()
    if len(words) < 2:
        return
    if kind == PERSON:
        yield from (word for word in words if len(word) > 1 and word[0].isupper())
        yield from (" ".join(words[at:]) for at in range(1, len(words)))
        yield f"{words[0]} {words[-1]}"
        return
    yield _COMPANY_WORDS.sub("", name)
    yield from (word for word in words if word.lower() in _KINDS_OF_BODY)
    if all(word[0].isupper() for word in words):
        # Kodak is Eastman Kodak, but Labour is not Scottish Labour, nor Leeds its university.
        yield from (" ".join(words[at:]) for at in range(1, len(words) - 1))
        if not re.search("[123c]", word_class(words[-1].lower())):
            yield words[-1]
    initials = "".join(word[0] for word in words if word[0].isupper() and not word.isupper())
    if len(initials) >= _MIN_INITIALS:
        yield initials
        # The CDC is the Centers for Disease Control and Prevention.
        yield from [initials[:-1]] * (len(initials) > _MIN_INITIALS and words[-2] == "and")


def _short_chinese_forms(kind: int, name: str) -> Iterator[str]:
    if kind == PERSON:
        parts = NAME_DOT.split(name)
        # The 王 of 王先生, and the given name.
        yield from parts if len(parts) > 1 else (name[0], name[1:]) if len(name) <= 3 else ()
        return
    core = CHINESE_COMPANY.sub("", name)
    if core != name:
        yield from (core, f"{core}公司", f"{core}集团")
    # 柯达 and 柯达公司 are 美国柯达公司.
    places, rest = address_parts(core)
    if places and len(rest) > 1:
        yield from {rest, rest + name[len(core) :]}
