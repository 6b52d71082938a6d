"""A site's time zone, from its pages that state one, its fetch times, its country or language."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo

# This share of the offsets that a site states must fit one zone.
MIN_AGREEMENT = 0.8
# No clock is exact, and a page may be up a little before the time that it prints.
CLOCK_SLACK_MINUTES = 10
# A zone or a clock is wrong when it puts more than this share of pages after their own fetch.
MAX_AFTER_FETCH = 0.02
# Fetch times show a zone only if pages were fetched within the hour at this many times of day.
MIN_PROMPT_HOURS = 3
# If the country's zone implies at most this delay in fetching, it is preferred to the zone that the
# fetch times suggest.
MAX_CRAWLER_DELAY_MINUTES = 6 * 60

# Where offsets fit several zones, the first here is taken.
_ZONES = (
    *("America/New_York", "America/Chicago", "America/Los_Angeles", "America/Denver"),
    *("Europe/London", "Europe/Paris", "Europe/Athens", "Asia/Shanghai", "Asia/Kolkata"),
    *("Australia/Sydney", "Pacific/Auckland"),
    *(f"Etc/GMT{hours:+}" for hours in range(-14, 12)),
)
_RARE_ZONES = (
    *("America/Halifax", "America/Anchorage", "America/Santiago", "America/St_Johns"),
    *("Australia/Adelaide", "Australia/Darwin", "Asia/Tehran", "Asia/Kabul"),
    *("Asia/Kathmandu", "Asia/Yangon"),
)
# Countries with several zones, nearly all of whose sites keep one.
_MAIN_ZONES = {
    **{"cn": "Asia/Shanghai", "de": "Europe/Berlin", "es": "Europe/Madrid"},
    **{"pt": "Europe/Lisbon", "nz": "Pacific/Auckland", "br": "America/Sao_Paulo"},
    **{"ru": "Europe/Moscow", "ua": "Europe/Athens", "my": "Asia/Kuala_Lumpur"},
    **{"ar": "America/Argentina/Buenos_Aires", "cl": "America/Santiago", "id": "Asia/Jakarta"},
    **{"mx": "America/Mexico_City", "uk": "Europe/London"},
}
# Country domains that are sold worldwide for their spelling, and so say nothing of a zone.
_VANITY_DOMAINS = frozenset(
    "ai am cc cf co cx fm ga gg gl gq im io la ly me ml ms nu pw sh so st tk to tv vc ws".split()  # noqa: SIM905
)
# Languages that are mostly written in one zone, by a country that has it.
_COUNTRY_OF_LANGUAGE = {
    **{"zh": "cn", "ja": "jp", "ko": "kr", "vi": "vn", "el": "gr", "he": "il", "cs": "cz"},
    **{"sv": "se", "da": "dk", "uk": "ua", "fa": "ir", "hi": "in"},
    **{code: code for code in ("de", "fr", "it", "nl", "pl", "hu", "no", "fi", "ro", "tr", "th")},
}


class ClockCount(NamedTuple):
    """A count of a site's `articles` that all have the same values in the other fields."""

    articles: int
    language: str | None = None
    month: date | None = None
    offset: int | None = None  # stated by the page or its feed
    hour: int | None = None  # on the page's clock
    ahead: int | None = None  # minutes by which that clock is ahead of the fetch in UTC
    is_after_fetch: bool = False  # by its stated zone


class SiteClock(NamedTuple):
    zone: str | None
    is_clock_wrong: bool


def site_clock(site: str, counts: Sequence[ClockCount]) -> SiteClock:
    late = _articles(each for each in counts if each.is_after_fetch)
    stated = [each for each in counts if each.offset is not None]
    is_wrong = late > MAX_AFTER_FETCH * _articles(stated)
    timed = [each for each in counts if each.ahead is not None]
    clocks = _articles(each for each in counts if each.hour is not None)

    def is_possible(zone: str) -> bool:
        after = (each for each in timed if _delay(zone, each) < -CLOCK_SLACK_MINUTES)
        return _articles(after) <= MAX_AFTER_FETCH * clocks

    guess = _by_address_or_language(site, counts)
    guess = guess if guess and is_possible(guess) else None
    # A stated offset of 0 is left out, because software writes UTC wherever it runs.
    own = _by_stated([each for each in stated if each.offset], guess)
    if own and is_possible(own):
        return SiteClock(own, is_wrong)
    fetched = _by_fetches(timed, filter(is_possible, _ZONES)) if timed else None
    if fetched and not (guess and _is_plausible_delay(guess, fetched, timed[0])):
        return SiteClock(fetched, is_wrong)
    return SiteClock(guess, is_wrong)


def offset_at(zone: str, moment: datetime) -> int:
    """Minutes east of UTC, at an instant or at a time on the zone's own clock."""
    place = ZoneInfo(zone)
    local = moment.astimezone(place) if moment.tzinfo else moment.replace(tzinfo=place)
    return (local.utcoffset() or timedelta()) // timedelta(minutes=1)


def _by_stated(stated: Sequence[ClockCount], guess: str | None) -> str | None:
    def agreeing(zone: str) -> int:
        return _articles(each for each in stated if each.offset in _offsets(zone, each.month))

    if not stated:
        return None
    best = max(filter(None, (guess, *_ZONES, *_RARE_ZONES)), key=agreeing)
    return best if agreeing(best) >= MIN_AGREEMENT * _articles(stated) else None


def _by_fetches(timed: Sequence[ClockCount], possible: Iterable[str]) -> str | None:
    """The zone in which pages of all times of day were fetched soon after they appeared."""

    def fit(zone: str) -> tuple[int, int, int]:
        # With no delay at all, the page prints the time of the visit.
        prompt = [each for each in timed if 0 < _delay(zone, each) < 60]
        delays = sum(each.articles * _delay(zone, each) for each in prompt)
        is_enough = len({each.hour for each in prompt}) >= MIN_PROMPT_HOURS
        return is_enough, _articles(prompt), -delays

    best = max(possible, key=fit, default=None)
    return best if best and fit(best)[0] else None


def _is_plausible_delay(zone: str, other: str, when: ClockCount) -> bool:
    return _delay(zone, when) - _delay(other, when) <= MAX_CRAWLER_DELAY_MINUTES


def _by_address_or_language(site: str, counts: Sequence[ClockCount]) -> str | None:
    country = site.rpartition(".")[2]
    if country in _zones_by_country() and country not in _VANITY_DOMAINS:
        return _zones_by_country()[country]
    for language in _COUNTRY_OF_LANGUAGE.keys() & {each.language or "" for each in counts}:
        if 2 * _articles(r for r in counts if r.language == language) > _articles(counts):
            return _zones_by_country()[_COUNTRY_OF_LANGUAGE[language]]
    return None


@cache
def _zones_by_country() -> dict[str, str | None]:
    """None for a country with several."""
    zones: dict[str, str | None] = {}
    for line in files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            code, _, zone, *_ = line.split("\t")
            zones[code.lower()] = None if code.lower() in zones else zone
    return zones | _MAIN_ZONES


def _delay(zone: str, count: ClockCount) -> int:
    """Minutes from the page's time to its fetch, if the page keeps this zone."""
    return max(_offsets(zone, count.month)) - (count.ahead or 0)


@lru_cache(maxsize=1 << 16)
def _offsets(zone: str, month: date) -> tuple[int, int]:
    """At the month's start and end, which differ when summer time begins or ends in it."""
    start = datetime.combine(month, time())
    return offset_at(zone, start), offset_at(zone, start + timedelta(days=31))


def _articles(counts: Iterable[ClockCount]) -> int:
    return sum(each.articles for each in counts)
