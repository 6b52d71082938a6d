"""Reading links back from the blocks of the compressed graph."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from typing import Any

from udfs.links.arrays import Ints
from udfs.links.blocks import (
    BLOCK_NODES,
    block_name,
    decode_lists,
    decode_times,
    decode_urls,
    span_times,
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class LinkSpan:
    source: str
    target: str
    first_seen: datetime | None
    last_seen: datetime | None
    gone_by: datetime | None

    def stood_on(self, day: date) -> bool:
        """A link stands from its first fetch until a fetch lacks it. An undated one always does."""
        if self.first_seen and self.first_seen.date() > day:
            return False
        return self.gone_by is None or self.gone_by > datetime(
            day.year, day.month, day.day, tzinfo=UTC
        )

    def stood_at(self, moment: datetime) -> bool:
        """Whether the link stood, as far as the fetches up to that moment showed."""
        has_begun = self.first_seen is None or self.first_seen <= moment
        return has_begun and (self.gone_by is None or self.gone_by > moment)


class Block:
    """A row of `link_blocks`. Each part is decoded when it is first asked for."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        self._row = row

    @cached_property
    def urls(self) -> list[str]:
        return decode_urls(self._row["urls"])

    @cached_property
    def timelines(self) -> list[list[int]]:
        return decode_times(self._row["times"])

    @cached_property
    def links_out(self) -> list[tuple[Ints, Ints]]:
        return decode_lists(self._row["links_out"])

    @cached_property
    def links_in(self) -> list[tuple[Ints, Ints]]:
        return decode_lists(self._row["links_in"])


@dataclass(frozen=True)
class Shard:
    name: str
    blocks: Mapping[str, Block]  # by name; those of a node and its neighbours are enough

    def url(self, node: int) -> str:
        return self._block(node).urls[node % BLOCK_NODES]

    def blocks_around(self, node: int) -> set[str]:
        """The blocks that hold a node's neighbours. Needs only the node's own."""
        block, place = self._block(node), node % BLOCK_NODES
        others = [*block.links_out[place][0].tolist(), *block.links_in[place][0].tolist()]
        return {block_name(self.name, other) for other in others}

    def links_out(self, node: int) -> Iterator[LinkSpan]:
        targets, labels = self._block(node).links_out[node % BLOCK_NODES]
        for target, label in zip(targets.tolist(), labels.T.tolist(), strict=True):
            yield self._span(node, target, label)

    def links_in(self, node: int) -> Iterator[LinkSpan]:
        sources, labels = self._block(node).links_in[node % BLOCK_NODES]
        for source, label in zip(sources.tolist(), labels.T.tolist(), strict=True):
            yield self._span(source, node, label)

    def _block(self, node: int) -> Block:
        return self.blocks[block_name(self.name, node)]

    def _span(self, source: int, target: int, label: list[int]) -> LinkSpan:
        first, last, gone = (
            None if time is None else _EPOCH + timedelta(microseconds=time)
            for time in span_times(label, self._block(source).timelines[source % BLOCK_NODES])
        )
        return LinkSpan(self.url(source), self.url(target), first, last, gone)
