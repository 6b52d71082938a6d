"""From the dated articles of one story to their finished rows, and the story's own."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice

from udfs.batches import Row, naming
from udfs.date.clocks import with_clock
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
_TEXTS_REMEMBERED = 64


def placed(articles: Iterable[Row]) -> Iterator[Row]:
    """Takes one story's articles in order of their days.

    The origin comes out last, with the row of `stories` as its `story`. The first copy on each
    other site has an `origin_site`, if the origin is certain or likely.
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
    copies, sites = 1, {first["site"]}
    if more or len(earliest) > 1:
        others = (article for article in earliest if article is not first)
        compare = lru_cache(_TEXTS_REMEMBERED)(partial(likeness, first["text"] or ""))
        for article in chain(sorted(others, key=_out_by), rest):
            with naming(article["url"]):
                is_reprint = article["site"] not in sites and origin.is_known
                reprint = _reprint(first, dated, article) if is_reprint else {}
                kind = compare(article["text"] or "")._asdict()
            yield article | kind | _standing(origin, article) | reprint
            copies += 1
            sites.add(article["site"])
    story |= {"copies": copies, "sites": len(sites)}
    yield first | _standing(origin, first) | {"story": story}


def _standing(origin: Origin, article: Row) -> Row:
    return {"is_origin": article is origin.article, "origin_certainty": origin.certainty}


def _timed(article: Row) -> Row:
    with naming(article["url"]):
        return with_clock(article)


def _out_by(article: Row) -> tuple[bool, float]:
    timing = timing_of(article)
    return not timing.is_firm, timing.out_by(0)


def _reprint(origin: Row, dated: Row, copy: Row) -> Row:
    day = dated["published_date"]
    has_month = day and dated["published_precision"] != "year"
    return {
        "origin_site": origin["site"],
        "origin_month": day.replace(day=1) if has_month else None,
        "lag_hours": lag_hours(timing_of(origin), timing_of(copy)),
    }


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
