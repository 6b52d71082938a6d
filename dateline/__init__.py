"""Turn web crawls into a record of who published what, and when.

None of the names here loads Spark. The functions for DataFrames are in `dateline.spark`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dateline.queries import connect
    from udfs.context.read import Context, read_context
    from udfs.context.senses import Token, disambiguate
    from udfs.extract.model import Page, PageRefused
    from udfs.extract.read import read_page

__all__ = [
    "Context",
    "Page",
    "PageRefused",
    "Token",
    "connect",
    "disambiguate",
    "read_context",
    "read_page",
]

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Context": "udfs.context.read",
    "Page": "udfs.extract.model",
    "PageRefused": "udfs.extract.model",
    "Token": "udfs.context.senses",
    "connect": "dateline.queries",
    "disambiguate": "udfs.context.senses",
    "read_context": "udfs.context.read",
    "read_page": "udfs.extract.read",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dateline' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
