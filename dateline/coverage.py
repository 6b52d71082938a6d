"""How many articles match a search in each period and outlet, and how many there are in all."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from dateline.queries import add_story_ids, connection_to
from dateline.search.function import host_pattern
from dateline.search.index import StoryIndex
from dateline.search.request import Search, read_value

# A date counts in a period only if all of it lies there, so "March 2021" is in no day or week.
_PERIODS = {
    "day": "case when first_day = last_day then first_day end",
    "week": "case when first_day = last_day then date_trunc('week', first_day)::date end",
    "month": "case when last_day - first_day < 31 then date_trunc('month', first_day)::date end",
}
_GROUPS = {"site": "site", "outlet": "coalesce(outlet, site)", "language": "language"}
# The first and last day that each article's date stands for.
_WITH_DAYS = """
    select story_id, site, host, outlet, language, published_year, published_date,
        case published_precision
            when 'year' then date_trunc('year', published_date)::date
            when 'month' then date_trunc('month', published_date)::date
            else published_date end as first_day,
        case published_precision
            when 'year' then make_date(year(published_date), 12, 31)
            when 'month' then last_day(published_date)
            else published_date end as last_day
    from articles
"""


def columns_asked_for(given: Mapping[str, str | None]) -> list[str]:
    """From `by`, such as `day,outlet`."""

    def parse(text: str) -> list[str]:
        names = list(dict.fromkeys(text.lower().replace(",", " ").split()))
        others = [name for name in names if name not in _GROUPS]
        if not names or others[1:] or not set(others) <= _PERIODS.keys():
            raise ValueError(text)
        return names

    return read_value(given, "by", parse) or ["day"]


def coverage(index: StoryIndex, search: Search, by: list[str]) -> pa.Table:
    """A row for each group that has a match: the columns `by`, `articles`, `total` and `share`.

    The search's days, sites and language are tested on each article, and limit `total` too.
    """
    # The index would test a story's first day, and so miss the later copies of an earlier story.
    story_ids = index.find(replace(search, since=None, until=None)).story_ids()
    conditions, values = _article_filters(search)
    groups = ", ".join(f'{(_PERIODS | _GROUPS)[name]} as "{name}"' for name in by)
    order = [*(name for name in by if name in _PERIODS), "articles desc", *by]
    query = f"""
        select *, articles / total as share from (
            select {groups}, count(matches.story_id) as articles, count(*) as total
            from ({_WITH_DAYS}) left join matches using (story_id)
            where {" and ".join(conditions)} group by all
        ) where articles > 0 order by {", ".join(order)}
    """
    with connection_to(index.snapshot, "articles") as connection:
        add_story_ids(connection, "matches", story_ids)
        return connection.sql(query, params=values).to_arrow_table()


def _article_filters(search: Search) -> tuple[list[str], list[object]]:
    conditions, values = ["true"], list[object]()
    if search.hosts:
        conditions.append("regexp_matches(host, ?)")
        values.append(host_pattern(search))
    if search.language:
        conditions.append("language = ?")
        values.append(search.language)
    if days := search.days:
        # The years are implied, but spare the other years' files.
        conditions.append("first_day >= ? and last_day <= ? and published_year between ? and ?")
        values += [*days, days.first.year, days.last.year]
    return conditions, values
