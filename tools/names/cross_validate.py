"""Score places in five folds by document, since the tagger is fitted on their sets.

python -m tools.names.cross_validate LANGUAGE EVAL_DIR SOURCES TAUGHT.jsonl
"""

import json
import runpy
import sys
from pathlib import Path

from tools.names.examples import read_rows
from tools.names.fit import fit, training_set
from udfs.context.names.spans import chinese_spans, english_spans, places_among, without_software
from udfs.context.names.tagger import Tagger
from udfs.context.places import places_at
from udfs.context.prose import prose_of
from udfs.context.words.tokens import tokenize

FOLDS = 5


def places_by(tagger: Tagger, text: str, language: str) -> list[dict[str, int]]:
    prose = prose_of(text)
    if language == "zh":
        spans = chinese_spans(prose, tagger)
    else:
        spans = english_spans(prose.text, *tokenize(prose.text)[1:], tagger)
        spans = without_software(prose.text, spans, prose)
    places = places_at(places_among(spans), prose, language)
    return [{"start": place.start, "end": place.end} for place in places]


def main(language: str, eval_dir: Path, sources: Path, labels: Path) -> None:
    examples = training_set(language, eval_dir, sources, labels)
    rows = read_rows(eval_dir / f"places-{language}" / "gold.jsonl")
    answers = {}
    for fold in range(FOLDS):
        tagger = fit(examples, language, without={row["id"] for row in rows[fold::FOLDS]})
        answers |= {r["id"]: places_by(tagger, r["text"], language) for r in rows[fold::FOLDS]}
    score = runpy.run_path(str(eval_dir / "score_language.py"))["score_spans"]
    print(json.dumps({"set": f"places-{language}", **score(rows, answers)}))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:5]))
