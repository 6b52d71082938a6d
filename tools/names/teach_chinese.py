"""Label Chinese text with Baidu's LAC: python teach_chinese.py < texts.jsonl > zh.jsonl

Needs nothing of this project, and an old setuptools to build LAC:

    pip install 'paddlepaddle==2.6.*' 'setuptools<70' wheel
    pip install --no-build-isolation --no-deps lac==2.1.2
"""

import json
import re
import sys

import paddle.base

KINDS = {"PER": "person", "ORG": "organisation", "LOC": "place"}
_SENTENCE = re.compile(r"\S[^。！？\n]*[。！？]?")


def main() -> None:
    # LAC imports this package by the name that it had before Paddle 2.6.
    paddle.fluid = sys.modules["paddle.fluid"] = paddle.base
    sys.modules["paddle.fluid.core"] = paddle.base.core
    from LAC import LAC

    model = LAC(mode="lac")
    for row in map(json.loads, sys.stdin):
        if row["language"] != "zh":
            continue
        sentences = list(_SENTENCE.finditer(row["text"]))
        spans = []
        answers = (model.run(found[0]) for found in sentences)
        for found, (words, tags) in zip(sentences, answers, strict=True):
            start = found.start()
            for word, tag in zip(words, tags, strict=True):
                if tag in KINDS:
                    spans.append({"start": start, "end": start + len(word), "value": KINDS[tag]})
                start += len(word)
        labelled = [found.span() for found in sentences]
        row = {"text": row["text"], "labelled": labelled, "spans": spans}
        print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main()
