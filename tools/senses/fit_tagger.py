"""Fit the part-of-speech tagger on SemCor: python -m tools.senses.fit_tagger SEMCOR_DIR

Every twentieth document is left out, and the accuracy on those is printed.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax

from tools.senses.semcor import Sentence, is_name, read_documents
from udfs.context.words import tagger
from udfs.context.words.forms import forms_of
from udfs.context.words.tags import AUX, TAG_NUMBERS, TAGS

UNKNOWN = -1
MODALS = {"can", "could", "may", "might", "must", "shall", "should", "will", "would", "ca", "wo"}
AUXILIARIES = MODALS | {"be", "have", "do", "'s", "'re", "'ve", "'ll", "'d", "'m"}
# SemCor's untagged words were given their tags by a program, which sometimes slips on these.
ALWAYS = {"it": "PRON", "he": "PRON", "she": "PRON", "they": "PRON", "the": "DET", "of": "ADP"}
EPOCHS, BATCH, RATE = 3, 4096, 0.15
# Hides a word's identity now and then, so that the model also learns to tag words it never saw.
DROPOUT = 0.15
STEPS_PER_UNIT = 12


def gold_tag(token: dict[str, Any]) -> int:
    # SemCor gives every main verb a sense, so a "have" without one is an auxiliary.
    if token["pos"] == "VERB" and "senses" not in token and token["lemma"] in AUXILIARIES:
        return AUX
    return TAG_NUMBERS[ALWAYS.get(token["text"].lower(), token["pos"])]


def opened(sentence: Sentence) -> list[tuple[str, int]]:
    """The sentence as the tokenizer would give it, with only a phrase's head word tagged."""
    pairs = []
    for token in sentence:
        parts, tag = token["text"].split(), gold_tag(token)
        tags = [tag if len(parts) == 1 or is_name(token) else UNKNOWN] * len(parts)
        if token["pos"] in ("VERB", "NOUN"):
            tags[0 if token["pos"] == "VERB" else -1] = tag
        pairs += zip(parts, tags, strict=True)
    return pairs


def examples(sentences: list[list[tuple[str, int]]]) -> tuple[np.ndarray, np.ndarray]:
    texts = [text for sentence in sentences for text, _ in sentence]
    tags = np.array([tag for sentence in sentences for _, tag in sentence])
    numbers = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    return tagger.features(forms_of(texts), numbers).T[tags != UNKNOWN], tags[tags != UNKNOWN]


def fit(rows: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """Logistic regression by AdaGrad."""
    random = np.random.default_rng(0)
    weights = np.zeros((1 << tagger.TABLE_BITS, len(TAGS)), np.float32)
    squares = np.full_like(weights, 0.3)
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(len(tags)), len(tags) // BATCH):
            used, columns = np.unique(rows[batch].ravel(), return_inverse=True)
            kept = (random.random(len(columns)) > DROPOUT).astype(np.float32)
            inputs = csr_matrix((kept, columns, np.arange(len(batch) + 1) * rows.shape[1]))
            errors = softmax(inputs @ weights[used], axis=1)
            errors[np.arange(len(batch)), tags[batch]] -= 1
            gradient = inputs.T @ errors
            squares[used] += gradient**2
            weights[used] -= RATE * gradient / np.sqrt(squares[used])
    return np.clip(np.round(weights * STEPS_PER_UNIT), -127, 127).astype(np.int8)


def main(semcor: Path) -> None:
    documents = read_documents(semcor)
    train = [s for number, document in enumerate(documents) if number % 20 for s in document]
    # Callers of `disambiguate` may pass a phrase as one token, so some are shown whole.
    whole = [[(token["text"], gold_tag(token)) for token in s] for s in train[::3]]
    weights = fit(*examples([opened(sentence) for sentence in train] + whole))
    np.savez_compressed("udfs/context/words/data/tagger.npz", weights=weights)
    rows, tags = examples([opened(s) for document in documents[::20] for s in document])
    right = weights[rows].sum(axis=1).argmax(axis=1) == tags
    print(f"held-out accuracy {right.mean():.2%} on {len(tags)} tokens")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
