"""Calling a function in another Python process."""

import inspect
import pickle
from collections.abc import Callable
from pathlib import Path

_CALL = (
    "import pickle, runpy, sys; "
    "runpy.run_path(sys.argv[1])[sys.argv[2]](*pickle.loads(bytes.fromhex(sys.argv[3])))"
)


def call_command(
    python: Path | str, function: Callable[..., None], *arguments: object
) -> list[str]:
    """The command that calls a module-level function. Run it in the repository's root."""
    packed = pickle.dumps(arguments).hex()
    return [str(python), "-c", _CALL, inspect.getfile(function), function.__name__, packed]
