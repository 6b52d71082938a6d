"""Fitting the block classifier, once for each fold of sites and once on all of them."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tools.page.examples import Example
from tools.page.fit_types import fit_types
from tools.page.training import averaged, fit_network
from udfs.compiled.pages import HOPELESS, Features, Outline, Words, second_round, whole_page
from udfs.extract.choose.classifier import BlockClassifier, Lexicon
from udfs.extract.choose.cues import Cues
from udfs.extract.choose.page_types import vocabulary
from udfs.extract.network import Network
from udfs.extract.signs import claims
from udfs.extract.words import SLOTS, Floats

# A word seen on fewer sites would only memorise them.
MIN_SITES = 5
ROWS = 500_000


def block_weights(example: Example) -> Floats:
    """Each page counts the same, as in the score, and short blocks for more than their length."""
    main = (example.labels * example.tokens).sum()
    weights = np.where(example.tokens > 0, np.minimum(example.tokens, 150) + 4, 0)
    weights = weights / (np.minimum(example.tokens + 4, 154) @ example.labels + 60 + 0.02 * main)
    if example.layout.headline is not None:
        weights[example.layout.headline] = 0
    return example.weight * weights


def _bag(words: Words, owners: int) -> sparse.csr_matrix:
    scale = 1 / np.sqrt(np.bincount(words.owner, minlength=owners) + 1)
    return sparse.csr_matrix((scale[words.owner], (words.owner, words.slot)), (owners, SLOTS))


def _name_rows(example: Example, page: Outline) -> tuple[sparse.csr_matrix, Floats, Floats]:
    starts, ends = np.array([(box.start, box.end) for box in example.layout.boxes]).T
    running = np.pad([example.labels * example.tokens, example.tokens], ((0, 0), (1, 0))).cumsum(1)
    main, size = running[:, ends] - running[:, starts]
    main, size = (np.bincount(page.box_name, each, page.name_count) for each in (main, size))
    main += np.bincount(page.inline_name, example.labels * example.tokens, page.name_count)
    size += np.bincount(page.inline_name, example.tokens, page.name_count)
    weights = example.weight * np.minimum(size, 100) / 100
    return _bag(page.name_parts, page.name_count), main / np.maximum(size, 1), weights


def _word_rows(example: Example, page: Outline) -> tuple[sparse.csr_matrix, Floats, Floats]:
    # Menus are easy: words are wanted for what lies near the main text.
    near = np.convolve(example.labels, [1] * 4 + [0] + [1] * 4)[4:-4] > 0
    weights = (
        example.weight * (example.tokens > 0) * np.where(near, 1, 0.3 * (page.link_share < 0.8))
    )
    return _bag(page.words, page.count), example.labels, weights * min(1, 60 / (near.sum() + 1))


def _fit_words(pages: list[tuple[sparse.csr_matrix, Floats, Floats]], sites: list[str]) -> Floats:
    seen: dict[str, set[int]] = {}
    for site, (bag, _, _) in zip(sites, pages, strict=True):
        seen.setdefault(site, set()).update(bag.indices.tolist())
    common = np.bincount([s for each in seen.values() for s in each], minlength=SLOTS) >= MIN_SITES
    labels, weights = (np.concatenate([page[column] for page in pages]) for column in (1, 2))
    used = weights > 0.03
    rows = sparse.vstack([page[0] for page in pages], format="csr")[used][:, common]
    model = LogisticRegression(C=0.5, tol=1e-3).fit(rows, labels[used] > 0.5, weights[used])
    table = np.zeros(SLOTS, np.float32)
    table[common] = model.coef_[0]
    return table


def fit_lexicons(
    pages: list[list[Example]], sites: list[str], parts: list[np.ndarray]
) -> list[Lexicon]:
    outlines = [Outline(copies[0].layout) for copies in pages]
    names = [_name_rows(copies[0], page) for copies, page in zip(pages, outlines, strict=True)]
    words = [_word_rows(copies[0], page) for copies, page in zip(pages, outlines, strict=True)]
    return [
        Lexicon(
            *(
                _fit_words([rows[i] for i in chosen], [sites[i] for i in chosen])
                for rows in (names, words)
            )
        )
        for chosen in map(np.flatnonzero, parts)
    ]


def _sample(importance: Floats) -> tuple[np.ndarray, Floats]:
    """About `ROWS` blocks, and the chance that each had of being picked."""
    chance = np.minimum(importance * ROWS / importance.sum(), 1)
    chosen = np.random.default_rng(0).random(len(chance)) < chance
    return chosen, chance[chosen]


def fit_classifiers(
    pages: list[list[Example]], sites: list[str], folds: np.ndarray
) -> list[BlockClassifier]:
    """Classifier `k` leaves fold `k` out, and the last leaves nothing out.

    Each stage learns from what the stage before it says of sites that it was not fitted on.
    """
    numbers = range(folds.max() + 2)
    lexicons = fit_lexicons(pages, sites, [folds != k for k in numbers])
    examples = [(e, fold) for copies, fold in zip(pages, folds, strict=True) for e in copies]
    no_words = np.zeros(SLOTS, np.float32)
    features = [
        Features(
            Outline(e.layout),
            lexicons[k] if e.knows_words else Lexicon(lexicons[k].names, no_words),
            Cues(),
        )
        for e, k in examples
    ]
    counts = [len(e.labels) for e, _ in examples]
    cuts = np.cumsum(counts)[:-1]
    fold = np.repeat([k for _, k in examples], counts)
    labels = np.concatenate([e.labels for e, _ in examples])[:, None]
    weights = np.concatenate([block_weights(e) for e, _ in examples])

    def fit_stage(
        matrices: Iterable[Floats], importance: Floats, hidden: tuple[int, ...], seeds: int
    ) -> list[Network]:
        chosen, chance = _sample(importance)
        picked = zip(matrices, np.split(chosen, cuts), strict=True)
        rows = np.concatenate([matrix[mask] for matrix, mask in picked])
        wanted, worth = labels[chosen], weights[chosen] / chance
        fit = partial(fit_network, epochs=5, dropout=0.15, decay=1.5)
        parts = [fold[chosen] != k for k in numbers]
        return [
            averaged(
                [fit(rows[p], wanted[p], worth[p], hidden, seed=seed) for seed in range(seeds)]
            )
            for p in parts
        ]

    first = fit_stage((each.first_round for each in features), weights, (48, 16), seeds=1)
    chances = [
        first[k].chance(each.first_round) for each, (_, k) in zip(features, examples, strict=True)
    ]
    shapes = np.array(
        [
            whole_page(each, p, claims(e.layout))
            for each, p, (e, _) in zip(features, chances, examples, strict=True)
        ]
    )
    terms = [vocabulary(each.page, p) for each, p in zip(features, chances, strict=True)]
    types = []
    for k in numbers:
        part = [number for number, (_, fold) in enumerate(examples) if fold != k]
        types.append(
            fit_types([examples[i][0] for i in part], shapes[part], [terms[i] for i in part])
        )
    both = (
        np.hstack([each.first_round, second_round(each, p, types[k].chances(shape, words))])
        for each, p, shape, words, (_, k) in zip(
            features, chances, shapes, terms, examples, strict=True
        )
    )
    second = fit_stage(both, weights * (np.concatenate(chances) > HOPELESS), (96, 24), seeds=2)
    return [BlockClassifier(*stages) for stages in zip(lexicons, first, types, second, strict=True)]
