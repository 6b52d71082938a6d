"""Score the sense methods: python -m benchmarks.accuracy.senses EVAL_DIR [NAME...]

A name is a method, `first` for WordNet's first sense, `raw` for the default method on tokens
with no lemma or part of speech, or `chinese` and `chinese-news` for the model-labelled sentences
and words of real news that are listed beside this file. `chinese-news-no-evidence` gives every
word its commonest synset.
"""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha1
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from schemas.context import MIN_CONFIDENCE
from tools.senses.semcor import Sentence, read_documents
from udfs.context.read import read_context
from udfs.context.senses import METHODS, Token, disambiguate
from udfs.context.senses.chinese import synset_frequencies
from udfs.context.senses.tokenized import words_of
from udfs.context.words.arrays import load_arrays
from udfs.context.words.chinese_wordnet import ChineseWordNet
from udfs.context.words.wordnet import NO_ENTRY, wordnet

# A text, the offset of a word in it, and the synsets that are right.
Case = tuple[str, int, list[str]]


def answer(document: list[Sentence], name: str) -> list[str | None]:
    given = ("text",) if name == "raw" else ("text", "lemma", "pos")
    tokens = [[Token(*(token[key] for key in given)) for token in line] for line in document]
    if name == "first":
        lexicon, entries = wordnet(), words_of(tokens).entries
        return [None if e == NO_ENTRY else lexicon.sense_key(lexicon.senses(e)[0]) for e in entries]
    keys = disambiguate(tokens, method="default" if name == "raw" else name)
    return [key for line in keys for key in line]


def score_english(evaluation: Path, name: str) -> dict:
    documents = read_documents(evaluation / "wsd-en")
    tokens = [token for document in documents for line in document for token in line]
    answer(documents[0][:1], name)  # loads the data
    started = time.process_time()
    keys = [key for document in documents for key in answer(document, name)]
    seconds = time.process_time() - started
    rows = [{"id": t["id"], "sense": key} for t, key in zip(tokens, keys, strict=True) if "id" in t]
    with TemporaryDirectory() as folder:
        answers = Path(folder, "answers.jsonl")
        answers.write_text("\n".join(map(json.dumps, rows)))
        command = [sys.executable, evaluation / "score_language.py", evaluation / "wsd-en", answers]
        scores = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    by_corpus = {corpus: part["f1"] for corpus, part in scores["by_corpus"].items()}
    return {"f1": scores["f1"], **by_corpus, "tokens_a_second": round(len(tokens) / seconds)}


def labelled(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def written_cases() -> Iterator[Case]:
    for marked, labels in labelled("senses_zh.tsv"):
        before, word, after = re.split(r"[][]", marked)
        yield before + word + after, len(before), labels.split()


def news_cases(evaluation: Path) -> Iterator[Case]:
    lines = (evaluation / "text-zh/gold.jsonl").read_text(encoding="utf-8").split("\n")
    pages = [json.loads(line) for line in lines if line]
    texts = {sha1(page["url"].encode()).hexdigest()[:8]: page["text"] for page in pages}
    for page, start, labels in labelled("senses_zh_news.tsv"):
        if page in texts:
            yield texts[page], int(start), labels.split()


def score_chinese(cases: Iterable[Case]) -> dict:
    """Accuracy, beside that of the Chinese Open Wordnet's synset that is commonest in English."""
    plain, frequencies = (
        ChineseWordNet(load_arrays("udfs.context.words", "chinese")),
        synset_frequencies(),
    )
    read = cache(lambda text: read_context(text, language="zh").senses)
    counts = Counter(n=0)
    for text, start, labels in cases:
        counts["n"] += 1
        for sense in (sense for sense in read(text) if sense.start <= start < sense.end):
            is_right = (sense.synset_id or "name") in labels
            counts["default"] += is_right
            if (sense.confidence or 0) >= MIN_CONFIDENCE:
                counts.update(confident=1, confident_and_right=int(is_right))
            if sense.lemma in plain.entries:
                synsets = plain.synsets(plain.entries[sense.lemma])
                commonest = synsets[frequencies[synsets].argmax()]
                counts["commonest"] += wordnet().synset_id(commonest) in labels
    total = counts.pop("n")
    return {"n": total, **{name: round(100 * n / total, 1) for name, n in counts.items()}}


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    evaluation = Path(sys.argv[1])
    chinese_names = ("chinese", "chinese-news", "chinese-news-no-evidence")
    for name in sys.argv[2:] or ("first", *METHODS, "raw", *chinese_names):
        if name == "chinese":
            scores = score_chinese(written_cases())
        elif name == "chinese-news":
            scores = score_chinese(news_cases(evaluation))
        elif name == "chinese-news-no-evidence":
            with patch.multiple("udfs.context.senses.chinese", POS_WEIGHT=0, TOPIC_WEIGHT=0):
                scores = score_chinese(news_cases(evaluation))
        else:
            scores = score_english(evaluation, name)
        print(json.dumps({"name": name, **scores}), flush=True)


if __name__ == "__main__":
    main()
