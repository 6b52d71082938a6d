"""The main job: add new input, then do all that is pending. `spark-submit jobs/run.py --help`"""

from argparse import Namespace
from collections.abc import Sequence
from datetime import UTC, datetime

import pyarrow.compute as pc

from jobs.engine.progress import Progress
from jobs.engine.session import Spark
from jobs.pipeline.forecast import forecast
from jobs.pipeline.pending import DERIVED_STAGES, chosen_by, mark_for_rebuild
from jobs.pipeline.runner import open_pipeline
from jobs.pipeline.summary import summary
from jobs.stages import STAGE_NAMES, ingest
from jobs.stages.ingest.inputs import InputFile, list_inputs
from jobs.stages.ingest.splits import plan_splits, refuse_unreadable, stamp
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.manifest import Manifest, latest_sequence
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.archive import SOURCES
from schemas.ledger import RUNS


def run(command: str, args: Namespace) -> None:
    """`command` is "run" or the name of one stage."""
    spark = Spark(args.master, dict(args.conf))
    spark.prepare()
    if command == "run":
        names = DERIVED_STAGES[: STAGE_NAMES.index(args.until)]
    else:
        names = tuple(name for name in DERIVED_STAGES if name == command)
    if getattr(args, "inputs", None):
        delivery = new_input(args)
    else:
        delivery = None
        Snapshot.open(args.warehouse)  # with no input, it must exist
    if getattr(args, "dry_run", False):
        print(dry_run(args, names, delivery))
        return

    with open_pipeline(args.warehouse, spark, chosen_by(args)) as pipeline:
        # Published at once, so that a rerun after a crash finishes the rebuild.
        if getattr(args, "rebuild", None):
            mark_for_rebuild(pipeline.publisher.draft, args.rebuild)
        pipeline.publisher.publish_if_changed()
        if delivery:
            pipeline.run(ingest.stage(delivery))
        pipeline.run_pending(names)
    print(summary(pipeline.publisher.snapshot, pipeline.counts, args.warehouse))


def dry_run(args: Namespace, names: Sequence[str], delivery: ingest.Delivery | None) -> str:
    store = Store.at(args.warehouse)
    is_new = latest_sequence(store) is None
    snapshot = Snapshot(store, Manifest()) if is_new else Snapshot.open(args.warehouse)
    if args.rebuild:
        mark_for_rebuild(snapshot.manifest, args.rebuild)
    runs = snapshot.dataset(RUNS).to_table().sort_by("started_at").to_pylist()
    return forecast(snapshot.manifest, runs, names, delivery.size if delivery else None)


def compact(args: Namespace) -> None:
    spark = Spark(args.master, dict(args.conf))
    spark.prepare()
    Snapshot.open(args.warehouse)  # it must exist
    with open_pipeline(args.warehouse, spark, chosen_by(args)) as pipeline:
        before, after = pipeline.compact()
    print(f"Merged {before:,} small files into {after:,}" if before else "No small files to merge")


def new_input(args: Namespace) -> ingest.Delivery | None:
    """Checks the input before the warehouse is touched. None when all of it is known."""
    note, columns = Progress().note, dict(args.column)
    files = list_inputs(args.inputs)
    known = known_stamps(args.warehouse, files)
    new = [file for file in files if (file.name, stamp(file, columns)) not in known]
    plan = plan_splits(new, columns)
    if not args.skip_unreadable:
        refuse_unreadable(plan.unreadable)
    if len(plan.passed_over) == len(files):
        raise DatelineError(f"Found no Parquet, WARC or ARC file in {', '.join(args.inputs)}.")

    if others := plan.passed_over:
        note(f"Passing over {len(others):,} other file(s) in the input, such as {others[0]}")
    if len(new) < len(files):
        note(f"Skipping {len(files) - len(new):,} file(s) that the warehouse already has")
    dumps = (split for split in plan.splits if split.layout is not None)
    if timeless := next((s.file for s in dumps if "fetched_at" not in (s.layout or ())), None):
        note(f"{timeless.name} has no fetch times. If it has, add --column fetched_at=NAME.")
    if not plan.files and not plan.unreadable:
        return None
    batch = args.batch or datetime.now(UTC).strftime("b%Y%m%d-%H%M%S")
    return ingest.Delivery(plan, batch, columns, args.skip_unreadable)


def known_stamps(location: str, files: list[InputFile]) -> set[tuple[str, str]]:
    if latest_sequence(Store.at(location)) is None:
        return set()
    wanted = pc.field("source").isin([file.name for file in files])
    snapshot = Snapshot.open(location)
    try:
        rows = snapshot.dataset(SOURCES).to_table(filter=wanted).to_pylist()
    except FileNotFoundError:  # restored without `_state`: ingest knows each record all the same
        return set()
    return {(row["source"], row["stamp"]) for row in rows}
