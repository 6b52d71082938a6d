"""The links that narrow a search, and those that remove its filters."""

from dataclasses import dataclass

from dateline.search.facets import Facets
from dateline.search.languages import language_name
from dateline.search.names import keys_of_name
from dateline.search.places import PlaceFilter, place_label
from dateline.search.request import FILTERS, Search
from dateline.search.senses import sense_name
from dateline.web.visit import Visit
from udfs.index.names import name_key
from udfs.index.periods import Period
from udfs.index.senses import sense_term


@dataclass(frozen=True)
class Choice:
    """A facet's value. Its link opens `count` stories."""

    label: str
    count: int
    link: str
    is_applied: bool
    detail: str = ""


def sense_choices(visit: Visit, search: Search, word: str, counts: dict[str, int]) -> list[Choice]:
    choices = []
    for meaning, count in counts.items():
        label, gloss = sense_name(word, meaning, visit.language)
        applied = search.sense is not None and search.sense.term == sense_term(word, meaning)
        choices.append(Choice(label, count, visit.here(sense=f"{word}:{meaning}"), applied, gloss))
    return choices


def facet_choices(
    visit: Visit, search: Search, facets: Facets, place: PlaceFilter | None
) -> dict[str, list[Choice]]:
    place_id, ui = place and place.geonames_id, visit.language
    applied = keys_of_name(search.name) if search.name else []
    return {
        "name": [
            Choice(name, count, visit.here(name=name), name_key(name) in applied)
            for name, count in facets.names.items()
        ],
        "place": [
            Choice(place_label(key, ui), count, visit.here(place=key), key == place_id)
            for key, count in facets.places.items()
        ],
        "site": [
            Choice(site, count, visit.here(site=site), site == search.site)
            for site, count in facets.sites.items()
        ],
        "language": [
            Choice(
                language_name(code, ui), count, visit.here(language=code), code == search.language
            )
            for code, count in facets.languages.items()
        ],
    }


def period_link(visit: Visit, search: Search, name: str) -> str:
    """To the part of a bar's period that the search covers, which is what the bar counts."""
    period = Period.parse(name)
    since = search.since if search.since and search.since.first > period.first else period
    until = search.until if search.until and search.until.last < period.last else period
    return visit.here({"from": since.name, "to": until.name})


def applied_filters(
    visit: Visit, search: Search, place: PlaceFilter | None
) -> list[tuple[str, str, str]]:
    """For each filter in force: its name, its value in words, and the link that removes it."""
    wording = visit.wording
    periods = {"from": search.since, "to": search.until}
    values = {name: wording.period(period.name) for name, period in periods.items() if period}
    if span := search.mentions:
        ends = (wording.period(end.name) if end else "" for end in dict.fromkeys(span))
        values["mentions"] = " – ".join(ends).strip()
    if search.site:
        values["site"] = search.site
    if search.name:
        values["name"] = search.name
    if search.language:
        values["language"] = language_name(search.language, visit.language)
    if place:
        key = place.geonames_id
        values["place"] = place_label(key, visit.language) if key else place.label
    if sense := search.sense:
        label = sense_name(sense.word or "", sense.meaning, visit.language).label
        values["sense"] = f"{sense.word} · {label}" if sense.word else label
    applied = []
    if search.since and search.since == search.until:
        del values["to"]
        without_dates = visit.here({"from": None, "to": None})
        applied.append((visit.say("published"), values.pop("from"), without_dates))
    return applied + [
        (visit.say(f"field_{name}"), values[name], visit.here({name: None}))
        for name in FILTERS
        if name in values
    ]
