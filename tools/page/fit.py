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

from tools.page.examples import Example, altered_copies
from tools.page.fit_blocks import fit_classifiers
from tools.page.fit_notices import fit_notices
from tools.page.fit_titles import fit_rankers
from tools.page.fit_words import fit_lexicons, reweighted
from tools.page.furniture import Furniture
from tools.page.lines import LineWriter
from tools.page.sets import FOLDS, WEIGHTS, Labelled, as_example, layout_of, load_set
from udfs.extract.choose.body import mark_main_text
from udfs.extract.choose.classifier import BlockClassifier
from udfs.extract.dates.read import read_dates
from udfs.extract.fitted import Arrays, Trees
from udfs.extract.read import parse, write_out
from udfs.extract.verdict import judge

DATA = Path(__file__).parents[2] / "udfs" / "extract" / "data"


def fit_blocks(
    usable: list[tuple[Labelled, Example]], writer: LineWriter, random: Random
) -> list[BlockClassifier]:
    """One classifier without each fold of sites, and last the one fitted on all of them."""
    folds, sites = np.array([page.fold for page, _ in usable]), [page.site for page, _ in usable]
    parts = [folds != fold for fold in range(FOLDS + 1)]
    lexicons = fit_lexicons([example for _, example in usable], sites, parts, writer)
    examples = [(reweighted(e, lexicons[page.fold].asides), page.fold) for page, e in usable]
    # Furniture moves only within a fold, so that no model has seen the furniture it is scored on.
    stock = [
        Furniture([e for e, own in examples if own == fold], lexicons[fold].asides, writer)
        for fold in range(FOLDS)
    ]
    with_copies = [
        (each, fold)
        for e, fold in examples
        for each in (e, *altered_copies(e, random), *stock[fold].put_in(e, random))
    ]
    return fit_classifiers(with_copies, lexicons)


def fit_titles(pages: list[Labelled], classifiers: list[BlockClassifier]) -> list[Trees]:
    titled = [(p, layout_of(p)) for p in pages if "title" in p.gold and not p.gold.get("no_fit")]
    for page, layout in titled:
        mark_main_text(layout, classifiers[page.fold])
    return fit_rankers(titled)


def save(name: str, arrays: Arrays) -> None:
    np.savez_compressed(DATA / f"{name}.npz", allow_pickle=False, **arrays)


def predict(page: dict[str, Any], classifier: BlockClassifier, ranker: Trees) -> dict[str, Any]:
    layout, titles = parse(page["html"], page["url"], page["content_type"])
    mark_main_text(layout, classifier)
    write_out(layout, titles, ranker)
    verdict = judge(layout, read_dates(layout, layout.url, fetched_at=page["fetched_at"]))
    found = {"title": layout.title, "text": layout.text, "page_type": verdict.page_type}
    return {"url": page["url"], "is_article": verdict.reason is None, **found}


def report(
    folder: Path, pages: list[Labelled], models: list[tuple[BlockClassifier, Trees]]
) -> None:
    sys.path.append(str(folder))
    score = import_module("score_text").score
    for name in WEIGHTS:
        chosen = [page for page in pages if page.set_name == name]
        found = [predict(page.page, *models[page.fold]) for page in chosen]
        print(name, json.dumps(_scores(score, chosen, found)))
        held_out = [n for n, page in enumerate(chosen) if page.is_held_out]
        part = [chosen[n] for n in held_out], [found[n] for n in held_out]
        print(name, "held out", json.dumps(_scores(score, *part)), flush=True)


def _scores(score: Any, pages: list[Labelled], found: list[dict[str, Any]]) -> dict[str, Any]:
    scores: dict[str, Any] = score([page.gold for page in pages], found)
    pairs = zip((page.gold for page in pages), found, strict=True)
    if right := [g["page_type"] == f["page_type"] for g, f in pairs if "page_type" in g]:
        scores["page_type_accuracy"] = round(sum(right) / len(right), 4)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("--peer-texts", type=Path, help="keeps the peers' answers between runs")
    args = parser.parse_args()
    gc.set_threshold(1_000_000)  # millions of blocks stay alive to the end
    kept = args.peer_texts
    peer_texts = json.loads(kept.read_text()) if kept and kept.exists() else {}
    pages = [page for name in WEIGHTS for page in load_set(args.eval_dir, name)]
    usable = [(page, found) for page in pages if (found := as_example(page, peer_texts))]
    if kept:
        kept.write_text(json.dumps(peer_texts))
    examples = [example for _, example in usable]
    classifiers = fit_blocks(usable, LineWriter(examples, Random(0)), Random(0))
    rankers = fit_titles(pages, classifiers)
    save("blocks", classifiers[-1].arrays())
    save("titles", rankers[-1].arrays())
    save("notices", fit_notices(examples, LineWriter(examples, Random(0)), Random(0)).arrays())
    report(args.eval_dir, pages, list(zip(classifiers, rankers, strict=True)))


if __name__ == "__main__":
    main()
