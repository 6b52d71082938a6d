"""Rank a page's dates by their own evidence and by how they agree with each other."""

from collections import defaultdict
from datetime import date, timedelta

from udfs.extract.dates.evidence import LIKELY, prior, weigh
from udfs.extract.dates.mention import Mention

_FAMILIES = {"json-ld": "metadata", "meta": "metadata", "script": "metadata", "url": "url"}
_SINGLE_VALUED = ("ld_published", "meta_standard", "script")
_FROM_THE_FETCH = {"relative", "guessed_year"}
_PLAUSIBLE = 1.0
_MANY = 3
# News is updated within days. A byline that changes later often marks a new edition.
_NEWS_CYCLE = timedelta(days=2)


def rank(mentions: list[Mention]) -> list[Mention]:
    """Score the mentions, and return them with the best first."""
    compare(mentions)
    for mention in mentions:
        mention.score = weigh(mention.evidence)
    return sorted(mentions, key=lambda mention: -mention.score)


def compare(mentions: list[Mention]) -> None:
    """Add the evidence that comes from the page's other dates."""
    _mark_rivals(mentions)
    sources_by_day: defaultdict[date, set[str]] = defaultdict(set)
    updates: set[date] = set()
    likely: set[date] = set()
    spelt_out: set[date] = set()
    days = [mention.day for mention in mentions]
    for mention, day in zip(mentions, days, strict=True):
        alone = prior(mention.evidence)
        if alone < 0 or mention.found.day is None:
            continue
        if mention.modified:
            updates.add(day)
            continue
        sources_by_day[day].add(_family(mention))
        if alone >= LIKELY:
            likely.add(day)
        if _FROM_THE_FETCH.isdisjoint(mention.evidence) and alone >= _PLAUSIBLE:
            spelt_out.add(day)

    in_url = next((mention for mention in mentions if mention.source == "url"), None)
    earliest = min(likely, default=date.max)
    for mention, day in zip(mentions, days, strict=True):
        if mention.found.day is None:
            continue
        evidence = mention.evidence
        others = sources_by_day[day] - {_family(mention), "url"}
        evidence += sorted(f"agrees_{family}" for family in others)
        if in_url and mention is not in_url:
            evidence += _beside_url(day, in_url)
        if spelt_out and day not in spelt_out and not _FROM_THE_FETCH.isdisjoint(evidence):
            evidence.append("fuller_date_given")
        if mention.modified and day > earliest:
            evidence.append("only_an_update")
        elif day in updates and day > earliest:
            is_soon = day - earliest <= _NEWS_CYCLE
            evidence.append("updated_soon" if is_soon else "same_as_modified")


def _family(mention: Mention) -> str:
    return _FAMILIES.get(mention.source, "body")


def _beside_url(day: date, in_url: Mention) -> list[str]:
    if "after_the_fetch" in in_url.evidence:
        return []
    gap = (day - in_url.day).days
    if in_url.found.day is None:
        if day.replace(day=1) == in_url.day:
            return ["in_url_month"]
        return [] if -2 <= gap <= 32 else ["outside_url_month"]
    # A day's difference is a matter of zones.
    return ["agrees_url"] if gap == 0 else [] if abs(gap) == 1 else ["against_url"]


def _mark_rivals(mentions: list[Mention]) -> None:
    """A page is published once, so a field with several values describes other pages too."""
    for kind in _SINGLE_VALUED:
        members = [
            mention
            for mention in mentions
            if mention.evidence[0] == kind and "ld_other_thing" not in mention.evidence
        ]
        values = len({mention.day for mention in members})
        for mention in members if values > 1 else ():
            mention.evidence.append("many_of_its_kind" if values > _MANY else "rival_of_its_kind")
