"""`dateline repair`."""

from argparse import ArgumentParser, Namespace

from jobs.engine.session import Spark
from jobs.pipeline.arguments import add_writing
from jobs.pipeline.pending import chosen_by
from jobs.pipeline.repair import repair
from jobs.pipeline.runner import open_pipeline
from jobs.pipeline.summary import summary


def add_arguments(parser: ArgumentParser) -> None:
    add_writing(parser)


def run(args: Namespace) -> None:
    spark = Spark(args.master, dict(args.conf))
    with open_pipeline(args.warehouse, spark, chosen_by(args), repairing=True) as pipeline:
        repair(pipeline)
    print(summary(pipeline.publisher.snapshot, pipeline.counts, args.warehouse))
