"""`dateline repair`."""

from argparse import ArgumentParser, Namespace

from jobs.engine.session import Spark
from jobs.pipeline.arguments import add_options, given_options
from jobs.pipeline.repair import repair
from jobs.pipeline.runner import open_pipeline
from jobs.pipeline.summary import summary


def add_arguments(parser: ArgumentParser) -> None:
    add_options(parser, "repair")


def run(args: Namespace) -> None:
    options = given_options("repair", args)
    spark = Spark(options.master, options.conf)
    with open_pipeline(options, spark, repairing=True) as pipeline:
        repair(pipeline)
    print(summary(pipeline.publisher.snapshot, pipeline.counts, args.warehouse))
