"""Fitting the weights of class names, of words, and of the wording of asides."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tools.page.examples import Example
from tools.page.lines import ASIDES, PATTERNS, LineWriter, patterns
from udfs.compiled.blocks import Outline, Words, wordings
from udfs.extract.choose.classifier import Lexicon
from udfs.extract.layout import IS_CODE, Layout
from udfs.extract.words import SLOTS, Floats

# A word seen on fewer sites would only memorise them.
MIN_SITES = 5
LINES_PER_PATTERN = 150
_CLAUSE = re.compile(r"(?<=[，。])[\u4e00-\u9fff]{5,}")
_NAME_OF_AN_ASIDE = re.compile(
    r"byline|author|\bbio|credit|copyright|disclaimer|disclosure|newsletter|subscri|signup|paywall"
    r"|donat|promo|source|editor\b|footer|share|meta|date",
    re.I,
)


class Bags(NamedTuple):
    """The words of one page's strings."""

    rows: sparse.csr_matrix
    labels: Floats
    weights: Floats


def _bags(words: Words) -> sparse.csr_matrix:
    """Scaled as `Words.weighed` scales them."""
    counts = np.diff(words.start)
    values = (1 / np.sqrt(counts + 1, dtype=np.float32)).repeat(counts)
    return sparse.csr_matrix((values, words.slot, words.start), (len(counts), SLOTS), copy=True)


def _names(example: Example, page: Outline) -> Bags:
    starts, ends = np.array([(box.start, box.end) for box in example.layout.boxes]).T
    running = np.pad([example.labels * example.tokens, example.tokens], ((0, 0), (1, 0))).cumsum(1)
    main, size = running[:, ends] - running[:, starts]
    main, size = (np.bincount(page.box_name, each, page.name_count) for each in (main, size))
    main += np.bincount(page.inline_name, example.labels * example.tokens, page.name_count)
    size += np.bincount(page.inline_name, example.tokens, page.name_count)
    weights = example.weight * np.minimum(size, 100) / 100
    return Bags(_bags(page.name_parts), main / np.maximum(size, 1), weights)


def _words(example: Example, page: Outline) -> Bags:
    # Menus are easy: words are wanted for what lies near the main text.
    near = np.convolve(example.labels, [1] * 4 + [0] + [1] * 4)[4:-4] > 0
    weights = np.where(near, 1, 0.3 * (page.link_share < 0.8)) * (example.tokens > 0)
    weights *= example.weight * min(1, 60 / (near.sum() + 1))
    return Bags(_bags(page.words), example.labels, weights)


def asides_of(example: Example) -> list[int]:
    """An article's lines that are neither its story nor other prose, such as comments."""
    layout, story, found = example.layout, example.paragraphs, []
    for index in np.flatnonzero((example.labels < 0.1) & (example.tokens > 0)) if story else ():
        block = layout.blocks[index]
        if block.is_mostly_links or index == layout.headline or block.marks & IS_CODE:
            continue
        box = layout.boxes[block.box]
        is_near = story[0] - 8 <= index <= story[-1] + 8
        is_short = len(block.text.encode()) < 70 and box.tag[0] != "h"
        is_named = _NAME_OF_AN_ASIDE.search(f"{box.names} {layout.boxes[box.parent].names}")
        if (is_near and is_short) or (is_named and (is_near or example.tokens[index] > 6)):
            found.append(int(index))
    return found


def _wordings(example: Example) -> Bags:
    blocks = example.layout.blocks
    is_main = (example.labels > 0.9) & (example.tokens > 0)
    # Headings and other short lines of a story are the hardest to tell from asides.
    is_short = np.array([len(block.text.encode()) < 70 for block in blocks])
    # Those at a story's ends, and a thread's names and dates, may be asides whatever their label.
    story = example.paragraphs or [0]
    is_main &= ~is_short | ((order := np.arange(len(blocks))) > story[0]) & (order < story[-1])
    is_main &= example.page_type in ("article", "forum", "documentation")
    main = [] if example.layout.headline is None else [example.layout.headline]
    for indexes in (np.flatnonzero(is_main & is_short), np.flatnonzero(is_main & ~is_short)):
        main += indexes[:: len(indexes) // (50 if example.language == "zh" else 15) + 1].tolist()
    asides = asides_of(example)[:20]
    lines = [blocks[index].text for index in main]
    if example.language == "zh":  # its pages are too few to show enough headings and labels
        clauses = (_CLAUSE.findall(blocks[index].text) for index in example.paragraphs)
        cut = (each[: 2 + n % 14] + "：" * (n % 5 == 0) for n, each in enumerate(chain(*clauses)))
        lines += islice(cut, 120)
    labels = np.repeat([0.0, 1.0], [len(lines), len(asides)])
    rows = _bags(wordings(lines + [blocks[index].text for index in asides]))
    return Bags(rows, labels, np.full(len(labels), 3.0 if example.language == "zh" else 1.0))


def aside_scores(lines: list[str], weights: Floats) -> Floats:
    """In log-odds, as the second look works them out."""
    return np.asarray(_bags(wordings(lines)) @ weights)


def reweighted(example: Example, weights: Floats) -> Example:
    """Asides that a set counts as main text teach nothing, and the other asides weigh more."""
    if not (story := example.paragraphs):
        return example
    near = np.arange(max(story[0] - 4, 0), min(story[-1] + 8, len(example.labels)))
    near = near[example.tokens[near] > 0]
    scores = aside_scores([example.layout.blocks[index].text for index in near], weights)
    tokens, is_main = example.tokens.copy(), example.labels[near] > 0.5
    is_at_an_end = (near <= story[0]) | (near >= story[-2:][0])
    is_plain = [not _is_an_item(example.layout, index) for index in near]
    tokens[near[is_main & is_plain & (scores > np.where(is_at_an_end, 1, 3))]] = 0
    asides = near[~is_main & (scores > 1)]
    tokens[asides] = np.maximum(tokens[asides], 12)
    return replace(example, tokens=tokens)


def _is_an_item(layout: Layout, index: int) -> bool:
    box = layout.boxes[layout.blocks[index].box]
    is_a_cell = box.tag in ("td", "th") and box.end - box.start == 1
    return is_a_cell or box.tag in ("li", "pre") or layout.boxes[box.parent].tag == "blockquote"


def _written(writer: LineWriter) -> list[Bags]:
    found = []
    for language in PATTERNS:
        for kind in (*ASIDES, "story"):
            for pattern in patterns(language, kind):
                lines = [writer.fill(pattern, language).text for _ in range(LINES_PER_PATTERN)]
                # Most of such a line is a story's sentence, which should not count against it.
                is_padded = kind != "story" and re.search("{(sentence|title|headline)}", pattern)
                weight = 0.25 if is_padded else 1.0
                labels = np.full(len(lines), float(kind != "story"))
                found.append(Bags(_bags(wordings(lines)), labels, np.full(len(lines), weight)))
    return found


def _fit(
    pages: list[Bags], sites: list[str], written: list[Bags], inverse_penalty: float
) -> Floats:
    seen = defaultdict[str, list[np.ndarray]](list)
    for site, page in zip(sites, pages, strict=True):
        seen[site].append(page.rows.indices)
    slots = np.concatenate([np.unique(np.concatenate(each)) for each in seen.values()])
    common = np.bincount(slots, minlength=SLOTS) >= MIN_SITES
    for each in written:
        common[np.bincount(each.rows.indices, minlength=SLOTS) >= 3] = True
    rows, labels, weights = zip(*pages, *written, strict=True)
    used = np.concatenate(weights) > 0.03
    model = LogisticRegression(C=inverse_penalty, tol=1e-5, max_iter=300, fit_intercept=not written)
    model.fit(
        sparse.vstack(rows, format="csr")[used][:, common],
        np.concatenate(labels)[used] > 0.5,
        np.concatenate(weights)[used],
    )
    table = np.zeros(SLOTS, np.float32)
    table[common] = model.coef_[0]
    return table


def fit_lexicons(
    examples: list[Example], sites: list[str], parts: list[np.ndarray], writer: LineWriter
) -> list[Lexicon]:
    """One for each part, which is a mask over the examples."""
    outlines = (Outline(example.layout) for example in examples)
    bags = [
        (_names(example, page), _words(example, page), _wordings(example))
        for example, page in zip(examples, outlines, strict=True)
    ]
    written, lexicons = _written(writer), []
    for chosen in map(np.flatnonzero, parts):
        names, words, asides = map(list, zip(*(bags[i] for i in chosen), strict=True))
        their_sites = [sites[i] for i in chosen]
        lexicons.append(
            Lexicon(
                _fit(names, their_sites, [], 2),
                _fit(words, their_sites, [], 2),
                _fit(asides, their_sites, written, 8),
            )
        )
    return lexicons
