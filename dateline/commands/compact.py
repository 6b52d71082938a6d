"""`dateline compact`."""

from argparse import ArgumentParser, Namespace

from jobs.engine.session import Spark
from jobs.pipeline.arguments import add_spark
from jobs.pipeline.compaction import compact
from jobs.pipeline.runner import open_pipeline
from jobs.warehouse.snapshot import Snapshot


def add_arguments(parser: ArgumentParser) -> None:
    add_spark(parser)


def run(args: Namespace) -> None:
    Snapshot.open(args.warehouse)  # it must exist
    with open_pipeline(args.warehouse, Spark(args.master, dict(args.conf))) as pipeline:
        before, after = compact(pipeline)
    print(f"Merged {before:,} small files into {after:,}" if before else "No small files to merge")
