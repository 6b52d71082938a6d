"""A note of each exclusion beside the captures, so that a takedown outlives the manifests."""

import hashlib

from jobs.warehouse.manifest import Manifest
from jobs.warehouse.store import Store
from schemas.archive import CAPTURES

_FOLDER = f"{CAPTURES.folder}/_exclusions"


def write_notes(store: Store, manifest: Manifest) -> None:
    if not manifest.exclusions:
        return
    noted = store.files(_FOLDER)
    for kind, prefixes in (("excluded", manifest.exclusions), ("purged", manifest.purged)):
        for prefix in prefixes:
            if (path := _path(prefix.encode(), kind)) not in noted:
                store.write(path, prefix.encode())


def add_noted(store: Store, manifest: Manifest) -> None:
    for path in store.files(_FOLDER):
        prefix, kind = store.read(path), path.rpartition(".")[2]
        if path == _path(prefix, kind):  # a half-written prefix would cover too much
            manifest.exclusions = sorted({*manifest.exclusions, prefix.decode()})
            if kind == "purged":
                manifest.purged = sorted({*manifest.purged, prefix.decode()})


def _path(prefix: bytes, kind: str) -> str:
    return f"{_FOLDER}/{hashlib.sha256(prefix).hexdigest()[:32]}.{kind}"
