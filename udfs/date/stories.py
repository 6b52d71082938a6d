"""From the dated articles of one story to their finished rows, and the story's own."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice

from udfs.batches import Row, naming
from udfs.date.clocks import with_clock
from udfs.date.credits import StorySites, source_outlet
from udfs.date.moves import without_old_addresses
from udfs.date.order import lag_hours, timing_of
from udfs.date.origins import Origin, find_origin
from udfs.overlap.likeness import likeness

# The origin is sought among so many of the earliest copies, whose texts a worker holds at once.
MAX_CANDIDATES = 1000
MAX_TIED_URLS = 20
_OF_THE_ORIGIN = (
    *("story_id", "title", "language"),
    *("published_at", "published_offset", "published_local", "inferred_offset"),
)
_OF_THE_DATE = ("published_date", "published_method", "published_precision", "published_year")
_CACHED_TEXTS = 64


def story_rows(articles: Iterable[Row]) -> Iterator[Row]:
    """The finished rows of one story's articles, which must be in order of their days.

    The origin comes out last, with the row of `stories` as its `story`. The first copy on each
    other site has an `origin_outlet`, if the origin is certain, likely, or credited.
    """
    articles = iter(articles)
    earliest = list(map(_timed, without_old_addresses(list(islice(articles, MAX_CANDIDATES)))))
    rest: Iterator[Row] = map(_timed, articles)
    with naming(earliest[0]["url"]):
        origin, dated = find_origin(earliest)
    if (more := next(rest, None)) is not None:
        rest = chain([more], rest)
        if origin.certainty == "certain":
            origin = origin._replace(certainty="likely")
    first, story = origin.article, _story(origin, dated)
    copies, sites, story_sites = 1, {first["site"]}, StorySites(earliest)
    if more or len(earliest) > 1:
        others = (article for article in earliest if article is not first)
        compare = lru_cache(_CACHED_TEXTS)(partial(likeness, first["text"] or ""))
        for article in chain(sorted(others, key=_out_by), rest):
            with naming(article["url"]):
                reprint = {} if article["site"] in sites else _reprint(origin, dated, article)
                kind = compare(article["text"] or "")._asdict()
            yield article | kind | _origin_columns(origin, story_sites, article) | reprint
            copies += 1
            sites.add(article["site"])
    story |= {"copies": copies, "sites": len(sites)}
    yield (
        first
        | _origin_columns(origin, story_sites, first)
        | _reprint(origin, dated, first)
        | {"story": story}
    )


def _origin_columns(origin: Origin, story_sites: StorySites, article: Row) -> Row:
    return {
        "is_origin": article is origin.article,
        "origin_certainty": origin.certainty,
        "credited_outlet": story_sites.credited_outlet(article),
    }


def _timed(article: Row) -> Row:
    with naming(article["url"]):
        return with_clock(article)


def _out_by(article: Row) -> tuple[bool, float]:
    timing = timing_of(article)
    return not timing.is_firm, timing.out_by(0)


def _reprint(origin: Origin, dated: Row, copy: Row) -> Row:
    """The columns that make a site's first copy count in `reprints`, or none."""
    first, day = origin.article, dated["published_date"]
    if origin.credited_source:
        columns: Row = {"origin_outlet": source_outlet(origin.credited_source, copy["language"])}
    elif origin.is_known and copy is not first:
        columns = {
            "origin_outlet": first["outlet"],
            "origin_site": first["site"],
            "lag_hours": lag_hours(timing_of(first), timing_of(copy)),
        }
    else:
        return {}
    # One outlet may have several sites, and does not reprint itself.
    if columns["origin_outlet"] == copy["outlet"]:
        return {}
    has_month = day and dated["published_precision"] != "year"
    return columns | {"origin_month": day.replace(day=1) if has_month else None}


def _story(origin: Origin, dated: Row) -> Row:
    return {
        **{name: origin.article[name] for name in _OF_THE_ORIGIN},
        **{name: dated[name] for name in _OF_THE_DATE},
        "origin_id": origin.article["article_id"],
        "origin_url": origin.article["url"],
        "origin_certainty": origin.certainty,
        "origin_reason": origin.reason,
        "tied_urls": list(origin.tied_urls[:MAX_TIED_URLS]),
        "tied_copies": len(origin.tied_urls),
        "credited_source": origin.credited_source,
    }
