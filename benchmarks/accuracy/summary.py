"""Print Dateline's accuracy beside its peers', on the sets that no weight was fitted on.

python -m benchmarks.accuracy.summary EVAL_DIR
"""

import argparse
import logging
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.accuracy import copies, reading

# Each set, with its labelled measures and the peers that give them.
TEXT_PEERS = ["trafilatura", "resiliparse", "readability"]
PAGE_SETS = {
    "text-news-2012": ({"text_f1": "Main text, F1", "title_exact": "Exact title"}, TEXT_PEERS),
    "text-zh": ({"text_f1": "Main text, F1", "title_exact": "Exact title"}, TEXT_PEERS),
    "dates-zh": ({"exact": "Exact day"}, ["htmldate", "trafilatura"]),
    "pagetype-news": ({"filter_f1": "Article filter, F1"}, []),
    "pagetype-zh": ({"filter_f1": "Article filter, F1"}, []),
}


def scores(args: argparse.Namespace) -> Iterator[tuple[str, str, str, float]]:
    for name, (measures, peers) in PAGE_SETS.items():
        for line in reading.run(args.eval_dir / name, ["dateline", *peers]):
            line |= line.get("dates", {})
            for key in sorted(measures.keys() & line.keys()):
                yield measures[key], name, line["reader"], line[key]
    for line in copies.speed(args, Path()):
        if "candidates" not in line["method"]:
            yield "Copies, pair F1", line["set"], line["method"], line["f1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)  # the peers log each page that they dislike
    sys.path.append(str(args.eval_dir))
    table: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for measure, name, method, score in scores(args):
        table[measure, name][method] = score
    print("| Measure | Set | Dateline | Peers |\n| --- | --- | --- | --- |")
    for (measure, name), row in sorted(table.items()):
        ours = row.pop("dateline")
        best_first = sorted(row.items(), key=lambda peer: -peer[1])
        peers = "; ".join(f"{score:.3f} {peer}" for peer, score in best_first)
        print(f"| {measure} | `{name}` | {ours:.3f} | {peers} |")


if __name__ == "__main__":
    main()
