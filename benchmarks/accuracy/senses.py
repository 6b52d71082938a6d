"""Score the sense methods: python -m benchmarks.accuracy.senses EVAL_DIR [NAME...]

A name is a method, `first` for WordNet's first sense, `raw` for the default method on tokens
with no lemma or part of speech, or `chinese` for the model-labelled sentences beside this file.
"""

import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.senses.semcor import Sentence, read_documents
from udfs.context.read import read_context
from udfs.context.senses import METHODS, Token, disambiguate
from udfs.context.senses.chinese import synset_frequencies
from udfs.context.senses.tokenized import words_of
from udfs.context.words.chinese import chinese_wordnet
from udfs.context.words.wordnet import NO_ENTRY, wordnet
from udfs.language.han import simplify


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


def score_chinese() -> dict:
    """Accuracy from raw sentences, beside a synset at random and the commonest one in English."""
    lines = Path(__file__).with_name("senses_zh.tsv").read_text(encoding="utf-8").splitlines()
    cases = [line.split("\t") for line in lines if not line.startswith("#")]
    lexicon, chinese = wordnet(), chinese_wordnet()
    right: defaultdict[str, float] = defaultdict(float)
    for marked, labels in cases:
        before, word, after = re.split(r"[][]", marked)
        senses = read_context(before + word + after, language="zh").senses
        found = [sense for sense in senses if sense.start <= len(before) < sense.end]
        right["default"] += any((s.synset_id or "name") in labels.split() for s in found)
        if (entry := chinese.entries.get(simplify(word))) is not None:
            synsets = chinese.synsets(entry)
            is_right = [lexicon.synset_id(synset) in labels.split() for synset in synsets]
            right["commonest"] += is_right[synset_frequencies()[synsets].argmax()]
            right["random"] += sum(is_right) / len(is_right)
    return {"n": len(cases), **{name: round(100 * n / len(cases), 1) for name, n in right.items()}}


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[2:] or ("first", *METHODS, "raw", "chinese"):
        scores = score_chinese() if name == "chinese" else score_english(Path(sys.argv[1]), name)
        print(json.dumps({"name": name, **scores}), flush=True)


if __name__ == "__main__":
    main()
