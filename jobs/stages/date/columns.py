"""Expressions that the stage's steps share."""

from pyspark.sql import Column
from pyspark.sql import functions as F

from udfs.date.model import NEVER


def states_a_day() -> Column:
    is_stated = F.col("published_method").isin("page", "url")
    return F.coalesce(is_stated & ~F.col("published_precision").isin("month", "year"), F.lit(False))


def host_of(url_key: str) -> Column:
    """`example,a,news:8080)/x` gives `news.a.example`."""
    labels = F.regexp_replace(F.substring_index(url_key, ")", 1), r":\d+$", "")
    return F.array_join(F.reverse(F.split(labels, ",")), ".")


def if_real(moment: Column | str) -> Column:
    """Null for a placeholder in the far future, to which not even a day can be added."""
    value = F.col(moment) if isinstance(moment, str) else moment
    return F.when(F.year(value) < NEVER, value)


def utc_day(moment: Column, minutes_east: int = 0) -> Column:
    """The calendar day, whatever the zone of the Spark session."""
    seconds = F.unix_seconds(moment) + minutes_east * 60
    return F.date_from_unix_date(F.floor(seconds / 86_400).cast("int"))


def day_from(text: Column, pattern: str, template: str) -> Column:
    """The date that `template` spells from the pattern's groups. Null if there is none."""
    spelled = F.when(text.rlike(pattern), F.regexp_replace(text, f"^.*?{pattern}.*$", template))
    return F.try_to_timestamp(spelled).cast("date")
