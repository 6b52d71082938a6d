"""Running the stages that have work to do, and publishing after each."""

import json
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from typing import Any

from jobs.engine import journal
from jobs.engine.compaction import compact, tidy_new_files
from jobs.engine.failures import explained
from jobs.engine.progress import Progress
from jobs.engine.session import Spark
from jobs.engine.settings import Settings
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.pipeline.losses import forget_lost_tables, restore_rejects
from jobs.pipeline.options import Options
from jobs.pipeline.pending import (
    derived_stage,
    is_pending,
    needs_rebuild,
    outdated,
    revisions,
    settings_for,
    settings_used,
    with_earlier_rebuilds,
)
from jobs.warehouse.manifest import StageState
from jobs.warehouse.publisher import Publisher, writing
from schemas.catalog import TABLES
from schemas.ledger import REJECTS, RUNS
from schemas.table import Table
from udfs.extract.rules import changed_hosts

# If more than this share of its input has changed, a stage is faster when it redoes everything.
MAX_FOLLOWED_SHARE = 0.5


class Pipeline:
    def __init__(self, publisher: Publisher, spark: Spark) -> None:
        self.publisher = publisher
        self.progress = Progress()
        self.counts: dict[str, Counter[str]] = {}  # of each stage that ran
        self.spark = spark
        self._run_id = uuid.uuid4().hex
        self._log_named = False

    def rebuild_lost_tables(self) -> None:
        """Have the stages make again whatever derived table is no longer whole."""
        if lost := forget_lost_tables(self.publisher):
            names = ", ".join(table.name for table in lost if table.public) or "its working state"
            self.progress.note(f"The warehouse has lost files of {names}. Making them again.")
        if REJECTS in lost:
            restore_rejects(self.archive_work())

    def take_rules(self, rules: dict[str, dict[str, str]]) -> None:
        draft = self.publisher.draft
        if draft.stages and (hosts := changed_hosts(draft.rules, rules)):
            more = f" and {len(hosts) - 3:,} more" * (len(hosts) > 3)
            self.progress.note(f"The rules have changed for {', '.join(hosts[:3])}{more}.")
        draft.rules = rules

    def run_pending(self, names: Sequence[str]) -> None:
        for stage in map(derived_stage, with_earlier_rebuilds(names, self.publisher.draft)):
            if needs_rebuild(stage, self.publisher.draft):
                self.publisher.draft.rebuilds.append(stage.name)
            if message := outdated(stage, self.publisher.draft):
                self.progress.note(message)
            if is_pending(stage, self.publisher.draft):
                self.run(stage)
        draft = self.publisher.draft
        if draft.purging and not any(
            is_pending(derived_stage(name), draft) for name in draft.stages if name != "ingest"
        ):
            draft.purging = False
            self.publisher.publish(without_history=True)

    def run(self, stage: Stage) -> None:
        draft = self.publisher.draft
        chosen = settings_for(stage, draft)
        if stage.name in draft.rebuilds:
            draft.stages.pop(stage.name, None)
        work = self.work(stage.name, chosen, is_stage=True)
        started, jobs_before = time.monotonic(), self.spark.job_ids()
        work.is_whole = work.is_whole or _has_mostly_changed(work, stage.reads[0])
        if stage.name in draft.rebuilds:
            draft.rebuilds.remove(stage.name)
            for table in (*stage.writes, REJECTS):
                self.publisher.drop(table, work.own_files(table))
        stage.run(work)

        settings = settings_used(stage, work.settings)
        state = draft.stages.setdefault(stage.name, StageState(stage.version, settings, {}, []))
        if work.counts["in"]:
            state.is_mixed |= any(settings[n] != state.settings.get(n) for n in stage.settings)
        state.inputs, state.exclusions = revisions(stage, draft), list(draft.exclusions)
        state.rules = draft.rules_with(stage.rules)
        journal.forget_what_all_have_read(self.publisher)
        settings = settings | {"rules": state.rules} if state.rules else settings
        tidy_new_files(work, [table for table in TABLES.values() if table != RUNS])
        row = _runs_row(stage, work, time.monotonic() - started)
        row["settings"] = json.dumps(settings)
        row["spark_jobs"] = len(self.spark.job_ids() - jobs_before)
        self.publisher.write(RUNS, [row])
        tidy_new_files(work, [RUNS])
        self.publisher.publish()
        self.counts[stage.name] = work.counts
        self.progress.note(f"{stage.name:8} done in {row['seconds']:.1f} s")

    def compact(self) -> tuple[int, int]:
        """Returns how many files were rewritten, and into how many."""
        before = self._files()
        compact(self.work("compact", Settings()))
        after = self._files()
        # Moved bodies are published together with the index that finds them.
        index = derived_stage("index")
        if index.name in self.publisher.draft.stages and is_pending(index, self.publisher.draft):
            self.run_pending([index.name])
        self.publisher.publish_if_changed()
        return len(before - after), len(after - before)

    def archive_work(self, stage: str = "ingest") -> Work:
        """For changes outside a stage's run. They may touch the rejects of `stage`."""
        return self.work(stage, Settings())

    def work(self, stage: str, settings: Settings, *, is_stage: bool = False) -> Work:
        session, snapshot = self.spark.session, self.publisher.snapshot
        if self.spark.log and not self._log_named:
            self.progress.note(f"Spark's log is {self.spark.log}")
            self._log_named = True
        is_whole = not (is_stage and journal.can_follow(snapshot.manifest, stage))
        session.sparkContext.setJobDescription(f"dateline {stage}")
        given = (session, self.publisher, stage, settings, self.progress)
        return Work(*given, run_id=self._run_id if is_stage else "", is_whole=is_whole)

    def _files(self) -> set[str]:
        snapshot = self.publisher.snapshot
        return {file.path for table in TABLES.values() for file in snapshot.files(table)}


@contextmanager
def open_pipeline(options: Options, spark: Spark, *, repairing: bool = False) -> Iterator[Pipeline]:
    spark.prepare()
    with explained(spark), writing(options.warehouse, repairing=repairing) as publisher:
        pipeline = Pipeline(publisher, spark)
        publisher.draft.settings |= options.settings
        if options.catalog is not None:
            publisher.use_catalog(None if options.catalog == "none" else options.catalog)
        if options.rules is not None:
            pipeline.take_rules(options.rules)
        if options.keep_history is not None:
            publisher.draft.history_days = options.keep_history
        if history_days := options.keep_history:
            pipeline.progress.note(
                f"History is kept for {history_days:g} days, so the tables' folders will also hold "
                "old files. Read the tables through Iceberg or `dateline sql`, not by folder."
            )
        try:
            if not repairing:
                pipeline.rebuild_lost_tables()
            yield pipeline
        finally:
            spark.stop()  # before the sweep, so that no straggler writes after it
    if publisher.strays:
        pipeline.progress.note(
            f"No manifest lists {len(publisher.strays):,} file(s) of the archive, such as "
            f"{publisher.strays[0]}. They were left alone. `dateline repair` takes them in."
        )


def _has_mostly_changed(work: Work, table: Table) -> bool:
    changed = work.changed(table, table.tracked[0])
    return changed.count > MAX_FOLLOWED_SHARE * max(1, work.snapshot.count(table))


def _runs_row(stage: Stage, work: Work, seconds: float) -> dict[str, Any]:
    return {
        "run_id": work.run_id,
        "stage": stage.name,
        "started_at": work.started_at,
        "seconds": seconds,
        "rows_in": work.counts["in"],
        "rows_out": work.written[stage.writes[0].name],
        "counts": sorted((name, count) for name, count in work.counts.items() if name != "in"),
        "version": metadata.version("dateline"),
        "algorithm": stage.version,
        "mode": "whole" if work.is_whole else "following",
    }
