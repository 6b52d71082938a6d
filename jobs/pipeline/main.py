"""The main job: add new input, then do all that is pending. `spark-submit jobs/run.py --help`"""

from collections.abc import Sequence

from pyspark.sql import SparkSession

from jobs.engine.session import Spark
from jobs.pipeline.forecast import forecast
from jobs.pipeline.new_input import new_input
from jobs.pipeline.options import Options
from jobs.pipeline.pending import DERIVED_STAGES, derived_stage, mark_for_rebuild, settings_for
from jobs.pipeline.runner import open_pipeline
from jobs.pipeline.summary import summary
from jobs.stages import STAGE_NAMES, ingest
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.manifest import Manifest, latest_sequence
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.ledger import RUNS


def run(command: str, options: Options, session: SparkSession | None = None) -> None:
    """`command` is "run" or the name of one stage."""
    spark = Spark(options.master, options.conf, session)
    spark.prepare()
    if command == "run":
        names = DERIVED_STAGES[: STAGE_NAMES.index(options.until)]
    else:
        names = tuple(name for name in DERIVED_STAGES if name == command)
    if options.inputs:
        new_files = new_input(options)
    else:
        new_files = None
        Snapshot.open(options.warehouse)  # with no input, it must exist
    if options.dry_run:
        print(dry_run(options, names, new_files))
        return

    if new_files:
        spark.start_meanwhile()
    with open_pipeline(options, spark) as pipeline:
        for name in names:  # their code loads while Spark starts
            derived_stage(name)
        if options.senses or options.senses_model:
            _check_senses(pipeline.publisher.draft)
        # Published at once, so that a rerun after a crash finishes the rebuild.
        if options.first_rebuilt:
            mark_for_rebuild(pipeline.publisher.draft, options.first_rebuilt)
        pipeline.publisher.publish_if_changed()
        if new_files:
            pipeline.run(ingest.stage(new_files))
        pipeline.run_pending(names)
    print(summary(pipeline.publisher.snapshot, pipeline.counts, options.warehouse))


def _check_senses(manifest: Manifest) -> None:
    """A method that cannot run must not be remembered, or every later run would fail."""
    from udfs.context.senses.encoder import EncoderUnavailable
    from udfs.context.senses.english import load_scorer

    settings = settings_for(derived_stage("context"), manifest)
    try:
        load_scorer(settings.senses, settings.senses_model)
    except EncoderUnavailable as error:
        raise DatelineError(str(error)) from error


def dry_run(options: Options, names: Sequence[str], new_files: ingest.NewInput | None) -> str:
    store = Store.at(options.warehouse)
    is_new = latest_sequence(store) is None
    snapshot = Snapshot(store, Manifest()) if is_new else Snapshot.open(options.warehouse)
    if options.first_rebuilt:
        mark_for_rebuild(snapshot.manifest, options.first_rebuilt)
    snapshot.manifest.settings |= options.settings
    if options.rules is not None:
        snapshot.manifest.rules = options.rules
    runs = snapshot.dataset(RUNS).to_table().sort_by("started_at").to_pylist()
    return forecast(snapshot.manifest, runs, names, new_files.size if new_files else None)


def compact(options: Options) -> None:
    spark = Spark(options.master, options.conf)
    spark.prepare()
    Snapshot.open(options.warehouse)  # it must exist
    with open_pipeline(options, spark) as pipeline:
        before, after = pipeline.compact()
    print(f"Merged {before:,} small files into {after:,}" if before else "No small files to merge")
