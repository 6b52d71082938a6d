"""Score and time `read_page` beside trafilatura, resiliparse, readability-lxml and htmldate.

    OMP_NUM_THREADS=1 python -m benchmarks.accuracy.reading EVAL_DIR [--sets ...] [--readers ...]

Prints a JSON line for each set and reader. Readers take turns through the set, so that a busy
machine slows them alike. Sets marked "fitted" trained our weights: `python -m tools.page.fit`
and `python -m benchmarks.accuracy.page_dates` score those on sites left out.
"""

import argparse
import json
import logging
import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from selectolax.lexbor import LexborHTMLParser

from udfs.content import as_text
from udfs.extract.read import read_page

Row = dict[str, Any]

FITTED = ("text-news", "text-mixed", "text-zh-2024", "dates-web", "dates-news", "snippets-web")
UNFITTED = ("text-news-2012", "text-zh", "pagetype-news", "pagetype-zh", "sites", "dates-zh")
# Pages that one reader takes before the next has its turn.
TURN = 25


def dateline(page: Row) -> Row:
    found = read_page(
        page["html"],
        page["url"],
        fetched_at=page["fetched_at"],
        content_type=page["content_type"],
        last_modified=page["last_modified"],
    )
    answer = {"title": found.title, "text": found.text, "is_article": found.is_article}
    return answer | {"published_date": found.published_date}


def trafilatura(page: Row) -> Row:
    from trafilatura import bare_extraction

    found: Any = bare_extraction(
        page["html"], url=page["url"], with_metadata=True, include_comments=False
    )
    return {"title": found.title, "text": found.text, "published_date": found.date} if found else {}


def resiliparse(page: Row) -> Row:
    from resiliparse.extract.html2text import extract_plain_text

    html = as_text(page["html"], page["content_type"])
    return {"text": extract_plain_text(html, main_content=True, alt_texts=False)}


def readability(page: Row) -> Row:
    import lxml.html
    from readability import Document

    document = Document(as_text(page["html"], page["content_type"]))
    text = " ".join(lxml.html.fromstring(document.summary()).itertext())
    return {"title": document.short_title(), "text": text}


def htmldate(page: Row) -> Row:
    from htmldate import find_date

    html = as_text(page["html"], page["content_type"])
    return {"published_date": find_date(html, url=page["url"], original_date=True)}


def lxml_parser(page: Row) -> Row:
    import lxml.html

    lxml.html.document_fromstring(page["html"])
    return {}


def lexbor_parser(page: Row) -> Row:
    LexborHTMLParser(page["html"])
    return {}


READERS: dict[str, Callable[[Row], Row]] = {
    reader.__name__: reader
    for reader in (
        dateline,
        trafilatura,
        resiliparse,
        readability,
        htmldate,
        lxml_parser,
        lexbor_parser,
    )
}


def answer(reader: Callable[[Row], Row], page: Row) -> Row:
    try:
        return reader(page) | {"url": page["url"]}
    except ValueError:
        return {"url": page["url"], "failed": True}


def accuracy(folder: Path, answers: list[Row]) -> Row:
    """The set's own scorers, on the fields that the reader gives."""
    text, dates = import_module("score_text"), import_module("score_dates")
    gold = dates.read_jsonl(folder / "gold.jsonl")
    given = {field for row in answers for field in row}
    scores = text.score(gold, answers)
    figures = {
        "text_f1": scores.get("f1") if "text" in given else None,
        "title_exact": scores.get("title_exact") if "title" in given else None,
        "filter_f1": scores.get("article_filter", {}).get("f1") if "is_article" in given else None,
    }
    if "published_date" in given and folder.name.startswith("dates"):
        dated = [row for row in answers if row.get("published_date")]
        days = {row["url"]: dates.as_day(row["published_date"]) for row in dated}
        figures["dates"] = dates.score(gold, days)
    return {name: figure for name, figure in figures.items() if figure is not None}


def run(folder: Path, readers: list[str]) -> Iterator[Row]:
    pages = pq.read_table(folder / "pages.parquet").to_pylist()
    answers: dict[str, list[Row]] = {name: [] for name in readers}
    seconds = dict.fromkeys(readers, 0.0)
    for name in readers:
        answer(READERS[name], pages[-1])  # imports and models load off the clock
    for first in range(0, len(pages), TURN):
        for name in readers:
            start = time.process_time()
            answers[name] += [answer(READERS[name], page) for page in pages[first : first + TURN]]
            seconds[name] += time.process_time() - start
    for name in readers:
        line = {"set": folder.name, "reader": name, **accuracy(folder, answers[name])}
        line["failed"] = sum("failed" in row for row in answers[name])
        line["cpu_ms_per_page"] = round(1000 * seconds[name] / len(pages), 2)
        if "trafilatura" in seconds:
            line["times_trafilatura"] = round(seconds["trafilatura"] / seconds[name], 2)
        if name == "dateline":
            line["fitted"] = folder.name in FITTED
        yield line


def main() -> None:
    parser = argparse.ArgumentParser(description="Score and time page readers side by side.")
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("--sets", nargs="+", default=[*FITTED, *UNFITTED])
    parser.add_argument("--readers", nargs="+", choices=READERS, default=list(READERS))
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)  # the peers log each page that they dislike
    sys.path.append(str(args.eval_dir))
    for name in args.sets:
        for line in run(args.eval_dir / name, args.readers):
            print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
