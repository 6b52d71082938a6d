"""Whether a page is one of several numbered pages, by its address and its links to the others."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_IN_QUERY = re.compile(
    r"(?<=[?&])(?:page[_-]?(?:no|num|number|index)?|paged|pg|pn|p|part|seite)=(\d\d?)(?:&|$)", re.I
)
_IN_PATH = re.compile(
    r"(?:[/_,-](?:page|part|seite|p)[/_-]?|[/_,-])(\d\d?)(?=(?:\.[a-z]{3,5})?$)", re.I
)
_INDEX_FILE = re.compile(r"/index\.[a-z]{3,5}$")
# A bare "Next" may also lead to the next post, whose address may be the next number.
_PAGER = re.compile(
    r"\W*(?:(?:page |seite |第)?\d\d?[页頁]?|(?:next|prev(?:ious)?|first|last) page.*"
    r"|[上下]一?[页頁]|(?:nächste|vorherige) seite|page (?:suivante|précédente))\W*",
    re.I,
)
_NEXT = re.compile(
    r"\W*(?:next|prev(?:ious)?|continue.{0,30}|back|weiter|zurück|suivant)?\W*", re.I
)
_MAX_LABEL = 60


class Part(NamedTuple):
    parts_key: str | None = None  # the `url_key` without its page number
    part: int | None = None  # that number; 0 where the address has none


def find_part(key: str, links: Iterable[tuple[str, str]]) -> Part:
    """`links` are the `url_key` and the text of each of the page's links."""
    own, whole = without_number(key), _INDEX_FILE.sub("", key)
    stem = min(own.parts_key or whole, whole, key=len).partition("?")[0].rpartition("/")[0]
    found = Part()
    for target, label in links:
        if len(label) > _MAX_LABEL or not target.startswith(stem) or target == key:
            continue
        is_pager = _PAGER.fullmatch(label)
        if is_pager or _NEXT.fullmatch(label):
            other = without_number(target)
            if other.parts_key == whole and other.part in (1, 2):
                return Part(whole, 0)
            is_sibling = own.parts_key in (other.parts_key, _INDEX_FILE.sub("", target))
            says_page = "page" in key[len(stem) - 5 :].lower()
            leads_to_first = other.parts_key is None and own.part in (1, 2) and label
            if own.parts_key and is_sibling and (is_pager or says_page or leads_to_first):
                found = own
    return found


def without_number(key: str) -> Part:
    path, mark, query = key.partition("?")
    if found := _IN_QUERY.search(key):
        rest = (key[: found.start()] + key[found.end() :]).rstrip("?&")
    elif found := _IN_PATH.search(path):
        rest = path[: found.start()] + path[found.end() :] + mark + query
    else:
        return Part()
    return Part(_INDEX_FILE.sub("", rest), int(found[1]))
