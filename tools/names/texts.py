"""Gather the text that the teachers label: python -m tools.names.texts EVAL_DIR > texts.jsonl

Only from the sets that may be fitted on. News comes first, since a teacher may be stopped early.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import lxml.html

from dateline import read_page
from tools.page.sets import Labelled, load_set
from udfs.content import as_text
from udfs.language.detect import detect_language
from udfs.language.han import simplify

NEWS_SETS = ("text-news", "dates-news", "text-zh-2024", "dates-zh", "text-zh-hand", "dates-web")
OTHER_SETS = ("snippets-web", "text-mixed")
# A long page repeats its few names, so the start of another page teaches more.
MAX_ENGLISH_LENGTH = 6000
MAX_LINE_LENGTH = 2000
_REPORTING = re.compile(r"\b(?:said|says|told|according to|announced|founded)\b")
_CHINESE_LINE = re.compile(r"[\u4e00-\u9fff]{6}")


def pages(folder: Path, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each page's language and text."""
    for name in names:
        for row in load_set(folder, name):
            if "no_fit" in row.gold or row.gold.get("lang", "en") not in ("en", "zh", None):
                continue
            page = None if row.gold.get("text") else read_page(row.page["html"], row.page["url"])
            text = (page.text if page else row.gold["text"]) or ""
            title = (page.title if page else row.gold.get("title")) or ""
            language = detect_language(text)
            if language == "en":
                yield "en", f"{title}\n{text}".strip()[:MAX_ENGLISH_LENGTH]
            elif language == "zh":
                yield "zh", simplify(f"{text}\n{other_lines(row, text)}")


def other_lines(row: Labelled, text: str) -> str:
    """Chinese text is scarce here, so the headlines and comments around an article count too."""
    html = row.page["html"]
    tree = lxml.html.fromstring(
        as_text(html).encode(), parser=lxml.html.HTMLParser(encoding="utf8")
    )
    pieces = tree.xpath("//text()[not(ancestor::script or ancestor::style)]")
    lines = dict.fromkeys(" ".join(piece.split()) for piece in pieces)
    wanted = (line for line in lines if len(line) < MAX_LINE_LENGTH and _CHINESE_LINE.search(line))
    return "\n".join(line for line in wanted if line not in text)


def main() -> None:
    folder = Path(sys.argv[1])
    others = sorted(pages(folder, OTHER_SETS), key=lambda p: -len(_REPORTING.findall(p[1])))
    for language, text in dict.fromkeys([*pages(folder, NEWS_SETS), *others]):
        print(json.dumps({"language": language, "text": text}, ensure_ascii=False))


if __name__ == "__main__":
    main()
