"""Label English text with dslim/bert-base-NER: python teach_english.py < texts.jsonl > en.jsonl

Needs torch and transformers, and nothing of this project. Each row is written as it is labelled.
"""

import json
import re
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

MODEL = "dslim/bert-base-NER"
KINDS = {"PER": "person", "ORG": "organisation", "LOC": "place", "MISC": "other"}
TEXTS_AT_A_TIME, TOKENS_IN_A_BATCH, MAX_TOKENS = 20, 768, 256
_SENTENCE = re.compile(
    r"\S.*?(?:(?<=[a-z]{4}[.?!])(?= [A-Z“\"])|(?<=[.?!][”\"])(?= [A-Z])|$)", re.M
)
# Most of the teacher's time would go on sentences without a name. They are left unlabelled.
_MAY_HAVE_A_NAME = re.compile(r"\w\W+[A-Z]\w|^\W*[A-Z]\w+(?:['’]s| sa[iy]| told| add| ha[sd]| was)")


def label(texts: list[str], tokenizer: Any, model: Any) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{"text": text, "labelled": [], "spans": []} for text in texts]
    sentences = [
        (row, found.start(), encoding)
        for row in rows
        for found in _SENTENCE.finditer(row["text"])
        if _MAY_HAVE_A_NAME.search(found[0])
        and len(encoding := tokenizer.backend_tokenizer.encode(_plain(found[0]))) <= MAX_TOKENS
    ]
    sentences.sort(key=lambda sentence: len(sentence[2]))
    while sentences:
        size = TOKENS_IN_A_BATCH // len(sentences[-1][2])
        sentences, batch = sentences[:-size], sentences[-size:]
        ids = [torch.tensor(encoding.ids) for _, _, encoding in batch]
        padded = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True)
        chances = model(padded, attention_mask=padded > 0).logits.softmax(-1)
        for (row, offset, encoding), chance in zip(batch, chances, strict=True):
            row["labelled"].append([offset, offset + encoding.offsets[-2][1]])
            row["spans"] += spans_of(encoding, chance, offset, model.config.id2label)
    return rows


def _plain(text: str) -> str:
    """The model was fitted on text with straight quotes."""
    return text.translate(str.maketrans("‘’“”", "''\"\""))


def spans_of(encoding: Any, chances: Any, offset: int, tags: dict[int, str]) -> Iterator[dict]:
    """A word has the tag of its first piece. `chance` is that of a span's least sure word."""
    best, chosen = (column.tolist() for column in chances.max(-1))
    span, last_word = None, None
    for word, (start, end), chance, number in zip(
        encoding.word_ids, encoding.offsets, best, chosen, strict=False
    ):
        if word is None or word != last_word:
            tag = "O" if word is None else tags[number]
            if span and not (tag[0] == "I" and KINDS[tag[2:]] == span["value"]):
                yield span
                span = None
            if tag != "O":
                span = span or {"start": offset + start, "value": KINDS[tag[2:]], "chance": 1}
                span["chance"] = min(span["chance"], round(chance, 2))
        if span:
            span["end"] = offset + end
        last_word = word


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForTokenClassification.from_pretrained(MODEL).eval()
    layers = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    model.bert = torch.ao.quantization.quantize_dynamic(model.bert, layers)
    texts = (row["text"] for row in map(json.loads, sys.stdin) if row["language"] == "en")
    with torch.inference_mode():
        while some := list(islice(texts, TEXTS_AT_A_TIME)):
            for row in label(some, tokenizer, model):
                print(json.dumps(row, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
