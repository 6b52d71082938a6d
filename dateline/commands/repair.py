"""`dateline repair`."""

from argparse import ArgumentParser, Namespace

from jobs.engine.session import Spark
from jobs.pipeline.arguments import add_options, given_options
from jobs.pipeline.repair import repair
from jobs.pipeline.runner import open_pipeline
from jobs.pipeline.summary import summary


def add_arguments(parser: ArgumentParser) -> None:
    add_options(parser, "repair")
    parser.add_argument(
        "--accept-loss", action="store_true", help="go on although the archive has lost rows"
    )


def run(args: Namespace) -> None:
    options = given_options("repair", args)
    spark = Spark(options.master, options.conf)
    with open_pipeline(options, spark, repairing=True) as pipeline:
        repair(pipeline, accept_loss=args.accept_loss)
    print(summary(pipeline.publisher.snapshot, pipeline.counts, args.warehouse))
