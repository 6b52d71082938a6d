"""A backup of each exclusion beside the captures, so that it survives a loss of the manifests."""

import hashlib

from jobs.warehouse.manifest import Manifest
from jobs.warehouse.store import Store
from schemas.archive import CAPTURES

_FOLDER = f"{CAPTURES.folder}/_exclusions"


def write_backups(store: Store, manifest: Manifest) -> None:
    if not manifest.exclusions:
        return
    existing = store.files(_FOLDER)
    for kind, prefixes in (("excluded", manifest.exclusions), ("purged", manifest.purged)):
        for prefix in prefixes:
            if (path := _path(prefix.encode(), kind)) not in existing:
                store.write(path, prefix.encode())


def restore_from_backups(store: Store, manifest: Manifest) -> None:
    for path in store.files(_FOLDER):
        prefix, kind = store.read(path), path.rpartition(".")[2]
        if path == _path(prefix, kind):  # a half-written prefix would cover too much
            manifest.exclusions = sorted({*manifest.exclusions, prefix.decode()})
            if kind == "purged":
                manifest.purged = sorted({*manifest.purged, prefix.decode()})


def _path(prefix: bytes, kind: str) -> str:
    return f"{_FOLDER}/{hashlib.sha256(prefix).hexdigest()[:32]}.{kind}"
