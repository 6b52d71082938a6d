"""What each story is about."""

from schemas.table import (
    BOOL,
    DATE,
    DOUBLE,
    INT,
    LONG,
    PUBLISHED_YEAR,
    STRING,
    Column,
    Table,
    list_of,
    struct,
)

_SPAN = {"start": INT, "end": INT}
KEYWORD = struct(word=STRING, weight=DOUBLE, context_words=list_of(STRING))
SENSE = struct(
    **_SPAN,
    word=STRING,
    lemma=STRING,
    pos=STRING,
    synset_id=STRING,
    sense_key=STRING,
    is_name=BOOL,
    confidence=DOUBLE,
)
TIME_MENTION = struct(**_SPAN, text=STRING, kind=STRING, value=STRING, earliest=DATE, latest=DATE)
PLACE_MENTION = struct(
    **_SPAN,
    text=STRING,
    name=STRING,
    geonames_id=LONG,
    country=STRING,
    admin1=STRING,
    latitude=DOUBLE,
    longitude=DOUBLE,
    confidence=DOUBLE,
)
NAME_MENTION = struct(**_SPAN, text=STRING, kind=STRING, name=STRING, confidence=DOUBLE)
# Search passes over a sense, place or name that is likelier wrong than right.
# A null confidence passes.
MIN_CONFIDENCE = 0.5

CONTEXT = Table(
    "context",
    "story",
    (
        Column("story_id", STRING, "As in `stories`."),
        Column("article_id", STRING, "The origin. Offsets count code points of its `text`."),
        Column("language", STRING, "The language that the text was read as."),
        Column("keywords", list_of(KEYWORD), "Its [keywords](../methods/context.md), best first."),
        Column("context_words", list_of(STRING), "The words found around the story's main words."),
        Column("senses", list_of(SENSE), "Each content word's WordNet 3.0 sense."),
        Column("times", list_of(TIME_MENTION), "Times in the text, with TIMEX-style values."),
        Column("places", list_of(PLACE_MENTION), "Places in the text, from GeoNames."),
        PUBLISHED_YEAR,
        Column("published_date", DATE, "The origin's, from which relative times were counted."),
        Column("names", list_of(NAME_MENTION), "People and organisations in the text."),
    ),
    partition="published_year",
    order=("published_date", "story_id"),
    lookup="story_id",
    tracked=("story_id",),
    ranged=True,
    row_group_bytes=1 << 20,
)

SYNSETS = Table(
    "synsets",
    "WordNet 3.0 sense",
    (
        Column("synset_id", STRING, "As in the `senses` of `context`, such as `07739125-n`."),
        Column("words", list_of(STRING), "Its English words, in lower case and WordNet's order."),
        Column("words_zh", list_of(STRING), "Its words in the Chinese Open Wordnet, if any."),
        Column("definition", STRING, "WordNet's definition, in English."),
    ),
)

STORIES_READ = Table(
    "stories_read",
    "story that the context stage has read or rejected",
    (
        Column("article_id", STRING, "The origin."),
        Column("story_id", STRING, "The id under which `context` holds it."),
        Column("fingerprint", LONG, "Hash of the title, text, language and date that were read."),
    ),
    public=False,
)

TERM_COUNTS = Table(
    "term_counts",
    "one of the commonest terms in the stories that have been read",
    (
        Column("language", STRING, "As in `context`."),
        Column("term", STRING, "Empty for the count of all the language's stories."),
        Column("stories", LONG, "How many had it."),
    ),
    public=False,
)
