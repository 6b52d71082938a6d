"""Loading the evaluation sets that may be fitted on."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from tools.page.examples import Example, label_blocks
from udfs.compiled.pages import squeezed
from udfs.content import as_text
from udfs.extract.layout import Layout
from udfs.extract.read import parse
from udfs.language.detect import detect_language
from udfs.urls import site_of

# Each set's weight for blocks and for page types. News is what most users read, and is scarce
# here. A page with no whole text gets that on which two peers agree, and its snippets.
WEIGHTS = {
    "text-news": (4.0, 0.4),
    "text-zh-2024": (4.0, 1.0),
    "text-mixed": (1.0, 1.0),
    "text-zh-hand": (2.0, 0.4),
    "dates-zh": (3.0, 0.4),
    "dates-news": (2.0, 0.4),
    "dates-web": (0.8, 0.15),
    "snippets-web": (0.8, 0.1),
}
# Labels that a tool made, its mistakes included, count no more than this.
TOOL_WEIGHT = 0.7
# In tokens: what a short block weighs when a person has picked it out as a snippet.
SNIPPET_TOKENS = 40
FOLDS = 5
# With less of its text in the HTML than this, a page was labelled as scripts showed it.
MIN_TEXT_FOUND = 0.45
MIN_PEER_AGREEMENT = 0.8


@dataclass(frozen=True)
class Labelled:
    set_name: str
    page: dict[str, Any]
    gold: dict[str, Any]

    @property
    def site(self) -> str:
        return site_of(self.page["url"]) or self.page["url"]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS

    @property
    def is_held_out(self) -> bool:
        """Nobody reads these sites' errors when choosing features, rules or thresholds."""
        return zlib.crc32(f"aside{self.site}".encode()) % 3 == 0


def load_set(folder: Path, name: str) -> Iterator[Labelled]:
    lines = (folder / name / "gold.jsonl").read_text(encoding="utf-8").rstrip("\n").split("\n")
    gold = {row["url"]: row for row in map(json.loads, lines)}
    for page in pq.read_table(folder / name / "pages.parquet").to_pylist():
        if page["url"] in gold:
            yield Labelled(name, page, gold[page["url"]])


def as_example(labelled: Labelled, peer_texts: dict[str, list[str]]) -> Example | None:
    page, gold = labelled.page, labelled.gold
    if gold.get("no_fit") or (labelled.set_name == "dates-zh" and "text" not in gold):
        return None
    weight, type_weight = WEIGHTS[labelled.set_name]
    if gold.get("text_label") == "tool" or not ("text" in gold or "with" in gold):
        weight = min(weight, TOOL_WEIGHT)
    layout = layout_of(labelled)
    if "text" in gold:
        labels, tokens = label_blocks(layout, "\n".join(map(squeezed, gold["text"].split("\n"))))
        found = labels @ [len(block.text) for block in layout.blocks]
        usable = found > MIN_TEXT_FOUND * len(gold["text"])
    else:
        if page["url"] not in peer_texts:
            peer_texts[page["url"]] = _ask_peers(as_text(page["html"], page["content_type"]))
        (one, tokens), (other, _) = (
            label_blocks(layout, squeezed(t)) for t in peer_texts[page["url"]]
        )
        labels = np.minimum(one, other)
        either = float(np.maximum(one, other) @ tokens)
        usable = labels @ tokens > max(40, MIN_PEER_AGREEMENT * either)
        tokens = tokens * (np.abs(one - other) < 0.5)
        if "with" in gold:
            if not usable:  # only what both peers leave out is still to be trusted
                tokens, type_weight = tokens * (np.maximum(one, other) < 0.5) / 2, 0.0
            for index, label in _snippet_labels(layout, gold):
                labels[index], tokens[index] = label, max(tokens[index], SNIPPET_TOKENS)
            usable = labels @ tokens > 40
    page_type = gold.get("page_type", "article")
    example = Example(layout, labels, tokens, weight, page_type, type_weight)
    opening = " ".join(layout.blocks[index].text[:200] for index in example.paragraphs[:4])
    example.language = detect_language(opening, "")
    return example if usable else None


def _snippet_labels(layout: Layout, gold: dict[str, Any]) -> Iterator[tuple[int, float]]:
    """Only for snippets that one block has: a short one may be in both the menu and the text."""
    for key, label in (("without", 0.0), ("with", 1.0)):
        for snippet in map(squeezed, gold[key]):
            found = [index for index, block in enumerate(layout.blocks) if snippet in block.text]
            if len(found) == 1:
                yield found[0], label


def layout_of(labelled: Labelled) -> Layout:
    """Thousands of trees would not fit in memory, and the classifiers do not look at them."""
    page = labelled.page
    layout = parse(page["html"], page["url"], page["content_type"])[0]
    layout.dated.clear()
    layout.pointers.clear()
    for holder in (layout, *layout.blocks, *(a for block in layout.blocks for a in block.anchors)):
        setattr(holder, "tree" if holder is layout else "node", None)
    return layout


def _ask_peers(html: str) -> list[str]:
    import lxml.html
    import readability
    import trafilatura

    try:
        summary = lxml.html.fromstring(readability.Document(html).summary())
    except ValueError:
        return ["", ""]
    extracted = trafilatura.extract(html, include_comments=False, fast=True)
    return [extracted or "", " ".join(summary.itertext())]
