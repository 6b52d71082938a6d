"""What a URL linked to, and what linked to it, read from the compressed graph."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from jobs.warehouse.snapshot import Snapshot
from schemas.links import LINK_BLOCKS, LINK_NODES, LINK_SOURCES
from udfs.links.blocks import block_name
from udfs.links.decode import Block, LinkSpan, Shard
from udfs.links.encode import key_hash
from udfs.urls import url_key


@dataclass(frozen=True)
class Neighbours:
    links_out: list[LinkSpan]
    links_in: list[LinkSpan]


def neighbours(snapshot: Snapshot, url: str, at: date | None = None) -> Neighbours:
    """The links of every spelling of `url`: all of them, or those that stood on day `at`."""
    key = url_key(url)
    places = snapshot.lookup(LINK_NODES, [key_hash(key)], ["shard", "node"]).to_pylist()
    blocks = _read_blocks(snapshot, {block_name(p["shard"], p["node"]) for p in places})
    candidates = [(Shard(place["shard"], blocks), place["node"]) for place in places]
    nodes = [(shard, node) for shard, node in candidates if url_key(shard.url(node)) == key]
    around = {name for shard, node in nodes for name in shard.blocks_around(node)}
    blocks.update(_read_blocks(snapshot, around - blocks.keys()))

    sources = snapshot.lookup(LINK_SOURCES, {shard.name for shard, _ in nodes})
    masked = sources.filter(sources["is_deleted"]).to_pylist()
    outdated = {(row["shard"], row["url_key"]) for row in masked}

    def shown(read: Callable[[Shard, int], Iterable[LinkSpan]]) -> list[LinkSpan]:
        links = (
            link
            for shard, node in nodes
            for link in read(shard, node)
            if not outdated or (shard.name, url_key(link.source)) not in outdated
        )
        if at:
            links = (link for link in links if link.stood_on(at))
        if snapshot.manifest.exclusions:
            links = (link for link in links if not _is_excluded(snapshot, link))
        return sorted(links, key=lambda link: (link.source, link.target, str(link.first_seen)))

    return Neighbours(shown(Shard.links_out), shown(Shard.links_in))


def _read_blocks(snapshot: Snapshot, names: set[str]) -> dict[str, Block]:
    return {row["block"]: Block(row) for row in snapshot.lookup(LINK_BLOCKS, names).to_pylist()}


def _is_excluded(snapshot: Snapshot, link: LinkSpan) -> bool:
    """An exclusion applies at once, even before the stage has run again."""
    return any(snapshot.is_excluded(url_key(url)) for url in (link.source, link.target))
