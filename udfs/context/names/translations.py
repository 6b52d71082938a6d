"""The one spelling that a name has in both languages, where the bundled dictionary knows it."""

import gzip
import re
from functools import cache, lru_cache
from importlib.resources import files

from udfs.compiled.context import Table
from udfs.context.name_spans import KINDS, MAX_NAME_LENGTH, ORGANISATION, PERSON
from udfs.context.places.addresses import places_named
from udfs.language.han import simplify

_LEGAL_FORM = re.compile(
    r"(?:(?<!Broadcasting),? (?:(?:and |& )?Co|Inc|Corp|Corporation|Ltd|Limited|LLC|[Pp][Ll][Cc]|AG"
    r"|GmbH)\.?)+$"
)
CHINESE_COMPANY = re.compile("(?<=..)(?:集团|控股|股份|有限|责任|公司)+$")
NAME_DOT = re.compile("[·•‧・．]")
_MAX_COUNTRY_LENGTH = 5
# In the dictionary, a key starts with this or with a kind of name.
SURNAME = "surname"


@cache
def _translations() -> Table:
    packed = files("udfs.context.names") / "data" / "translations.tsv.gz"
    return Table(gzip.decompress(packed.read_bytes()))


def without_legal_form(name: str) -> str:
    """One story writes "Apple Inc." and the next "Apple"."""
    return _LEGAL_FORM.sub("", name)


def english_name(typed: str) -> str:
    """The `name` that stories have for a name typed in either language: 柯达 gives "Kodak"."""
    name = " ".join(simplify(typed).split())
    if len(name) > MAX_NAME_LENGTH:
        return name
    in_english = listed_as(name, ORGANISATION) or listed_as(name, PERSON)
    return in_english or listed_as(name.upper(), ORGANISATION) or without_legal_form(name)


def surname_spelled_by(typed: str) -> str:
    """奥巴马 spells only "Obama", though `english_name` gives it in full. Nothing for others."""
    return _translations().get(f"{SURNAME} {simplify(typed).strip()}")


@lru_cache(20_000)
def listed_as(name: str, kind: int) -> str:
    """In English and in full, or nothing. `name` is in simplified characters."""

    def look_up(words: str) -> str:
        return _translations().get(f"{KINDS[kind]} {words}")

    if name.isascii():
        return look_up(name.replace(".", ""))
    if kind == PERSON:
        parts = NAME_DOT.split(name)
        if found := look_up("·".join(parts)):
            return found
        # The dictionary files Barack Obama under 奥巴马, which does not make 米歇尔·奥巴马 him.
        given, usual = look_up(parts[0]), look_up(parts[-1])
        return usual if given and usual.startswith(f"{given} ") else ""
    core = CHINESE_COMPANY.sub("", name)
    found = look_up(name) or look_up(f"{core}公司") or look_up(core) or look_up(f"{core}集团")
    if found or core == name:
        return found
    # 美国柯达公司 is Kodak.
    for cut in range(2, min(len(core) - 1, _MAX_COUNTRY_LENGTH + 1)):
        if any(at.place.kind == "country" for at in places_named(core[:cut])[:1]):
            brand = core[cut:]
            return "" if core[:cut] == "中国" else look_up(f"{brand}公司") or look_up(brand)
    return ""
