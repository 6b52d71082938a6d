"""Fit the models in udfs/extract/data, and print their scores on sites they were not fitted on.

Usage: python -m tools.page.fit EVAL_DIR [--peer-texts FILE]
"""

import argparse
import gc
import json
import sys
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from tools.page.examples import altered_copies
from tools.page.fit_blocks import fit_classifiers
from tools.page.fit_titles import fit_ranker
from tools.page.furniture import Furniture
from tools.page.sets import FOLDS, WEIGHTS, Labelled, as_example, layout_of, load_set
from udfs.extract.choose.body import mark_main_text
from udfs.extract.choose.classifier import BlockClassifier
from udfs.extract.dates.read import read_dates
from udfs.extract.network import Network
from udfs.extract.read import parse, write_out
from udfs.extract.verdict import judge

DATA = Path(__file__).parents[2] / "udfs" / "extract" / "data"


def fit(
    pages: list[Labelled], peer_texts: dict[str, list[str]]
) -> list[tuple[BlockClassifier, Network]]:
    """A pair of models without each fold of sites, and last the pair fitted on all of them."""
    usable = [(page, found) for page in pages if (found := as_example(page, peer_texts))]
    random = Random(0)
    # Furniture moves only within a fold, so that no model has seen a line that it is scored on.
    stock = [Furniture([e for page, e in usable if page.fold == fold]) for fold in range(FOLDS)]
    classifiers = fit_classifiers(
        [
            [example, *altered_copies(example, random), *stock[page.fold].put_in(example, random)]
            for page, example in usable
        ],
        [page.site for page, _ in usable],
        np.array([page.fold for page, _ in usable]),
    )
    weighed = []
    for page in (page for page in pages if "title" in page.gold and not page.gold.get("no_fit")):
        layout = layout_of(page)
        mark_main_text(layout, classifiers[page.fold])
        # The sets differ on which wording is the title, so the largest leads.
        weighed.append((page, 1 if page.set_name == "text-mixed" else 0.25, layout))
    rankers = [
        fit_ranker(
            [(each, page.gold["title"], w) for page, w, each in weighed if page.fold != fold]
        )
        for fold in range(FOLDS + 1)
    ]
    return list(zip(classifiers, rankers, strict=True))


def predict(page: dict[str, Any], classifier: BlockClassifier, ranker: Network) -> dict[str, Any]:
    layout, titles = parse(page["html"], page["url"], page["content_type"])
    mark_main_text(layout, classifier)
    write_out(layout, titles, ranker)
    verdict = judge(layout, read_dates(layout, layout.url, fetched_at=page["fetched_at"]))
    found = {"title": layout.title, "text": layout.text, "page_type": verdict.page_type}
    return {"url": page["url"], "is_article": verdict.reason is None, **found}


def report(
    folder: Path, pages: list[Labelled], models: list[tuple[BlockClassifier, Network]]
) -> None:
    sys.path.append(str(folder))
    score = import_module("score_text").score
    for name in WEIGHTS:
        chosen = [page for page in pages if page.set_name == name]
        found = [predict(page.page, *models[page.fold]) for page in chosen]
        scores = score([page.gold for page in chosen], found)
        pairs = zip((page.gold for page in chosen), found, strict=True)
        if right := [g["page_type"] == f["page_type"] for g, f in pairs if "page_type" in g]:
            scores["page_type_accuracy"] = round(sum(right) / len(right), 4)
        print(name, json.dumps(scores), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("--peer-texts", type=Path, help="keeps the peers' answers between runs")
    args = parser.parse_args()
    gc.set_threshold(1_000_000)  # millions of blocks stay alive to the end
    kept = args.peer_texts
    peer_texts = json.loads(kept.read_text()) if kept and kept.exists() else {}
    pages = [page for name in WEIGHTS for page in load_set(args.eval_dir, name)]
    models = fit(pages, peer_texts)
    if kept:
        kept.write_text(json.dumps(peer_texts))
    classifier, ranker = models[-1]
    for name, arrays in (("blocks", classifier.arrays()), ("titles", ranker.arrays("ranker"))):
        np.savez_compressed(DATA / f"{name}.npz", allow_pickle=False, **arrays)
    report(args.eval_dir, pages, models)


if __name__ == "__main__":
    main()
