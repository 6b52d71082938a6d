"""The tables of the group stage: its results, and what it keeps for its next run."""

from schemas.table import BOOL, DOUBLE, LONG, STRING, TIME, Column, Table, list_of

GONE_BY = Column(
    "gone_by", TIME, "The first fetch that got 404 or 410, unless the page came back later."
)

MEMBERS = Table(
    "members",
    "article, cleaned and placed in its story, but not yet dated",
    (
        Column("article_id", STRING, "Hash of `url_key`."),
        Column("url_key", STRING, "As in `captures`."),
        Column("url", STRING, "URL of the latest version that is an article."),
        Column("aliases", list_of(STRING), "Its other URLs, sorted."),
        Column("digest", STRING, "That version's body."),
        Column("capture_id", STRING, "That version's row in `pages`."),
        Column("site", STRING, "Registrable domain."),
        Column("title", STRING, "The headline."),
        Column("text", STRING, "Main text without the site's template."),
        Column("language", STRING, "ISO 639-1 code."),
        Column("story_id", STRING, "The smallest `article_id` among its copies."),
        GONE_BY,
        Column("first_seen", TIME, "That version's first fetch."),
        Column("reused_at", TIME, "Its first fetch, if its address held another article before."),
        Column("text_id", STRING, "Hash of the text."),
        Column(
            "component", STRING, "The smallest `text_id` in its connected component of matches."
        ),
        Column("fingerprint", LONG, "Hash of all that cleaning gave for it, in every version."),
    ),
    order=("first_seen",),
    ranged=True,
    row_group_bytes=1 << 20,
    tracked=("url_key", "story_id"),
    public=False,
)

ARRIVALS = Table(
    "arrivals",
    "`url_key` that has been an article",
    (
        Column("url_key", STRING, "As in `captures`."),
        Column("article_id", STRING, "Hash of `url_key`."),
        Column("site", STRING, "Registrable domain."),
        Column("parts_key", STRING, "The key that an article's numbered pages share, or its own."),
        Column("arrived", LONG, "The first fetch of any of them, in microseconds."),
        Column("position", LONG, "In its site, by `arrived` and then `parts_key`, from 0."),
    ),
    order=("arrived",),
    ranged=True,
    public=False,
)

VERSIONS = Table(
    "versions",
    "stretch of time in which an article had one title and text",
    (
        Column("article_id", STRING, "As in `articles`."),
        Column("capture_id", STRING, "The first capture of that stretch."),
        Column("url", STRING, "That capture's URL."),
        Column("title", STRING, "The headline."),
        Column("text", STRING, "Main text without the site's template, a block to a line."),
        Column("first_seen", TIME, "Its first fetch; null if no fetch has a time."),
        Column("last_seen", TIME, "Its last fetch."),
        Column(
            "changed",
            DOUBLE,
            "The share of its title and text that differs from the version before it, "
            "from 0 to 1; null for the first.",
        ),
        Column(
            "is_stub",
            BOOL,
            "It is a paywall's stub, a wall or a notice in place of a fuller version. "
            "It is never the article's text, and no later version is compared with it.",
        ),
    ),
    order=("article_id", "first_seen"),
    ranged=True,
    row_group_bytes=1 << 20,
)

SIGNATURES = Table(
    "signatures",
    "distinct cleaned text",
    (
        Column("text_id", STRING, "Hash of the text."),
        Column("bands", list_of(LONG), "Its MinHash values."),
    ),
    row_group_bytes=1 << 20,
    public=False,
)

COMPARISONS = Table(
    "comparisons",
    "pair of texts that was compared",
    (
        Column("left", STRING, "The lesser `text_id`."),
        Column("right", STRING, "The greater."),
        Column("is_copy", BOOL, "Whether one is a copy of the other."),
        Column("is_on_topic", BOOL, "Whether what they do not share has the same subject."),
        Column("is_rewrite", BOOL, "Whether most of the words were changed."),
        Column("left_share", DOUBLE, "How much of the left text is in the right one."),
        Column("right_share", DOUBLE, "How much of the right text is in the left one."),
        Column("left_parts", LONG, "A bit for each sixtieth of the left text that is shared."),
        Column("right_parts", LONG, "The same for the right text."),
        Column("left_facts", list_of(LONG), "Hashes of names and numbers more often in the left."),
        Column("right_facts", list_of(LONG), "The same for the right text."),
        Column("swaps_a_fact", BOOL, "Whether a shared sentence has another name or number."),
    ),
    public=False,
)
