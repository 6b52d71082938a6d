"""Score the authors and clock times that single pages give, and time reading their facts.

    python -m benchmarks.accuracy.page_facts EVAL_DIR

Prints a JSON line for each check.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from tools.fit_dates import labelled_pages
from udfs.extract.facts.read import read_facts
from udfs.extract.json_ld import read_things
from udfs.extract.read import Findings, read_with_evidence

Row = dict[str, Any]

# Written apart from the reader's own patterns, so that it can find what they miss.
PRINTED_TIME = re.compile(
    r"(20\d\d) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)[日 ]+(?:星期. ?)?(\d\d?)[:：](\d\d)"
)
# The blocks around the headline in which a time is taken for the article's own.
BEFORE_HEADLINE, AFTER_HEADLINE = 1, 5


def findings(folder: Path) -> Iterator[Findings]:
    for page, _ in labelled_pages(folder):
        yield read_with_evidence(
            page["html"], page["url"], page["fetched_at"], page["content_type"]
        )


def score_authors(folder: Path) -> Row:
    """By the set's own scorer."""
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl", encoding="utf-8") as answers:
        for found in findings(folder):
            row = {"url": found.layout.url, "authors": found.page.authors}
            print(json.dumps(row), file=answers, flush=True)
        command = [sys.executable, folder.parent / "score_authors.py", folder, answers.name]
        return json.loads(subprocess.check_output(command))  # type: ignore[arg-type]


def score_clocks(folder: Path) -> Row:
    """Of the pages that print a day and a time by the headline, the share that keep that time."""
    kept = []
    for found in findings(folder):
        headline, local = found.layout.headline, found.page.published_local
        if headline is None:
            continue
        near = found.layout.blocks[max(0, headline - BEFORE_HEADLINE) : headline + AFTER_HEADLINE]
        printed = [match for block in near for match in PRINTED_TIME.findall(block.text[:120])]
        if printed:
            minute = (local or datetime.min).timetuple()[:5]
            kept.append(minute in [tuple(map(int, match)) for match in printed])
    return {"pages": len(kept), "kept": round(sum(kept) / len(kept), 3)}


def cpu_share(folder: Path) -> Row:
    pages = [page for page, _ in labelled_pages(folder)]
    read_with_evidence(pages[0]["html"], pages[0]["url"])  # models load off the clock
    whole = facts = 0.0
    for page in pages:
        start = time.process_time()
        found = read_with_evidence(page["html"], page["url"], None, page["content_type"])
        middle = time.process_time()
        read_things(found.layout.json_ld)
        read_facts(found.layout, found.verdict.reason is None, found.links)
        whole, facts = whole + middle - start, facts + time.process_time() - middle
    return {"share_of_reading": round(facts / whole, 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    folder = parser.parse_args().eval_dir
    for check, names in (
        (score_authors, ("dates-news", "text-mixed")),
        (score_clocks, ("text-zh", "dates-zh")),
        (cpu_share, ("text-news", "text-zh")),
    ):
        for name in names:
            print(json.dumps({"check": check.__name__, "set": name} | check(folder / name)))


if __name__ == "__main__":
    main()
