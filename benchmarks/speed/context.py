"""Speed and memory of `read_context`: python -m benchmarks.speed.context EVAL_DIR WORDNET_DIR

The peer is dateparser's `search_dates`, NLTK's perceptron tagger and NLTK's Lesk, on the same
English news. Both are warmed up on other articles first, and timed in CPU seconds on one thread.
WORDNET_DIR holds WordNet 3.0's database files, for NLTK.
"""

import json
import os
import resource
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

WARM_UP_ARTICLES = 30
# The peer is too slow to give it every article.
PEER_ARTICLES = 15
TAGGER_SENTENCES = 2000


def articles(folder: Path, language: str) -> list[str]:
    from udfs.language.detect import detect_language

    lines = (folder / "gold.jsonl").read_text(encoding="utf-8").split("\n")
    texts = [json.loads(line).get("text") or "" for line in lines if line]
    return [text for text in texts if detect_language(text) == language]


def rate(read: Callable[[str], object], texts: list[str], size: Callable[[str], int]) -> int:
    started = time.process_time()
    for text in texts:
        read(text)
    return round(sum(map(size, texts)) / (time.process_time() - started))


def words(text: str) -> int:
    return len(text.split())


def load_peer(evaluation: Path, wordnet_folder: Path, scratch: Path) -> Callable[[str], object]:
    import nltk.wsd
    from dateparser.search import search_dates
    from nltk.corpus.reader import WordNetCorpusReader
    from nltk.tag.perceptron import PerceptronTagger
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    from tools.senses.semcor import read_documents

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need the mapping, and it would download a second WordNet."""

    # NLTK seeks by byte offset, which a copy with Windows line ends throws off.
    for file in filter(Path.is_file, wordnet_folder.iterdir()):
        (scratch / file.name).write_bytes(file.read_bytes().replace(b"\r\n", b"\n"))
    nltk.data.path.append(str(scratch))
    with warnings.catch_warnings(action="ignore"):
        wordnet = Reader(str(scratch), None)
    sentences = [line for document in read_documents(evaluation / "wsd-train") for line in document]
    tagger = PerceptronTagger(load=False)
    tagged = [[(t["text"], t["pos"]) for t in line] for line in sentences[:TAGGER_SENTENCES]]
    tagger.train(tagged, nr_iter=1)
    splitter, tokenizer = PunktSentenceTokenizer(), NLTKWordTokenizer()
    letters = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}

    def read(text: str) -> None:
        search_dates(text, languages=["en"])
        for tokens in map(tokenizer.tokenize, splitter.tokenize(text)):
            for word, tag in tagger.tag(tokens):
                if tag in letters:
                    nltk.wsd.lesk(tokens, word, synsets=wordnet.synsets(word, letters[tag]))

    return read


def main(evaluation: Path, wordnet_folder: Path) -> None:
    started = time.process_time()
    from udfs.context.read import read_context

    def read(text: str) -> object:
        return read_context(text, published_at="2019-11-20")

    read("Apple growers in Sichuan lost their orchards in May 2008.")
    figures: dict[str, float] = {"seconds_to_first_answer": round(time.process_time() - started, 2)}
    english = articles(evaluation / "text-news", "en") + articles(
        evaluation / "text-news-2012", "en"
    )
    warm_up, english = english[:WARM_UP_ARTICLES], english[WARM_UP_ARTICLES:]
    shared, rest = english[:PEER_ARTICLES], english[PEER_ARTICLES:]
    figures["words_a_second_cold"] = rate(read, warm_up, words)
    figures["words_a_second_on_shared"] = rate(read, shared, words)
    figures["words_a_second"] = rate(read, rest, words)
    figures["words"] = sum(map(words, rest))
    figures["chinese_characters_a_second"] = rate(read, articles(evaluation / "text-zh", "zh"), len)
    figures["peak_megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6
    print(json.dumps(figures), flush=True)
    with TemporaryDirectory() as scratch:
        peer = load_peer(evaluation, wordnet_folder, Path(scratch))
        rate(peer, warm_up, words)
        theirs = rate(peer, shared, words)
    ratio = round(figures["words_a_second_on_shared"] / theirs, 1)
    print(json.dumps({"peer_words_a_second_on_shared": theirs, "ratio": ratio}))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
