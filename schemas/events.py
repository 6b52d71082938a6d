"""Events: separate reports of one incident, study, ruling or announcement."""

from schemas.table import DATE, INT, STRING, Column, Table, list_of, struct

EVENT_NAME = struct(name=STRING, kind=STRING, stories=INT)
EVENT_PLACE = struct(name=STRING, country=STRING, stories=INT)

EVENTS = Table(
    "events",
    "event, singles too",
    (
        Column("event_id", STRING, "The `story_id` of one of the stories of its first day."),
        Column("title", STRING, "The headline of its most typical story."),
        Column("first_date", DATE, "The day of its first dated story; null if it has none."),
        Column("last_date", DATE, "The day of its last dated story."),
        Column("stories", INT, "Number of separate reports."),
        Column("articles", INT, "Number of articles, copies included."),
        Column("sites", INT, "Number of distinct sites that carry one of them."),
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
