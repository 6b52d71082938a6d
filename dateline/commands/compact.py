"""`dateline compact`."""

from argparse import ArgumentParser, Namespace

from jobs.engine.session import Spark
from jobs.pipeline.arguments import add_writing
from jobs.pipeline.pending import chosen_by
from jobs.pipeline.runner import open_pipeline
from jobs.warehouse.snapshot import Snapshot


def add_arguments(parser: ArgumentParser) -> None:
    add_writing(parser)


def run(args: Namespace) -> None:
    Snapshot.open(args.warehouse)  # it must exist
    spark = Spark(args.master, dict(args.conf))
    with open_pipeline(args.warehouse, spark, chosen_by(args)) as pipeline:
        before, after = pipeline.compact()
    print(f"Merged {before:,} small files into {after:,}" if before else "No small files to merge")
