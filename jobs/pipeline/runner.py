"""Running the stages that have work to do, and publishing after each."""

import json
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module, metadata
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from jobs.engine.progress import Progress
from jobs.engine.session import Spark
from jobs.engine.stage import Settings, Stage
from jobs.engine.work import Work
from jobs.stages import STAGE_NAMES
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.manifest import Manifest, StageState
from jobs.warehouse.publisher import Publisher, writing
from schemas.ledger import REJECTS, RUNS
from schemas.table import Table

DERIVED_STAGES = STAGE_NAMES[1:]


def derived_stage(name: str) -> Stage:
    stage: Stage = import_module(f"jobs.stages.{name}").STAGE
    return stage


def is_pending(stage: Stage, manifest: Manifest) -> bool:
    done = manifest.stages.get(stage.name)
    return (
        done is None
        or stage.name in manifest.rebuilds
        or done.inputs != _revisions(stage, manifest)
        or done.exclusions != manifest.exclusions
    )


def outdated(stage: Stage, manifest: Manifest, chosen: Mapping[str, Any]) -> str | None:
    """A message, if the stage's rows were made by another version or with other settings."""
    done = manifest.stages.get(stage.name)
    if done is None or stage.name in manifest.rebuilds:
        return None
    was = {"version": done.version, **done.settings}
    now = {"version": stage.version, **_settings_of(stage, _settings(stage, manifest, chosen))}
    changes = [f"{key} {was.get(key)}, now {now[key]}" for key in now if was.get(key) != now[key]]
    if not changes:
        return None
    return (
        f"The {stage.name} stage has changed ({'; '.join(changes)}). Its earlier rows stay as they "
        f"are until you add --rebuild {stage.name} to a run."
    )


class Pipeline:
    def __init__(self, publisher: Publisher, spark: Spark, chosen: Mapping[str, Any]) -> None:
        self.publisher = publisher
        self.progress = Progress()
        self.counts: dict[str, Counter[str]] = {}  # of each stage that ran
        self.spark = spark
        self._chosen = chosen
        self._run_id = uuid.uuid4().hex
        self._log_named = False

    def mark_for_rebuild(self, first: str) -> None:
        """Published at once, so that a rerun after a crash finishes the rebuild."""
        draft = self.publisher.draft
        marked = {*draft.rebuilds, *DERIVED_STAGES[DERIVED_STAGES.index(first) :]}
        draft.rebuilds = [name for name in DERIVED_STAGES if name in marked]
        self.publisher.publish()

    def run_pending(self, names: Sequence[str]) -> None:
        for stage in map(derived_stage, names):
            if message := outdated(stage, self.publisher.draft, self._chosen):
                self.progress.note(message)
            if is_pending(stage, self.publisher.draft):
                self.run(stage)

    def run(self, stage: Stage) -> None:
        draft = self.publisher.draft
        chosen = _settings(stage, draft, self._chosen)
        work = self.work(stage.name, stage.reads, chosen, stage.input_bytes)
        started_at, started = datetime.now(UTC), time.monotonic()
        if stage.name in draft.rebuilds:
            draft.rebuilds.remove(stage.name)
            draft.stages.pop(stage.name, None)
            for table in (*stage.writes, REJECTS):
                self.publisher.drop(table, work.own_files(table))
        stage.run(work)

        settings = _settings_of(stage, work.settings)
        state = draft.stages.setdefault(stage.name, StageState(stage.version, settings, {}, []))
        state.inputs, state.exclusions = _revisions(stage, draft), list(draft.exclusions)
        row = _runs_row(stage, work, time.monotonic() - started)
        row |= {"run_id": self._run_id, "started_at": started_at, "settings": json.dumps(settings)}
        self.publisher.write(RUNS, [row], stage="")
        self.publisher.publish()
        self.counts[stage.name] = work.counts
        self.progress.note(f"{stage.name:8} done in {row['seconds']:.1f} s")

    def publish_with_index(self) -> None:
        """Publish moved bodies together with the index that finds them."""
        index = derived_stage("index")
        if index.name in self.publisher.draft.stages and is_pending(index, self.publisher.draft):
            self.run(index)
        else:
            self.publisher.publish()

    def work(
        self, stage: str, reads: Sequence[Table], settings: Settings, other_bytes: int = 0
    ) -> Work:
        session = self.spark.session
        if self.spark.log and not self._log_named:
            self.progress.note(f"Spark's log is {self.spark.log}")
            self._log_named = True
        files = (file for table in reads for file in self.publisher.snapshot.files(table))
        is_small = self.spark.size_for(other_bytes + sum(file.bytes for file in files))
        session.sparkContext.setJobDescription(f"dateline {stage}")
        return Work(session, self.publisher, stage, settings, self.progress, is_small)


@contextmanager
def open_pipeline(
    location: str, spark: Spark, chosen: Mapping[str, Any] | None = None
) -> Iterator[Pipeline]:
    """`chosen` has the fields of Settings that the user gave."""
    spark.check()
    try:
        with writing(location) as publisher:
            try:
                yield Pipeline(publisher, spark, chosen or {})
            finally:
                spark.stop()  # before the sweep, so that no straggler writes after it
    except (Py4JError, PySparkException) as error:
        log = f" Spark's log is {spark.log}" if spark.log else ""
        raise DatelineError(
            f"Spark failed: {_without_java_frames(error)}\n"
            f"The finished stages are safe, and the same command resumes after them.{log}"
        ) from error


def _without_java_frames(error: Exception) -> str:
    # A Java error's own text has to be fetched from the JVM, which may be what has died.
    try:
        lines = str(error).strip().splitlines()
    except (Py4JError, OSError):
        lines = ["its Java process has stopped."]
    return "\n".join(line for line in lines if not line.startswith("\t"))


def _revisions(stage: Stage, manifest: Manifest) -> dict[str, int]:
    return {table.name: manifest.table(table.name).revision for table in stage.reads}


def _settings(stage: Stage, manifest: Manifest, chosen: Mapping[str, Any]) -> Settings:
    """What the user does not choose stays as the warehouse has it."""
    done = manifest.stages.get(stage.name)
    return Settings(**{**(done.settings if done else {}), **chosen})


def _settings_of(stage: Stage, settings: Settings) -> dict[str, Any]:
    return {name: value for name, value in asdict(settings).items() if name in stage.settings}


def _runs_row(stage: Stage, work: Work, seconds: float) -> dict[str, Any]:
    return {
        "stage": stage.name,
        "seconds": seconds,
        "rows_in": work.counts["in"],
        "rows_out": work.written[stage.writes[0].name],
        "counts": sorted((name, count) for name, count in work.counts.items() if name != "in"),
        "version": metadata.version("dateline"),
        "algorithm": stage.version,
    }
