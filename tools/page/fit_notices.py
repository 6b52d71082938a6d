"""Fitting the classifier of notices, on made-up ones and on real pages that are cut short.

The files in lines/ have a table for each kind of notice, with patterns for its `title`, for what
the `matter` is, and for what `more` it says. `reports` are stories about such things.
"""

from collections.abc import Iterator
from random import Random

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tools.page.examples import Example
from tools.page.lines import PATTERNS, LineWriter
from udfs.extract.fitted import TermWeights
from udfs.extract.notices import KINDS, NoticeClassifier, terms_of
from udfs.extract.words import SLOTS

Text = tuple[str, list[str], int]  # a title, some lines, and 0 or the kind counted from 1
PAGES_PER_PATTERN = 40
MIN_PAGES, MOST_TERMS = 5, 40_000
# A real notice is worded otherwise than the patterns, so each made-up one loses some of its terms.
KNOWN_SHARE = (0.4, 1.0)


def _made_up(writer: LineWriter, real: list[Text], random: Random) -> Iterator[Text]:
    for language, tables in PATTERNS.items():
        for label, kind in enumerate(("reports", *KINDS)):
            table = tables.get(kind, {})
            matters, more = (table.get(key, "").split("\n")[:-1] for key in ("matter", "more"))
            for _ in range(PAGES_PER_PATTERN * len(matters + more) * (1 if label else 2)):
                chosen = random.sample(matters, min(random.randint(1, 2), len(matters)))
                chosen += random.sample(more, min(random.randint(0, 4), len(more)))
                title, *lines = (writer.fill(p, language).text for p in (table["title"], *chosen))
                other_title, other_lines, _ = random.choice(real)
                if random.random() < 0.1 and len("".join(other_lines)) > 3 * len(lines[0]):
                    yield other_title, [*other_lines, lines[0]], 0  # a banner beside a story
                # A chatty notice, or a report that goes on, has everyday words too.
                words = " ".join(other_lines).split()
                chat = " ".join(random.sample(words, min(len(words), 30)))
                lines.append(chat[: random.randint(0, len("".join(lines)))])
                if random.random() < 0.3:  # the title is the site's, or that of the page asked for
                    title = random.choice([other_title, writer.fill("{outlet}", language).text])
                elif label and random.random() < 0.08:
                    lines = []
                yield title, lines, label


def _real(examples: list[Example], random: Random) -> Iterator[Text]:
    for example in examples:
        lines = [example.layout.blocks[n].text[:600] for n in np.flatnonzero(example.labels > 0.5)]
        for length in (1, 2, 3, 8) * (4 if example.language == "zh" else 1) if lines else ():
            start = random.choice([0, random.randrange(len(lines))])
            yield example.layout.title or "", lines[start : start + length], 0


def fit_notices(examples: list[Example], writer: LineWriter, random: Random) -> NoticeClassifier:
    real = list(_real(examples, random))
    texts = [*real, *_made_up(writer, real, random)]
    terms, scales = [], []
    chance = np.random.default_rng(0).random
    for number, (title, lines, _) in enumerate(texts):
        found, scale = terms_of(title, "\n".join(lines))
        known = 1 if number < len(real) else random.uniform(*KNOWN_SHARE)
        terms.append(found[chance(len(found)) < known])
        scales.append(scale)
    counts, slots = [len(each) for each in terms], np.concatenate(terms)
    starts = np.cumsum([0, *counts])
    bags = sparse.csr_matrix((np.repeat(scales, counts), slots, starts), (len(texts), SLOTS))
    common = np.flatnonzero(np.bincount(slots, minlength=SLOTS) >= MIN_PAGES)
    model = LogisticRegression(C=10, max_iter=200)
    model.fit(bags[:, common], [label for *_, label in texts])
    weights = np.vstack([model.coef_.T, model.intercept_])
    weights = weights[:, 1:] - weights[:, :1]
    telling = np.sort(np.abs(weights[:-1]).max(axis=1).argsort()[-MOST_TERMS:])
    words = TermWeights(common[telling], weights[:-1][telling], SLOTS)
    return NoticeClassifier(words, weights[-1])
