"""The words by which a line is known for the site's own, in a file for each language.

`cues` are single words, or pairs of characters in Chinese, Japanese and Korean. The model counts
them, and its weights say what each kind is worth. A word can be added with no new fit.

`phrases` are patterns for text in lower case, an alternative to a line. A line that opens with "~"
goes on from the one above. A page may mix languages, so all of them apply.

The wording of prompts, credits and notices is learned, from the patterns in tools/page/lines/.
"""

import re
import tomllib
from importlib.resources import files

_LANGUAGES = [
    tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name)
    if file.name.endswith(".toml")
]


def _entries(table: str, name: str) -> list[str]:
    return [each[table][name] for each in _LANGUAGES if name in each.get(table, ())]


def cue_words(name: str) -> str:
    return " ".join(_entries("cues", name))


def any_of(table: str, name: str, before: str = "", after: str = "") -> re.Pattern[str]:
    lines = (line.strip() for entry in _entries(table, name) for line in entry.strip().split("\n"))
    return re.compile(f"{before}(?:{'|'.join(lines).replace('|~', '')}){after}")
