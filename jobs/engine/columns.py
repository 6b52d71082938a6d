"""Column expressions that several stages share."""

from collections.abc import Sequence

from pyspark.sql import Column
from pyspark.sql import functions as F


def header(headers: str, name: str) -> Column:
    """The first value of a header, given its name in lower case."""
    matching = F.filter(headers, lambda pair: F.lower(pair["name"]) == name)
    return F.get(matching, 0)["value"]


def article_id(url_key: Column) -> Column:
    """The same as `udfs.urls.article_id`."""
    return F.substring(F.sha2(url_key, 256), 1, 32)


def under_any(url_key: Column, prefixes: Sequence[str]) -> Column:
    """`schemas.url_keys.is_under`, for any of `prefixes`, as one flat expression."""
    if not prefixes:
        return F.lit(False)
    folders = [prefix.removesuffix("/") for prefix in prefixes]
    starts = F.array(*map(F.lit, [*prefixes, *(f"{folder}?" for folder in folders)]))
    return F.exists(starts, lambda start: url_key.startswith(start)) | url_key.isin(folders)
