"""People, organisations and coordinates: python -m benchmarks.accuracy.names EVAL_DIR

No weight was fitted on these sets. The sets of places were fitted on, so
tools.names.cross_validate scores those.
"""

import json
import runpy
import sys
from pathlib import Path

from benchmarks.accuracy.times import read_set, spans_of
from dateline import read_context


def main(eval_dir: Path) -> None:
    sys.path.insert(0, str(eval_dir))  # One scorer imports the other.
    score_names = runpy.run_path(str(eval_dir / "score_names.py"))["score"]
    score_spans = runpy.run_path(str(eval_dir / "score_language.py"))["score_spans"]
    for language in ("en", "zh"):
        rows = read_set(eval_dir / f"names-news-{language}")
        answers = {
            row["id"]: [
                {"start": name.start, "end": name.end, "value": name.kind}
                for name in read_context(row["text"], language=language).names
            ]
            for row in rows
        }
        # Errors were read, and settings chosen, on the other half.
        parts = {"unread_half": score_names(rows[1::2], answers)}
        parts |= {kind: score_names(rows, answers, (kind,)) for kind in ("person", "organisation")}
        print(json.dumps({"set": f"names-news-{language}", **score_names(rows, answers), **parts}))
    rows = read_set(eval_dir / "coords-en")
    answers = {row["id"]: spans_of(read_context(row["text"], language="en").places) for row in rows}
    parts = {"unread_half": score_spans(rows[1::2], answers)}
    print(json.dumps({"set": "coords-en", **score_spans(rows, answers), **parts}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
