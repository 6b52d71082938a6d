"""Calling a function in another Python process."""

import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path

_CALL = "import pickle, sys; pickle.loads(bytes.fromhex(sys.argv[1]))()"


def call_command(
    python: Path | str, function: Callable[..., None], *arguments: object
) -> list[str]:
    """The command that calls a module-level function. Run it in the repository's root."""
    return [str(python), "-c", _CALL, pickle.dumps(partial(function, *arguments)).hex()]
