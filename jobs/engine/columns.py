"""Column expressions that several stages share."""

from collections.abc import Sequence

from pyspark.sql import Column
from pyspark.sql import functions as F

from schemas.exclusions import key_pattern


def header(headers: str, name: str) -> Column:
    """The first value of a header, given its name in lower case."""
    matching = F.filter(headers, lambda pair: F.lower(pair["name"]) == name)
    return F.get(matching, 0)["value"]


def article_id(url_key: Column) -> Column:
    """The same as `udfs.urls.article_id`."""
    return F.substring(F.sha2(url_key, 256), 1, 32)


def fingerprint(*columns: str) -> Column:
    """Stands for wide columns, so that only a hash is shuffled."""
    # Spark's hashes skip nulls, and without the flags would miss a value that changed column.
    flagged = (part for name in columns for part in (F.col(name), F.isnull(name)))
    return F.xxhash64(*flagged).alias("fingerprint")


def under_any(url_key: Column, exclusions: Sequence[str]) -> Column:
    """Whether one of `exclusions` covers the key of a web address."""
    return url_key.rlike(key_pattern(exclusions)) if exclusions else F.lit(False)
