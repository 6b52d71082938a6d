"""What each page says of itself."""

from schemas.table import (
    BATCH,
    BOOL,
    DATE,
    INT,
    LOCAL_TIME,
    STRING,
    TIME,
    Column,
    Table,
    list_of,
    struct,
)

PAGE_LINK = struct(
    target=STRING, target_key=STRING, anchor=STRING, in_body=BOOL, rel=STRING, shown_date=DATE
)

PUBLISHED_LOCAL = Column(
    "published_local", LOCAL_TIME, "The clock time that the page gives, with or without a zone."
)
PAGE_FACTS = (
    Column("authors", list_of(STRING), "The people or agencies in the byline, a name each."),
    Column("credited_source", STRING, "Whom the page says it took the text from, as printed."),
    Column("description", STRING, "The page's own summary."),
    Column("section", STRING, "The part of the site that the page is filed under."),
    Column("image", STRING, "The absolute URL of the lead image."),
    Column("is_paywalled", BOOL, "The page says, or shows, that it withholds part of the text."),
)

RIGHTS = (
    Column("licence", STRING, "The licence that the page declares for its text, as an SPDX id."),
    Column(
        "opt_outs",
        list_of(STRING),
        "What the page or its headers ask of robots: `noindex`, `noarchive`, `noai`, "
        "`tdm-reservation`.",
    ),
)

PAGES = Table(
    "pages",
    "`url` and `digest` of an HTML page, judged alone at its earliest capture",
    (
        Column("url", STRING, "As supplied."),
        Column("url_key", STRING, "As in `captures`."),
        Column("site", STRING, "Registrable domain."),
        Column("digest", STRING, "The body in `payloads`."),
        Column("capture_id", STRING, "The earliest capture of this version."),
        Column("fetched_at", TIME, "When that capture was fetched."),
        Column("title", STRING, "The headline, without the site's name."),
        Column("text", STRING, "Main text, a block to a line."),
        Column("language", STRING, "ISO 639-1 code; null when unknown."),
        Column("page_type", STRING, "The kind of page, such as `article`, `forum` or `listing`."),
        Column("is_article", BOOL, "A title followed by continuous prose."),
        Column("filter_reason", STRING, "Why the page is no article."),
        Column("canonical_url", STRING, "The address that the page gives as its own."),
        Column("published_date", DATE, "The day that the page gives, in its own zone."),
        Column("published_at", TIME, "Null without a clock time and zone."),
        Column("published_offset", INT, "The page's zone, in minutes east of UTC."),
        Column(
            "published_precision", STRING, "`second`, `minute`, `hour`, `day`, `month`, `year`."
        ),
        Column("published_method", STRING, "`page`, `url`, `header` or `unknown`."),
        Column("modified_at", TIME, "When it says it was last changed; midnight for a day alone."),
        Column("links", list_of(PAGE_LINK), "Its links, with fields as in the table `links`."),
        BATCH,
        PUBLISHED_LOCAL,
        *PAGE_FACTS,
        Column("site_name", STRING, "What the page calls its site."),
        Column(
            "parts_key",
            STRING,
            "For one of several numbered pages, its `url_key` without the number; else null.",
        ),
        Column("part", INT, "That number, or 0 for a first page whose address has none."),
        *RIGHTS,
    ),
    partition="batch",
    row_group_bytes=32 << 20,
    tracked=("url_key",),
)
