"""Who linked to whom, from when to when."""

from schemas.table import BOOL, BYTES, DATE, INT, LONG, STRING, TIME, Column, Table

LINKS = Table(
    "links",
    "source, target and span of time",
    (
        Column("source", STRING, "URL of the linking page."),
        Column("target", STRING, "URL that it links to."),
        Column("source_key", STRING, "`url_key` of the source."),
        Column("target_key", STRING, "`url_key` of the target."),
        Column("anchor", STRING, "The link's text."),
        Column("in_body", BOOL, "Whether the link is in the source's main text."),
        Column("rel", STRING, "`prev` or `next` for a link to the neighbouring post."),
        Column("shown_date", DATE, "The date that the source prints beside the link."),
        Column("first_seen", TIME, "First fetch that has the link; null if none has a time."),
        Column("last_seen", TIME, "Last fetch in a row that has it."),
        Column("gone_by", TIME, "The next fetch, which lacks it; null while the link stands."),
    ),
    order=("source_key", "target_key"),
    tracked=("source_key", "target_key"),
)

# A shard is the whole graph of some sources, with node numbers of its own.
# See udfs/links/blocks.py.
SHARD = Column("shard", STRING, "The shard's name. It depends on the history of the runs.")

LINK_BLOCKS = Table(
    "link_blocks",
    "run of consecutive nodes in a shard of the compressed graph",
    (
        Column("block", STRING, "The shard's name, then the block's number."),
        SHARD,
        Column("urls", BYTES, "The nodes' URLs."),
        Column("times", BYTES, "The fetch times that each node's links out refer to."),
        Column("links_out", BYTES, "Each node's targets and spans."),
        Column("links_in", BYTES, "Each node's sources and spans."),
    ),
    order=("block",),
    row_group_bytes=256 << 10,
    public=False,
)

LINK_NODES = Table(
    "link_nodes",
    "URL in a shard of the compressed graph",
    (
        Column("key_hash", LONG, "Hash of its `url_key`."),
        SHARD,
        Column("node", INT, "Its number in the shard."),
    ),
    order=("key_hash",),
    ranged=True,
    row_group_bytes=512 << 10,
    public=False,
)

LINK_SOURCES = Table(
    "link_sources",
    "`url_key` whose links are in a shard",
    (
        Column("url_key", STRING, "As in `captures`."),
        Column("site", STRING, "As in `captures`."),
        Column("fingerprint", LONG, "Hash of the captures and pages that its links came from."),
        SHARD,
        Column("is_deleted", BOOL, "Whether those links are out of date."),
    ),
    order=("shard",),
    row_group_bytes=1 << 20,
    public=False,
)
