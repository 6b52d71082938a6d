"""Give each mention of a person or an organisation the fullest name that its story has for it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from udfs.context.names.model import KINDS, ORGANISATION, PERSON, NameMention, Span
from udfs.context.names.spans import ACRONYM_AFTER
from udfs.context.names.translations import (
    CHINESE_COMPANY,
    NAME_DOT,
    listed_as,
    without_legal_form,
)
from udfs.context.places.addresses import address_parts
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
_JUNIOR = re.compile(r",? (?:Jr|Sr|II|III)\.?$")
_SHORT_FORM_AFTER = re.compile(r"[（(](?:以?下)?简?称[：:为]?[“\"「]?(\w{2,12})[”\"」]?[）)]")
_ENGLISH_AFTER = re.compile(r" ?[（(]([A-Z][\w.&'’ -]{1,60}[a-z.])[）)]", re.ASCII)
_MIN_INITIALS = 3

Name = tuple[int, str]  # its kind and its spelling


def names_at(spans: Sequence[Span], prose: Prose, language: str) -> list[NameMention]:
    """`spans` are in order. Those of places and other names are passed over."""
    text = prose.simplified if language == "zh" else prose.text
    named = [(s, (s.kind, _plain(text[s.start : s.end]))) for s in spans if s.kind <= ORGANISATION]
    first_uses: dict[Name, int] = {}
    stated: dict[Name, str] = {}
    for span, name in named:
        first_uses.setdefault(name, span.start)
        stated |= _stated_after(text, span, name[1])
    fuller: dict[Name, list[Name]] = defaultdict(list)
    for name in first_uses:
        for short in set(_short_forms(*name)) - {name[1]}:
            fuller[name[0], short].append(name)
    # Of "Hillary Clinton" and "Hillary Rodham Clinton", only the second is a choice for "Clinton".
    choices = {
        name: [full for full in fuller.get(name, ()) if full not in fuller] for name in first_uses
    }

    def fullest(name: Name, start: int) -> str:
        """Where two people fit and both were named above, the story does not say which."""
        if name in stated:
            name = name[0], stated[name]
        found = choices.get(name, [])
        if len(found) > 1 and first_uses[found[0]] < start < first_uses[found[1]]:
            found = found[:1]
        full = found[0] if len(found) == 1 else name
        in_english = listed_as(full[1], full[0]) or stated.get(full)
        if not in_english and not full[1].isascii() and name[0] == ORGANISATION:
            in_english = listed_as(name[1], ORGANISATION)
        return in_english or full[1]

    return [
        NameMention(start, end, prose.text[start:end], KINDS[kind], full, chance)
        for (start, end, kind, chance), name in named
        if (full := fullest(name, start)).lower() not in _KINDS_OF_BODY
    ]


def _plain(name: str) -> str:
    return without_legal_form(" ".join(name.split()).replace("’", "'"))


def _stated_after(text: str, span: Span, name: str) -> dict[Name, str]:
    """What brackets after a name say: its acronym, its short form, or its English."""
    if "(" not in (after := text[span.end : span.end + 2]) and "（" not in after:
        return {}
    short = _SHORT_FORM_AFTER.match(text, span.end) or ACRONYM_AFTER.match(text, span.end)
    if short and span.kind == ORGANISATION and len(name) > len(short[1]):
        return {(ORGANISATION, short[1]): name}
    english = _ENGLISH_AFTER.match(text, span.end) if name[-1] >= "\u3400" else None
    return {(span.kind, name): _plain(english[1])} if english else {}


def _short_forms(kind: int, name: str) -> Iterator[str]:
    """What a story may call someone after it has named them in full."""
    if name[-1] >= "\u3400":
        yield from _short_chinese_forms(kind, name)
        return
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
        # "Eastman Kodak", "U.S. Senate". Not "University of Leeds".
        yield from (" ".join(words[at:]) for at in range(1, len(words)))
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
