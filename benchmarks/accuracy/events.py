"""How well reports are grouped into events. Each command prints JSON lines.

python -m benchmarks.accuracy.events scores EVAL_DIR WORK_DIR  pair F1, alone and among other news
python -m benchmarks.accuracy.events sample WAREHOUSE          random events to judge by reading
"""

import argparse
import json
import random
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.runs import one_spark_session, run_in_process
from jobs.warehouse.snapshot import Snapshot
from schemas.articles import ARTICLES
from schemas.events import EVENTS
from tests.udfs.events.reports import events_of, moved_to, reports_in

Row = dict[str, Any]

SETS = ("events-en", "events-zh", "events-mixed")
OTHER_NEWS = ("copies-en", "copies-zh")
SAMPLED, SEED = 40, 7041


def scores(args: argparse.Namespace) -> Iterator[Row]:
    sys.path.append(str(args.eval_dir))
    scorer = runpy.run_path(str(args.eval_dir / "score_events.py"))
    with one_spark_session():
        for names in (*([name] for name in SETS), OTHER_NEWS):
            dumps = (args.eval_dir / name / "pages.parquet" for name in names)
            run_in_process("run", *dumps, "--until", "events", "--warehouse", args.work / names[0])
    others = reports_in(args.work / OTHER_NEWS[0])
    for name in SETS:
        gold = scorer["read_jsonl"](args.eval_dir / name / "gold.jsonl")
        reports, snapshot = reports_in(args.work / name), Snapshot.open(str(args.work / name))
        urls = snapshot.dataset(ARTICLES).to_table(["url", "story_id"]).to_pylist()
        days = [report["published_date"] for report in reports if report["published_date"]]
        for among, events in (
            (0, snapshot.dataset(EVENTS).to_table().to_pylist()),
            (len(others), events_of(reports + moved_to(sorted(days), others))),
        ):
            event_ids = {story: e["event_id"] for e in events for story in e["story_ids"]}
            found = scorer["score"](gold, {row["url"]: event_ids[row["story_id"]] for row in urls})
            yield {"set": name, "among": among} | found


def sample(args: argparse.Namespace) -> Iterator[Row]:
    reports = {report["story_id"]: report for report in reports_in(args.warehouse)}
    events = Snapshot.open(str(args.warehouse)).dataset(EVENTS).to_table().sort_by("event_id")
    several = [event for event in events.to_pylist() if event["stories"] > 1]
    for event in random.Random(SEED).sample(several, min(SAMPLED, len(several))):
        shown = ("published_date", "site", "title")
        yield {"stories": [[reports[s][name] for name in shown] for s in event["story_ids"]]}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    for measure, names in ((scores, ("eval_dir", "work")), (sample, ("warehouse",))):
        command = commands.add_parser(measure.__name__)
        command.set_defaults(measure=measure)
        for name in names:
            command.add_argument(name, type=Path)
    args = parser.parse_args()
    for line in args.measure(args):
        print(json.dumps(line, ensure_ascii=False, default=str), flush=True)


if __name__ == "__main__":
    main()
