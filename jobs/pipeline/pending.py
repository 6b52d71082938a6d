"""Which stages have work to do, and with which settings."""

from collections.abc import Sequence
from dataclasses import asdict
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
        or not (
            stage.mixes_methods
            or done.settings == settings_used(stage, settings_for(stage, manifest))
        )
        or done.settings.get("analyser", "") != stage.analyser
    )


def outdated(stage: Stage, manifest: Manifest) -> str | None:
    """A message, if some of the stage's rows were made by another version or other settings."""
    done = manifest.stages.get(stage.name)
    if done is None or stage.name in manifest.rebuilds:
        return None
    was = {"version": done.version, **done.settings}
    now = {"version": stage.version, **settings_used(stage, settings_for(stage, manifest))}
    changes = [f"{key} {was.get(key)}, now {now[key]}" for key in now if was.get(key) != now[key]]
    if done.is_mixed and not changes:
        changes = ["some rows were made with other settings"]
    if not changes:
        return None
    return (
        f"The {stage.name} stage has changed ({'; '.join(changes)}). Its earlier rows stay as they "
        f"are until you add --rebuild {stage.name} to a run."
    )


def needs_rebuild(stage: Stage, manifest: Manifest) -> bool:
    """Whether the stage has work to do by a new method, and cannot mix it with its old rows."""
    is_due = not stage.mixes_methods and is_pending(stage, manifest)
    return is_due and outdated(stage, manifest) is not None


def mark_for_rebuild(manifest: Manifest, first: str) -> None:
    marked = {*manifest.rebuilds, *DERIVED_STAGES[DERIVED_STAGES.index(first) :]}
    manifest.rebuilds = [name for name in DERIVED_STAGES if name in marked]


def with_earlier_rebuilds(names: Sequence[str], manifest: Manifest) -> Sequence[str]:
    """A stage that waits to be rebuilt may lack its tables, so no later stage runs before it."""
    if not names:
        return names
    earlier = DERIVED_STAGES[: DERIVED_STAGES.index(names[0])]
    return (*dropwhile(lambda name: name not in manifest.rebuilds, earlier), *names)


def revisions(stage: Stage, manifest: Manifest) -> dict[str, int]:
    return {table.name: manifest.table(table.name).revision for table in stage.reads}


def settings_for(stage: Stage, manifest: Manifest) -> Settings:
    """As the user last chose, or else as the stage's rows were made."""
    done = manifest.stages.get(stage.name)
    used = done.settings.items() if done else ()
    kept = {name: value for name, value in used if name in stage.settings}
    return Settings(**kept | manifest.settings)


def settings_used(stage: Stage, settings: Settings) -> dict[str, Any]:
    used = {name: value for name, value in asdict(settings).items() if name in stage.settings}
    return used | ({"analyser": stage.analyser} if stage.analyser else {})
