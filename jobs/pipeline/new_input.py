"""Which of a run's input is new, checked before the warehouse is touched."""

from collections.abc import Iterator
from datetime import UTC, datetime

import pyarrow.compute as pc

from jobs.engine.progress import Progress
from jobs.pipeline.options import Options
from jobs.stages.ingest import NewInput
from jobs.stages.ingest.inputs import InputFile, first_few, list_inputs
from jobs.stages.ingest.plan import Plan, ReadOptions, keep_columns, plan_splits, refuse_unreadable
from jobs.stages.ingest.splits import Dump, SavedPage
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.manifest import latest_sequence
from jobs.warehouse.migrations import stored_source
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.store import Store
from schemas.archive import SOURCES
from udfs.ingest.dump_layout import TEXT_NAMES
from udfs.ingest.file_kinds import READABLE


def new_input(options: Options) -> NewInput | None:
    """None if the warehouse already has every file."""
    read_options = ReadOptions(dict(options.column), dict(options.keep_column), options.base_url)
    files = list_inputs(options.inputs)
    exists = latest_sequence(Store.at(options.warehouse)) is not None
    snapshot = Snapshot.open(options.warehouse) if exists else None
    known = known_stamps(snapshot, files) if snapshot else set()
    new = [file for file in files if (file.name, read_options.stamp(file)) not in known]
    plan = plan_splits(new, read_options)
    if not options.skip_unreadable:
        refuse_unreadable(plan.unreadable)
    if len(plan.skipped) == len(files):
        raise DatelineError(
            f"Found nothing to read in {', '.join(options.inputs)}. Dateline reads {READABLE}.\n"
            + first_few(plan.skipped)
        )
    if plan.files:
        keep_columns(plan, read_options.keep, snapshot.manifest.kept if snapshot else {})

    for note in _notes(plan, read_options, known=len(files) - len(new)):
        Progress().note(note)
    if not plan.files and not plan.unreadable:
        return None
    batch = options.batch or datetime.now(UTC).strftime("b%Y%m%d-%H%M%S")
    return NewInput(plan, batch, read_options, options.skip_unreadable)


def known_stamps(snapshot: Snapshot, files: list[InputFile]) -> set[tuple[str, str]]:
    version = snapshot.manifest.format_version
    names = {stored_source(version, file.name): file.name for file in files}
    wanted = pc.field("source").isin(list(names))
    try:
        rows = snapshot.dataset(SOURCES).to_table(filter=wanted).to_pylist()
    except FileNotFoundError:  # restored without `_state`; ingest still finds repeated records
        return set()
    return {(names[row["source"]], row["stamp"]) for row in rows}


def _notes(plan: Plan, read_options: ReadOptions, known: int) -> Iterator[str]:
    if others := plan.skipped:
        yield f"Passing over {len(others):,} other file(s) in the input. For one, {others[0]}"
    if known:
        yield f"Skipping {known:,} file(s) that the warehouse already has"
    dumps = [split for split in plan.splits if isinstance(split, Dump)]
    if texts := next((dump for dump in dumps if "text" in dump.layout), None):
        roles = " ".join(f"{r}={name}" for r, name in texts.layout.items() if r in TEXT_NAMES)
        how = "texts where a row has no HTML" if "html" in texts.layout else "texts with no HTML"
        yield f"{texts.source} is read as {how}: {roles}. --column changes that."
    if timeless := next((d for d in dumps if not {"text", "fetched_at"} & {*d.layout}), None):
        yield f"{timeless.source} has no fetch times. If it has, add --column fetched_at=NAME."
    if not read_options.base_url and any(isinstance(split, SavedPage) for split in plan.splits):
        yield "With no --base-url, a saved page's address comes from the page or its folder's name."
