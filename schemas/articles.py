"""Articles and stories, judged with the whole crawl."""

from schemas.pages import PUBLISHED_LOCAL, RIGHTS
from schemas.table import (
    BOOL,
    DATE,
    DOUBLE,
    INT,
    LOCAL_TIME,
    PUBLISHED_YEAR,
    STRING,
    TIME,
    Column,
    Table,
    list_of,
    struct,
)

EVIDENCE = struct(kind=STRING, url=STRING, date=DATE, precision=STRING)

ARTICLES = Table(
    "articles",
    "`url_key`, from its latest version that is an article, judged with the whole crawl",
    (
        Column("article_id", STRING, "Hash of `url_key`."),
        Column("url", STRING, "As supplied."),
        Column("url_key", STRING, "As in `captures`."),
        Column(
            "aliases",
            list_of(STRING),
            "Other URLs of the same article, such as one that it moved from.",
        ),
        Column("digest", STRING, "The body in `payloads`."),
        Column("site", STRING, "Registrable domain."),
        Column("title", STRING, "The headline."),
        Column("text", STRING, "Main text without the site's template, a block to a line."),
        Column("language", STRING, "ISO 639-1 code."),
        Column("story_id", STRING, "As in `stories`."),
        Column(
            "is_origin",
            BOOL,
            "True for one copy of each story. It came first only as surely as `origin_certainty` "
            "says.",
        ),
        Column("published_date", DATE, "Best estimate of the day; null with no evidence."),
        Column("published_at", TIME, "Null without a clock time and zone."),
        Column("published_offset", INT, "As in `pages`."),
        Column("published_precision", STRING, "As in `pages`."),
        Column("published_earliest", DATE, "Not published before this day; null if unbounded."),
        Column("published_latest", DATE, "Not published after this day."),
        Column(
            "published_method", STRING, "`page`, `url`, `header`, `links`, `copies`, `unknown`."
        ),
        Column(
            "date_evidence",
            list_of(EVIDENCE),
            "What the date rests on, and the URL that gave each piece. Its `precision` is `day`, "
            "or `month` or `year` for a `date` that is only the first day of one.",
        ),
        Column("modified_at", TIME, "As in `pages`."),
        Column("first_fetched_at", TIME, "Its first capture."),
        PUBLISHED_YEAR,
        Column("capture_id", STRING, "The capture that its text comes from."),
        Column(
            "inferred_offset",
            INT,
            "The site's zone at that time, in minutes east of UTC, where the page states none.",
        ),
        Column(
            "date_chains",
            list_of(list_of(EVIDENCE)),
            "For each piece of `date_evidence`, the steps from the article to the page that has "
            "the date. Empty for a piece that came directly.",
        ),
        Column(
            "copy_kind",
            STRING,
            "`same`, `cut`, `extended`, `edited`, `rewritten`; null for the origin.",
        ),
        Column("similarity", DOUBLE, "Share of text in common with the origin; null for it."),
        Column("authors", list_of(STRING), "As in `pages`."),
        Column("credited_source", STRING, "As in `pages`."),
        Column("description", STRING, "As in `pages`."),
        Column("section", STRING, "As in `pages`."),
        Column("image", STRING, "As in `pages`."),
        Column("is_paywalled", BOOL, "As in `pages`."),
        Column("gone_by", TIME, "Its first fetch that gave 404 or 410; null while it stands."),
        PUBLISHED_LOCAL,
        Column("origin_certainty", STRING, "As in `stories`."),
        Column(
            "origin_site",
            STRING,
            "For a copy that counts in `reprints`, the origin's site, if that was crawled.",
        ),
        Column("origin_month", DATE, "For such a copy, its `month` in `reprints`."),
        Column("lag_hours", DOUBLE, "For such a copy, the time since the origin, if known."),
        *RIGHTS,
        Column("host", STRING, "The host in `url`, without `www.` or a port."),
        Column("outlet", STRING, "The publication's name, such as `ABC News`, or else the host."),
        Column(
            "credited_outlet",
            STRING,
            "`credited_source`, or an agency in the byline, spelled as `outlet` is.",
        ),
        Column(
            "origin_outlet",
            STRING,
            "For a copy that counts in `reprints`, the outlet that had the story first. Each other "
            "site's first copy counts, if the origin is certain, likely, or credited but not "
            "crawled.",
        ),
    ),
    partition="published_year",
    order=("published_date", "story_id", "article_id"),
    lookup="story_id",
    ranged=True,
    row_group_bytes=1 << 20,
    tracked=("story_id",),
)

STORIES = Table(
    "stories",
    "story, even one with a single copy",
    (
        Column(
            "story_id",
            STRING,
            "The smallest `article_id` among its copies and their old addresses.",
        ),
        Column("title", STRING, "The origin's headline."),
        Column("origin_id", STRING, "`article_id` of the origin."),
        Column("origin_url", STRING, "URL of the earliest credible copy."),
        Column("language", STRING, "The origin's language."),
        Column("published_date", DATE, "The earliest credible date."),
        Column("published_at", TIME, "The origin's publish time, where known."),
        Column("published_method", STRING, "How the origin was dated."),
        Column("copies", INT, "Number of articles, the origin included."),
        Column("sites", INT, "Number of sites that carry it."),
        PUBLISHED_YEAR,
        Column("published_precision", STRING, "Of `published_date`, as in `articles`."),
        Column("published_offset", INT, "The origin's stated zone, as in `articles`."),
        Column("inferred_offset", INT, "The origin's inferred zone, as in `articles`."),
        Column("origin_certainty", STRING, "`certain`, `likely`, `tied` or `unknown`."),
        Column(
            "origin_reason",
            STRING,
            "Why, as a code that [Origins](../methods/copies.md#origins) explains.",
        ),
        Column("tied_urls", list_of(STRING), "Other copies that may as well have been first."),
        Column("credited_source", STRING, "Whom its copies credit, if that is none of them."),
        Column("published_local", LOCAL_TIME, "The origin's clock time, as in `articles`."),
        Column("tied_copies", INT, "How many copies tie with the origin; `tied_urls` has 20."),
    ),
    partition="published_year",
    order=("story_id",),
    ranged=True,
    row_group_bytes=1 << 20,
    tracked=("story_id",),
)

REPRINTS = Table(
    "reprints",
    "pair of outlets and month, from the stories whose origin is certain, likely or credited",
    (
        Column("origin_site", STRING, "The site that published first; null if it was not crawled."),
        Column("site", STRING, "Another site, which carries a copy."),
        Column("month", DATE, "First day of the stories' month; null for stories with no month."),
        Column("stories", INT, "How many stories."),
        Column(
            "median_lag_hours",
            DOUBLE,
            "From the origin to the site's first copy, over the stories where both are dated.",
        ),
        Column("origin_outlet", STRING, "The outlet that published first, or that is credited."),
        Column("outlet", STRING, "The outlet that carries the copy."),
        Column("rewritten", INT, "How many of the stories it rewrote."),
    ),
    order=("origin_outlet", "outlet", "month"),
)

FEED_ENTRIES = Table(
    "feed_entries",
    "dated entry of a feed or sitemap, and one with no target for each version that was read",
    (
        Column("capture_id", STRING, "The earliest capture of that version."),
        Column("source", STRING, "URL of the feed."),
        Column("source_key", STRING, "Its `url_key`."),
        Column("target", STRING, "URL of the entry."),
        Column("target_key", STRING, "Its `url_key`."),
        Column("kind", STRING, "`feed`, `sitemap` or `cited`, as in `date_evidence`."),
        Column("day", DATE, "The day as written."),
        Column("at", TIME, "Null without a clock time and zone."),
        Column("offset", INT, "The zone as written, in minutes east of UTC."),
    ),
    public=False,
)
