"""What the date stage keeps between runs, in the order in which it works them out."""

from schemas.articles import EVIDENCE
from schemas.table import (
    BOOL,
    DATE,
    DOUBLE,
    INT,
    LOCAL_TIME,
    LONG,
    STRING,
    TIME,
    Column,
    Table,
    list_of,
    struct,
)

# A `udfs.date.model.Clue`, and the old address that its link names.
CLUE = struct(
    kind=STRING, url=STRING, day=DATE, key=STRING, pages=INT, site=STRING, fetched=DATE, via=STRING
)
_ENTRY = struct(by=TIME, day=DATE, at=TIME, offset=INT, url=STRING, via=STRING)
_MOVE = struct(url=STRING, location=STRING)
_BOUND = struct(kind=STRING, url=STRING, day=DATE, hops=INT, chain=list_of(EVIDENCE))
# A `udfs.date.model.InferredDate`, with its article's key.
INFERRED = struct(
    url_key=STRING,
    day=DATE,
    earliest=DATE,
    latest=DATE,
    precision=STRING,
    method=STRING,
    evidence=list_of(EVIDENCE),
    chains=list_of(list_of(EVIDENCE)),
    lower_bound=_BOUND,
    upper_bound=_BOUND,
)
# A "case" is an article whose page does not settle its day. Other articles have null in these.
CASE = (
    Column("site_zone", STRING, "Its site's zone, in which its feed's day is read."),
    Column("clues", list_of(CLUE), "What other pages say of it."),
    Column("waits_on", list_of(STRING), "The other cases that its clues name."),
    Column("inferred", INFERRED, "The date and bounds that the clues give."),
)

MOVES = Table(
    "moves",
    "address that always leads to the same other one",
    (
        Column("target_key", STRING, "Its `url_key`."),
        Column("moved_to", STRING, "That of the address that it leads to."),
        Column("article_key", STRING, "If it is an old address of an article, that one's key."),
    ),
    public=False,
)

DATINGS = Table(
    "datings",
    "article, with all that is known of its date before it is placed in its story",
    (
        Column("url_key", STRING, "As in `articles`."),
        Column("url", STRING, "As in `articles`."),
        Column("published_date", DATE, "What its first version to give a day says."),
        Column("published_precision", STRING, "Of that day."),
        Column("published_method", STRING, "Of that day."),
        Column("is_edit", BOOL, "Whether that may be the day of an edit."),
        Column("fetched", DATE, "The day of its first fetch, in UTC."),
        Column("last_possible", DATE, "The day of that fetch in the easternmost zone."),
        Column("feed", _ENTRY, "Its earliest entry in its site's feeds."),
        Column("sitemap", _ENTRY, "Its earliest entry in a sitemap."),
        Column("site", STRING, "As in `articles`."),
        Column("story_id", STRING, "As in `articles`."),
        Column("language", STRING, "As in `articles`."),
        Column("published_at", TIME, "Null if it is later than the first fetch."),
        Column("published_offset", INT, "Of `published_at`."),
        Column("published_local", LOCAL_TIME, "As in `articles`."),
        Column("is_after_fetch", BOOL, "Whether its stated time is well past its first fetch."),
        Column("modified_at", TIME, "As in `articles`."),
        Column("first_fetched_at", TIME, "As in `articles`."),
        Column("header_day", DATE, "The earliest credible Last-Modified."),
        Column("reused_at", TIME, "As in `members`."),
        Column("move", _MOVE, "Its last fetch, if that gave a permanent redirect."),
        Column("feed_offset", INT, "The zone in which its feed's time reads as its own."),
        Column("day", DATE, "Where the page settles it; null where the crawl must."),
        Column("is_listed", BOOL, "Whether some page prints a date beside a link to it."),
        Column("listings", list_of(CLUE), "The commonest such dates, if it is unsettled."),
        Column("offset", INT, "The zone that it or its feed states."),
        Column("ahead", LONG, "The minutes by which its clock is ahead of its first fetch."),
        Column("month", DATE, "In which it showed either of those."),
        Column("hour", INT, "On its clock."),
        Column("host", STRING, "As in `articles`."),
        Column("site_name", STRING, "What its latest version calls its site."),
        Column("direction", DOUBLE, "1 if its next post is the newer, -1 if it is the older."),
        *CASE,
    ),
    order=("first_fetched_at",),
    ranged=True,
    row_group_bytes=1 << 20,
    public=False,
)

HOSTS = Table(
    "hosts",
    "host that has articles, with what is learnt from all the articles of its site",
    (
        Column("site", STRING, "As in `articles`."),
        Column("host", STRING, "As in `articles`."),
        Column("outlet", STRING, "As in `articles`."),
        Column("zone", STRING, "Its site's zone, as learnt or given."),
        Column("is_clock_wrong", BOOL, "Whether its site's stated times often follow their fetch."),
        Column("is_backward", BOOL, "Whether it calls the newer post the previous one."),
    ),
    public=False,
)
