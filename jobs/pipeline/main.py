"""The main job: add new input, then do all that is pending. `spark-submit jobs/run.py --help`"""

from argparse import Namespace
from collections.abc import Sequence

from pyspark.sql import SparkSession

from jobs.engine.session import Spark
from jobs.pipeline.forecast import forecast
from jobs.pipeline.new_input import new_input
from jobs.pipeline.pending import DERIVED_STAGES, chosen_by, derived_stage, mark_for_rebuild
from jobs.pipeline.runner import open_pipeline
from jobs.pipeline.summary import summary
from jobs.stages import STAGE_NAMES, ingest
from jobs.warehouse.manifest import Manifest, latest_sequence
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.ledger import RUNS


def run(command: str, args: Namespace, session: SparkSession | None = None) -> None:
    """`command` is "run" or the name of one stage."""
    spark = Spark(args.master, dict(args.conf), session)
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

    if delivery:
        spark.start_meanwhile()
    with open_pipeline(args.warehouse, spark, chosen_by(args)) as pipeline:
        for name in names:  # their code loads while Spark starts
            derived_stage(name)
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
    if args.rules is not None:
        snapshot.manifest.rules = args.rules
    runs = snapshot.dataset(RUNS).to_table().sort_by("started_at").to_pylist()
    return forecast(snapshot.manifest, runs, names, delivery.size if delivery else None)


def compact(args: Namespace) -> None:
    spark = Spark(args.master, dict(args.conf))
    spark.prepare()
    Snapshot.open(args.warehouse)  # it must exist
    with open_pipeline(args.warehouse, spark, chosen_by(args)) as pipeline:
        before, after = pipeline.compact()
    print(f"Merged {before:,} small files into {after:,}" if before else "No small files to merge")
