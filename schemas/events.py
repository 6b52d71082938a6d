"""Events: separate reports of one incident, study, ruling or announcement."""

from schemas.table import BYTES, DATE, INT, LONG, STRING, Column, Table, list_of, struct

EVENT_NAME = struct(name=STRING, kind=STRING, stories=INT)
EVENT_PLACE = struct(name=STRING, geonames_id=LONG, country=STRING, stories=INT)

EVENTS = Table(
    "events",
    "event, even one with a single story",
    (
        Column("event_id", STRING, "The `story_id` of one of the stories of its first day."),
        Column("title", STRING, "The headline of its most typical story."),
        Column("first_date", DATE, "The day of its first dated story; null if it has none."),
        Column("last_date", DATE, "The day of its last dated story."),
        Column("stories", INT, "Number of separate reports."),
        Column("articles", INT, "Number of articles, copies included."),
        Column("sites", INT, "Number of sites that carry it."),
        Column("languages", list_of(STRING), "Its stories' languages, the commonest first."),
        Column(
            "names",
            list_of(EVENT_NAME),
            "Its ten main people and organisations, and how many of its `stories` feature each.",
        ),
        Column("places", list_of(EVENT_PLACE), "Its ten main places, counted in the same way."),
        Column("story_ids", list_of(STRING), "Its stories, by day, and the undated ones last."),
    ),
    order=("event_id",),
    ranged=True,
    row_group_bytes=1 << 20,
)

EVENT_STORIES = Table(
    "event_stories",
    "story",
    (
        Column("event_id", STRING, "As in `events`."),
        Column("story_id", STRING, "As in `stories`."),
    ),
    order=("story_id",),
    ranged=True,
    row_group_bytes=1 << 20,
)

DAY_CLUSTERS = Table(
    "day_clusters",
    "cluster of one day's similar stories, or undated story",
    (
        Column("cluster_id", STRING, "Its least `story_id`."),
        Column("day_key", STRING, "Its day as text; for an undated story, its `story_id`."),
        Column("day", DATE, "Null for a story whose day is unknown."),
        Column("earliest", DATE, "For such a story, its `published_earliest`."),
        Column("latest", DATE, "For such a story, its `published_latest`."),
        Column("size", INT, "Number of stories."),
        Column("vector", BYTES, "The mean of its stories' term vectors."),
        Column("keys", list_of(STRING), "Hashes of its main terms and of pairs of them."),
        Column("story_ids", list_of(STRING), "Its stories."),
        Column("members", BYTES, "Each story's vector, headline, sites and names, in MessagePack."),
        Column("checksum", STRING, "Hash of `members` and `vector`, which decide all the above."),
        Column("leader", STRING, "The cluster that it follows, or else itself."),
    ),
    order=("day_key", "cluster_id"),
    ranged=True,
    row_group_bytes=1 << 20,
    public=False,
)
