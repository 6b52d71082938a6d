"""Switch off each rule of the table in turn, and count the labelled pages that it mends and harms.

    OMP_NUM_THREADS=1 python -m benchmarks.accuracy.rules EVAL_DIR [--sets NAME...]

Prints a row for each rule. The model gets more right on the pages that it was fitted on, so those
sets understate what a rule is worth.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.accuracy.reading import FITTED
from tools.page.sets import load_set
from udfs.extract.choose.body import mark_main_text
from udfs.extract.choose.table import RULES, BlockRule, apply_rules
from udfs.extract.layout import Layout
from udfs.extract.lines import main_text
from udfs.extract.read import parse, write_out


def texts_without_each_rule(layout: Layout) -> Iterator[tuple[str, str, str]]:
    """For each rule that changes a page with no rule applied yet: its name, and both texts."""
    chosen = [block.kept for block in layout.blocks]

    def text_by(rules: Sequence[BlockRule]) -> str:
        for block, kept in zip(layout.blocks, chosen, strict=True):
            block.kept, block.decided_by = kept, "model"
        apply_rules(layout, rules)
        return main_text(layout)

    whole = text_by(RULES)
    for name in {block.decided_by for block in layout.blocks} - {"model"}:
        yield name, whole, text_by([rule for rule in RULES if rule.name != name])


def page_score(gold: dict[str, Any], text: str) -> float:
    scores = import_module("score_text").score([gold], [{"url": gold["url"], "text": text}])
    return float(scores.get("f1", scores.get("snippets", {}).get("f1", 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("--sets", nargs="+", default=["text-news-2012", "text-zh", *FITTED])
    args = parser.parse_args()
    sys.path.append(str(args.eval_dir))
    counts: Counter[tuple[str, bool]] = Counter()
    for labelled in (each for name in args.sets for each in load_set(args.eval_dir, name)):
        page = labelled.page
        layout, titles = parse(page["html"], page["url"], page["content_type"])
        mark_main_text(layout)
        write_out(layout, titles, rules=())
        for name, ruled, unruled in texts_without_each_rule(layout):
            if gain := page_score(labelled.gold, ruled) - page_score(labelled.gold, unruled):
                counts[name, gain > 0] += 1
    print("| Rule | Pages mended | Pages harmed |\n| --- | --- | --- |")
    for rule in RULES:
        print(f"| `{rule.name}` | {counts[rule.name, True]} | {counts[rule.name, False]} |")


if __name__ == "__main__":
    main()
