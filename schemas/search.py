"""The search index. A shard is a tantivy index that never changes once it is written."""

from schemas.table import BOOL, BYTES, DATE, LONG, STRING, Column, Table

PIECE_BYTES = 1 << 20

_SHARD = Column("shard", STRING, "The shard's name, which is never used again.")

INDEXED = Table(
    "indexed",
    "story in a shard",
    (
        _SHARD,
        Column("story_id", STRING, "As in `stories`, when the shard was written."),
        Column("fingerprint", LONG, "Hash of all that was indexed of it."),
        Column("is_deleted", BOOL, "Whether it has since changed or gone."),
    ),
    # A reader wants only the deleted ones, and finds them in a few row groups.
    order=("is_deleted",),
    row_group_bytes=1 << 20,
    public=False,
)

INDEX_FILES = Table(
    "index_files",
    "piece of a shard's file, and one more for each shard, its header",
    (
        _SHARD,
        Column("is_header", BOOL, "A header has the days and the analyser, and a piece the rest."),
        Column("first_day", DATE, "The shard's earliest `published_date`; null if it has none."),
        Column("last_day", DATE, "The latest."),
        Column("first_copy_day", DATE, "The earliest of its stories' copies."),
        Column("last_copy_day", DATE, "The latest."),
        Column("analyser", STRING, "The layout and the libraries that made its terms."),
        Column("name", STRING, "The file's name."),
        Column("offset", LONG, "The piece's place in the file."),
        Column("bytes", BYTES, "The piece."),
    ),
    # Headers are stored apart, so that a reader can choose its shards without opening their files.
    order=("is_header", "shard"),
    # A reader fetches a piece when it first needs it.
    row_group_bytes=PIECE_BYTES,
    public=False,
)

HEIRS = Table(
    "heirs",
    "excluded article whose story had other copies, so that a link to it still finds the story",
    (
        Column("article_id", STRING, "The excluded article."),
        Column("heir_id", STRING, "A copy that remained."),
    ),
    order=("article_id",),
    public=False,
)
