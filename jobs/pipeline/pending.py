"""Which stages have work to do, and with which settings."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from importlib import import_module
from itertools import dropwhile
from typing import Any

from jobs.engine.settings import Settings
from jobs.engine.stage import Stage
from jobs.stages import STAGE_NAMES
from jobs.warehouse.manifest import Manifest

DERIVED_STAGES = STAGE_NAMES[1:]


def derived_stage(name: str) -> Stage:
    stage: Stage = import_module(f"jobs.stages.{name}").STAGE
    return stage


def is_pending(stage: Stage, manifest: Manifest) -> bool:
    done = manifest.stages.get(stage.name)
    return (
        done is None
        or stage.name in manifest.rebuilds
        or done.inputs != revisions(stage, manifest)
        or done.exclusions != manifest.exclusions
        or done.rules != manifest.rules_with(stage.rules)
        or done.settings.get("analyser", "") != stage.analyser
    )


def outdated(stage: Stage, manifest: Manifest, chosen: Mapping[str, Any]) -> str | None:
    """A message, if the stage's rows were made by another version or with other settings."""
    done = manifest.stages.get(stage.name)
    if done is None or stage.name in manifest.rebuilds:
        return None
    was = {"version": done.version, **done.settings}
    now = {"version": stage.version, **settings_used(stage, settings_for(stage, manifest, chosen))}
    changes = [f"{key} {was.get(key)}, now {now[key]}" for key in now if was.get(key) != now[key]]
    if not changes:
        return None
    return (
        f"The {stage.name} stage has changed ({'; '.join(changes)}). Its earlier rows stay as they "
        f"are until you add --rebuild {stage.name} to a run."
    )


def must_start_anew(stage: Stage, manifest: Manifest, chosen: Mapping[str, Any]) -> bool:
    """Whether a stage that cannot mix methods has work to do, or settings to take, by a new one."""
    is_due = is_pending(stage, manifest) or not chosen.keys().isdisjoint(stage.settings)
    return not stage.mixes_methods and is_due and outdated(stage, manifest, chosen) is not None


def mark_for_rebuild(manifest: Manifest, first: str) -> None:
    marked = {*manifest.rebuilds, *DERIVED_STAGES[DERIVED_STAGES.index(first) :]}
    manifest.rebuilds = [name for name in DERIVED_STAGES if name in marked]


def with_earlier_rebuilds(names: Sequence[str], manifest: Manifest) -> Sequence[str]:
    """A stage that waits to be rebuilt may lack its tables, so no later stage runs before it."""
    if not names:
        return names
    earlier = DERIVED_STAGES[: DERIVED_STAGES.index(names[0])]
    return (*dropwhile(lambda name: name not in manifest.rebuilds, earlier), *names)


def chosen_by(args: Namespace) -> dict[str, Any]:
    names = ["catalog", "keep_history", "rules", *(field.name for field in fields(Settings))]
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def revisions(stage: Stage, manifest: Manifest) -> dict[str, int]:
    return {table.name: manifest.table(table.name).revision for table in stage.reads}


def settings_for(stage: Stage, manifest: Manifest, chosen: Mapping[str, Any]) -> Settings:
    """What the user does not choose stays as the warehouse has it."""
    done = manifest.stages.get(stage.name)
    kept = (
        {name: value for name, value in done.settings.items() if name in stage.settings}
        if done
        else {}
    )
    return Settings(**{**kept, **chosen})


def settings_used(stage: Stage, settings: Settings) -> dict[str, Any]:
    used = {name: value for name, value in asdict(settings).items() if name in stage.settings}
    return used | ({"analyser": stage.analyser} if stage.analyser else {})
