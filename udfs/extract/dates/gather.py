"""Collect a page's dates from every source, and settle their years and day order."""

import re
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from udfs.extract.dates.clocks import MAX_OFFSET
from udfs.extract.dates.evidence import LIKELY, prior
from udfs.extract.dates.found import FoundDate, exists
from udfs.extract.dates.mention import Mention, read_value, without_clock
from udfs.extract.dates.metadata import json_ld_mentions, meta_mentions, script_mentions
from udfs.extract.dates.position import Positions
from udfs.extract.dates.spellings import find_dates
from udfs.extract.dates.urls import date_in_url
from udfs.extract.dates.visible import Reach, body_mentions
from udfs.extract.layout import Layout

# Earlier dates are history, or the zero of some clock: the first web pages are from 1991.
FIRST_YEAR = 1991
_STATES_PUBLICATION = {"ld_published", "meta_standard", "meta_published"}
_REGION = re.compile(r"en[-_]([a-z]{2})\b")
_REGION_IN_PATH = re.compile(r"/en[-_]([a-z]{2})/")
_DOTTED = re.compile(r"\d\. ?\d\d?\. ?\d\d")
_COUNTRY_DOMAIN = re.compile(r"[^/]*//[^/?#]*\.([a-z]{2})(?::\d+)?(?:[/?#]|$)")
# Anyone may register under these, so they say nothing of where a site is.
_GENERIC_DOMAINS = ("io", "co", "tv", "me", "ai", "fm", "ly", "cc", "to", "gg", "sh")


def gather(
    layout: Layout,
    url: str,
    fetched_at: datetime | None,
    *,
    use_metadata: bool = True,
    stop_at_byline: bool = True,
) -> list[Mention]:
    """Every date worth weighing.

    Fitting turns `use_metadata` off to learn from the body alone, and `stop_at_byline` to learn
    from the dates of teasers and comments.
    """
    language = _language_tag(layout, url)
    mentions: list[Mention] = []
    if use_metadata:
        mentions += json_ld_mentions(layout.things, language)
        mentions += meta_mentions(layout.metas, language)
    in_url = _url_mentions(url, layout.meta.get("og:url"))
    stated = [
        mention
        for mention in mentions
        if mention.evidence[0] in _STATES_PUBLICATION
        and "ld_other_thing" not in mention.evidence
        and _is_possible(mention, fetched_at)
    ]
    settled = len({mention.day for mention in stated}) == 1
    # Chinese portals stamp their metadata anew at each edit, so their bylines are always read.
    if not (settled and language != "zh" and _metadata_is_enough(stated, mentions, in_url)):
        reach: Reach = "byline" if settled else "as_needed" if stop_at_byline else "page"
        mentions += body_mentions(Positions(layout), layout.dated, language, fetched_at, reach)
    if not any(prior(m.evidence) >= LIKELY and not _depends_on_fetch_time(m) for m in mentions):
        mentions += script_mentions(layout.tree.tags("script"), language)
    mentions += in_url + _selected(layout.selected.dates, language, fetched_at)

    _settle_order(mentions, language, fetched_at)
    _supply_years(mentions, layout, fetched_at)
    mentions = [mention for mention in mentions if mention.found.year]
    for mention in mentions:
        _check_value(mention, fetched_at)
        if not in_url and _is_in_address(mention.found, url):
            mention.evidence.append("agrees_url")
    return mentions


def _metadata_is_enough(
    stated: list[Mention], metadata: list[Mention], in_url: list[Mention]
) -> bool:
    """Whether metadata gives the moment, its local day and the last update, as on most news."""
    offsets = {mention.found.offset for mention in stated} - {None}
    url_agrees = any(each.found.day and each.day == stated[0].day for each in in_url)
    is_local = any(offsets) or (bool(offsets) and url_agrees)
    return is_local and any(mention.modified for mention in metadata)


def _depends_on_fetch_time(mention: Mention) -> bool:
    return mention.found.relative or mention.found.year is None


def _language_tag(layout: Layout, url: str) -> str | None:
    """English needs its region. Themes say en-US wherever they run, so the domain comes first."""
    root = layout.tree.root
    declared = ((root.attrs.get("lang") if root else None) or "").lower()
    language = layout.language or declared[:2] or None
    if language not in ("en", None):
        return language
    domain = _COUNTRY_DOMAIN.match(url.lower())
    if domain and domain[1] not in _GENERIC_DOMAINS:
        return "en-us" if domain[1] in ("cn", "jp", "kr", "tw") else f"en-{domain[1]}"
    region = _REGION_IN_PATH.search(url.lower()) or _REGION.match(declared)
    return f"en-{region[1]}" if region else language


def _selected(texts: list[str], language: str | None, fetched_at: datetime | None) -> list[Mention]:
    """The first date in what a site's rule selects."""
    for text in texts:
        value = read_value(text, language)
        for found in (
            [value] if value else find_dates(text, fetched_at=fetched_at, language=language)
        ):
            return [Mention("rule", text, found, ["rule"])]
    return []


def _url_mentions(url: str, own_url: str | None) -> list[Mention]:
    for address in (url, own_url):
        if address and (found := date_in_url(address)):
            kind = "url_day" if found.day else "url_month"
            return [Mention("url", address[found.start : found.end], found, [kind])]
    return []


def _is_in_address(found: FoundDate, url: str) -> bool:
    """Alone, 08112021 could be an id or either of two days. It can still confirm a date."""
    day, month = f"{found.day or 0:02}", f"{found.month:02}"
    return f"{day}{month}{found.year}" in url or f"{month}{day}{found.year}" in url


def _settle_order(
    mentions: list[Mention], language: str | None, fetched_at: datetime | None
) -> None:
    """Read each 01/02/2024 as the page's other dates suggest, or else as its language does."""
    if not any(mention.found.ambiguous for mention in mentions):
        return
    # Outside English, 01.02.2024 always has the day first.
    dots_are_sure = not (language or "en").startswith("en")
    sure = []
    for mention in mentions:
        if not mention.found.ambiguous:
            sure.append(mention)
        elif dots_are_sure and _DOTTED.search(mention.text):
            mention.found = replace(mention.found, ambiguous=False)
            mention.note = f"read day first as is usual in {language}"
            sure.append(mention)
    days = {(m.found.year, m.found.month, m.found.day) for m in sure}
    orders = {order for m in sure if (order := _written_order(m))}
    for mention in mentions:
        found = mention.found
        if not found.ambiguous or found.day is None:
            continue
        other = replace(mention, found=replace(found, month=found.day, day=found.month))
        as_read = {(found.year, found.month, found.day), (found.year, found.month, None)} & days
        swapped = {(found.year, found.day, found.month), (found.year, found.day, None)} & days
        if as_read or swapped:
            swap, reason = not as_read, "to match another date on the page"
        elif len(orders) == 1:
            swap, reason = _written_order(mention) not in orders, "like the page's other dates"
        elif "/" in mention.text and found.year and not _is_possible(mention, fetched_at):
            swap, reason = _is_possible(other, fetched_at), "as the other way is after the fetch"
        else:
            swap, reason = False, f"as is usual in {language or 'English'}"
        if swap:
            mention.found = other.found
        mention.note = f"read {_written_order(mention) or 'day'} first {reason}"


def _written_order(mention: Mention) -> str | None:
    numbers = re.search(r"(?<![\d/.-])(\d\d?) ?[-/.] ?(\d\d?) ?[-/.] ?\d\d", mention.text)
    if numbers is None or mention.source == "url" or mention.found.month == mention.found.day:
        return None
    written = (int(numbers[1]), int(numbers[2]))
    month, day = mention.found.month, mention.found.day
    return "month" if written == (month, day) else "day" if written == (day, month) else None


def _supply_years(mentions: list[Mention], layout: Layout, fetched_at: datetime | None) -> None:
    """Sites leave out the year while it is the current one."""
    years = {(m.found.month, m.found.day): m.found.year for m in mentions[::-1] if m.found.year}
    for mention in mentions:
        found = mention.found
        if found.year is not None:
            continue
        year = years.get((found.month, found.day)) or years.get((found.month, None))
        mention.note = "year from another date on the page"
        if year is None and "under_headline" in mention.evidence:
            year = _year_in_markup(found, layout)
            mention.note = "year from the same day in the markup"
        if year is None and fetched_at is not None:
            today = _latest_today(fetched_at)
            year = today.year - ((found.month, found.day or 1) > (today.month, today.day))
            mention.note = "year from the fetch"
            mention.evidence.append("guessed_year")
        if year and exists(year, found.month, found.day):
            mention.found = replace(found, year=year)


def _year_in_markup(found: FoundDate, layout: Layout) -> int | None:
    """The page's id and the address of its picture often spell its day in full."""
    body = layout.tree.body
    values = [*(body.attributes.values() if body else ()), layout.meta.get("og:image")]
    spelt = rf"(?<!\d)(20\d\d)[-/]?{found.month:02}[-/]?{found.day or 0:02}"
    match = re.search(spelt, " ".join(filter(None, values)))
    return int(match[1]) if match else None


def _latest_today(fetched_at: datetime, offset: int | None = None) -> date:
    return (fetched_at + timedelta(minutes=MAX_OFFSET if offset is None else offset)).date()


def _is_possible(mention: Mention, fetched_at: datetime | None) -> bool:
    day = mention.day
    if day.year < FIRST_YEAR:
        return False
    if fetched_at is None or day < fetched_at.date():
        return True
    return day <= _latest_today(fetched_at, mention.found.offset)


def _check_value(mention: Mention, fetched_at: datetime | None) -> None:
    found, evidence = mention.found, mention.evidence
    if not _is_possible(mention, fetched_at):
        evidence.append("before_the_web" if mention.day.year < FIRST_YEAR else "after_the_fetch")
        return
    if found.day is None and mention.source != "url":
        evidence.append("no_day")
    if (found.month, found.day, found.clock) == (1, 1, None) and found.year in (2000, 2001):
        evidence.append("placeholder")
    if fetched_at is None:
        return
    instant = found.instant()
    if instant and not found.relative and abs(instant - fetched_at) < timedelta(seconds=90):
        evidence.append("fetch_moment")
    elif mention.source in ("text", "time") and _may_be_today(mention, fetched_at):
        evidence.append("fetch_day")
    if instant and instant > fetched_at:
        mention.found = without_clock(found)
        mention.note = "clock time left out, as it is after the fetch"


def _may_be_today(mention: Mention, fetched_at: datetime) -> bool:
    """News is often fetched on its own day, so only a date in the site's frame is doubted."""
    if mention.day < (fetched_at - timedelta(hours=12)).date():
        return False
    evidence = set(mention.evidence)
    if evidence & {"label_published", "label_modified", "under_headline", "byline"}:
        return False
    if "over_headline" in evidence:
        return "in_article" not in evidence
    return bool(evidence & {"before_headline", "far", "in_site_frame", "named_today"})
