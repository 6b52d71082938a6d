"""Made-up lines of the kinds that sites put in and around a story, from the patterns in lines/.

A file for each language has a pattern to a line. `{a|b}` is a choice. `{name}` is filled from the
file's `[words]`, or else with an author, outlet, headline or sentence of some real page.
`{headline}` ends a line with a link. The patterns under `story` only resemble such lines.
"""

import re
import tomllib
from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from babel.dates import format_date
from opencc import OpenCC

from tools.page.examples import Example
from udfs.extract.layout import Anchor, Block

PATTERNS: dict[str, dict[str, Any]] = {
    file.stem: tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted(Path(__file__).with_suffix("").glob("*.toml"))
}
ASIDES = ("byline", "caption", "widget", "pointer", "related", "comments", "prompt", "notice")
ASIDES += ("sign_off",)
_INNERMOST = re.compile(r"\{([^{}]*)\}")
_BAR = re.compile(r"(?<!\\)\|")
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]*\.?)? [A-Z][a-z]+")
_SENTENCE = re.compile(r".{15,140}?(?:\.(?= [A-Z]|$)|。)")
_LINK_STARTS = "\0"
_TRADITIONAL = OpenCC("s2twp")
_COMMON = {
    "n": "{2|3|5|7|12|14|25|30|48|116}",
    "year": "20{0|1|2}{0|1|2|3|4|5}",
    "time": "{7|9|10|11|14|18}:{05|12|30|47}{|| am| PM|:21}",
    "phone": "{+44 20 |(555) |555-|010-|02 |+49 30 }{555|5550}{-| |}01{23|48|76}",
    "email": "{word}{|.{word}}@{word}.{com|org|net|co.uk|de|cn|{word}}",
    "handle": "@{word}{|{word}}",
    "url": "{http://www.|https://|www.}{word}.{com|org|com.cn}{|/{word}|/{year}/{word}.html}",
}


@cache
def patterns(language: str, kind: str) -> list[str]:
    return [line for line in PATTERNS[language].get(kind, "").split("\n") if line]


def as_block(text: str, href: str = "", link: str = "") -> Block:
    """With a link around all of the text, unless `link` names a part of it."""
    anchors = [Anchor(href, link or text, None)] if href else []  # type: ignore[arg-type]
    return Block(text, None, anchors, linked=len(link or text) * bool(href))  # type: ignore[arg-type]


class LineWriter:
    def __init__(self, examples: list[Example], random: Random) -> None:
        self._random = random
        # By kind and language. Those under None serve any language.
        self._real: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        for example in (each for each in examples if each.paragraphs):
            layout, language = example.layout, example.language
            if _NAME.fullmatch(author := layout.meta.get("author", "")):
                self._real["name", None].append(author)
                self._real["word", None] += author.lower().replace(".", "").split()
            if 2 < len(outlet := layout.meta.get("og:site_name", "")) < 25 and outlet.isascii():
                self._real["outlet", None].append(outlet)
            if layout.title:
                self._real["title", language].append(layout.title[:100])
            starts = (_SENTENCE.match(layout.blocks[i].text) for i in example.paragraphs[:8])
            self._real["sentence", language] += [found[0] for found in starts if found]

    def write(self, kind: str, language: str | None) -> Block:
        """In English, if the language has no such pattern."""
        language = language if language in PATTERNS and patterns(language, kind) else "en"
        # Small print often runs several notices together.
        count = self._random.choice([1, 1, 1, 2, 3, 5]) if kind == "notice" else 1
        chosen = self._random.choices(patterns(language, kind), k=count)
        return self.fill(("" if language == "zh" else " ").join(chosen), language)

    def write_date(self, language: str | None) -> Block:
        return self.fill("{date}{|| {time}}", language if language in PATTERNS else "en")

    def fill(self, pattern: str, language: str) -> Block:
        text, changes = pattern, 1
        while changes:
            text, changes = _INNERMOST.subn(lambda found: self._choose(found[1], language), text)
        text = " ".join(text.replace("\\|", "|").split())
        if language == "zh" and self._random.random() < 0.35:
            text = _LINK_STARTS.join(map(_TRADITIONAL.convert, text.split(_LINK_STARTS)))
        label, _, link = text.partition(_LINK_STARTS)
        return as_block(label + link, "/a" if link else "", link)

    def _choose(self, inside: str, language: str) -> str:
        random = self._random
        if len(choices := _BAR.split(inside)) > 1:
            return random.choice(choices)
        if inside == "headline":
            return _LINK_STARTS + self._choose("title", language)
        if inside == "date":
            day = date(2004, 1, 1) + timedelta(random.randrange(8000))
            style = random.choice(["short", "medium", "long", "long", "full", "yyyy-MM-dd"])
            locale = random.choice(["en_US", "en_GB"]) if language == "en" else language
            return format_date(day, style, locale)
        if written := PATTERNS[language].get("words", {}).get(inside) or _COMMON.get(inside):
            return str(written)
        real = self._real[inside, language] or self._real[inside, None] or self._real[inside, "en"]
        return re.sub(r"[{}|\\]", "", random.choice(real))
