"""Choose among places of one name by their prominence and by the text's other places."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from udfs.context.places.gazetteer import Candidate
from udfs.context.places.model import Place

# In units of prominence, where 1 is a tenfold population.
_SAME_COUNTRY, _SAME_ADMIN1 = 1.3, 1.7
# A story that names several countries is likelier to mean Georgia the country.
_AMONG_COUNTRIES = 1.0
_MOST_SUPPORT = _SAME_COUNTRY + _SAME_ADMIN1
# Each round lets the choices of the last one inform the rest.
_ROUNDS = 2
# A small town is weak evidence of where a story is set, since its name is so often shared.
_SURE_PROMINENCE = 6.5
# The first sense of New York or Washington is a city, and the second a state.
_LIKELIEST = 2

# The votes of a text's places for each country, each region, and for countries as such.
Support = dict[tuple[str | None, ...], int]


class Named(NamedTuple):
    name: str
    candidates: tuple[Candidate, ...]
    # Whether it may be the region of the name before, as in "Paris, Texas".
    qualifies_last: bool = False
    # Whether it may go on a list, as in "Ohio and Texas".
    lists_on: bool = False
    # The South and the White House are small places too, but only if the text has their region.
    needs_region_below: float = 0.0


def within(inner: tuple[Candidate, ...], outer: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    return tuple(town for town in inner if any(region.place.holds(town.place) for region in outer))


def resolve(names: Sequence[Named]) -> list[Place | None]:
    """A place for each name. A name means one place throughout, unless the text qualifies it."""
    qualified = _qualified(names)
    qualified = _in_lists(names, qualified) | qualified
    options = {named.name: named.candidates for named in names if named.candidates}
    for index in sorted(qualified, reverse=True):
        options[names[index].name] = qualified[index]
    options = {name: found for name, found in options.items() if found}
    pinned = {names[index].name for index in qualified}
    chosen = {name: found[0] for name, found in options.items()}
    # Support can make up only so much prominence, so most names have no rival.
    rivals = {
        name: found
        for name, found in options.items()
        if len(found) > 1 and found[0].prominence - found[1].prominence < _MOST_SUPPORT
    }
    support = _support(chosen)
    for _ in range(_ROUNDS):
        best = {name: _best(found, chosen[name], support) for name, found in rivals.items()}
        if all(choice is chosen[name] for name, choice in best.items()):
            break
        chosen |= best
        support = _support(chosen)
    places: list[Place | None] = []
    for index, named in enumerate(names):
        choice = chosen.get(named.name)
        if index in qualified and choice not in qualified[index]:
            choice = next(iter(qualified[index]), None)
        if choice and choice.prominence < named.needs_region_below:
            is_alone = support[choice.place.country, choice.place.admin1] <= _votes(choice)
            choice = None if is_alone and named.name not in pinned else choice
        places.append(choice.place if choice else None)
    return places


def surroundings(names: Sequence[Named], places: Sequence[Place | None]) -> dict[str, Place]:
    """For each unlisted name, the place that the text puts it in: "Greenlane, Auckland"."""
    found: dict[str, Place] = {}
    for index in reversed([at for at, place in enumerate(places[:-1]) if place is None]):
        inner, outer = names[index : index + 2]
        around = places[index + 1] or found.get(outer.name)
        if not (around and around.admin1 and outer.qualifies_last) or inner.needs_region_below:
            continue
        after = names[index + 2 : index + 3]
        goes_on = any(third.lists_on and not _holds(places[index + 2], around) for third in after)
        if not (outer.lists_on and (inner.lists_on or goes_on)):
            found[inner.name] = around
    return found


def _holds(outer: Place | None, inner: Place) -> bool:
    return outer is not None and outer.holds(inner)


def _qualified(names: Sequence[Named]) -> dict[int, tuple[Candidate, ...]]:
    """Narrow both names of "Paris, Texas" to the readings in which one holds the other."""
    narrowed: dict[int, tuple[Candidate, ...]] = {}
    for index in range(1, len(names)):
        if not names[index].qualifies_last:
            continue
        inner = narrowed.get(index - 1, names[index - 1].candidates)
        outer = names[index].candidates
        if _is_list(names, index):
            continue
        if towns := within(inner, outer):
            narrowed[index - 1] = towns
            narrowed[index] = tuple(region for region in outer if within(towns, (region,)))
        elif _is_elsewhere(inner, names, index):
            narrowed[index - 1] = ()
    return narrowed


def _in_lists(
    names: Sequence[Named], qualified: Container[int]
) -> dict[int, tuple[Candidate, ...]]:
    """In "Ohio, New York and Georgia" all are states."""
    narrowed = {}
    for index in range(1, len(names)):
        if not names[index].lists_on or index in qualified or index - 1 in qualified:
            continue
        for one, other in ((index - 1, index), (index, index - 1)):
            beside = [at.place for at in names[other].candidates[:1] if at.place.kind == "admin1"]
            if beside and (
                found := tuple(
                    at
                    for at in names[one].candidates
                    if (at.place.kind, at.place.country) == ("admin1", beside[0].country)
                )
            ):
                narrowed[one] = found
    return narrowed


def _is_elsewhere(towns: tuple[Candidate, ...], names: Sequence[Named], index: int) -> bool:
    """Whether a region shows that the town before it is none of its listed namesakes.

    Chesapeake City, Maryland, is too small for the gazetteer, and is not Chesapeake, Virginia.
    """
    if not towns or towns[0].place.kind != "city" or towns[0].prominence >= _SURE_PROMINENCE:
        return False
    regions = [at.place for at in names[index].candidates]
    ends_here = not any(third.lists_on for third in names[index + 1 : index + 2])
    return ends_here and bool(regions) and regions[0].kind in ("admin1", "country")


def _is_list(names: Sequence[Named], index: int) -> bool:
    """Tell "Mexico, Missouri" from "Ohio, Washington, Texas" and "Lebanon, Syria"."""
    first, second = names[index - 1], names[index]
    if not (_is_large(first) and _is_large(second)) or within(
        first.candidates[:1], second.candidates
    ):
        return False
    return (
        first.candidates[0].place.kind == second.candidates[0].place.kind == "country"
        or (first.lists_on and _is_large(names[index - 2]))
        or any(third.lists_on and _is_large(third) for third in names[index + 1 : index + 2])
    )


def _is_large(named: Named) -> bool:
    return any(at.place.kind in ("country", "admin1") for at in named.candidates[:_LIKELIEST])


def _areas(place: Place) -> list[tuple[tuple[str | None, ...], float]]:
    areas: list[tuple[tuple[str | None, ...], float]] = []
    if place.country:
        areas.append(((place.country,), _SAME_COUNTRY))
    if place.kind == "country":
        areas.append(((), _AMONG_COUNTRIES))
    if place.admin1:
        areas.append(((place.country, place.admin1), _SAME_ADMIN1))
    return areas


def _votes(candidate: Candidate) -> int:
    return 2 if candidate.prominence >= _SURE_PROMINENCE and candidate.place.admin1 else 1


def _support(chosen: dict[str, Candidate]) -> Support:
    support: Support = defaultdict(int)
    for candidate in chosen.values():
        for area, _ in _areas(candidate.place):
            support[area] += _votes(candidate)
    return support


def _best(found: tuple[Candidate, ...], current: Candidate, support: Support) -> Candidate:
    own = dict(_areas(current.place))

    def score(candidate: Candidate) -> float:
        # A sea is in no country, and must not lose to a town of its name for that.
        total = candidate.prominence + _SAME_COUNTRY * (candidate.place.country is None)
        for area, weight in _areas(candidate.place):
            votes = support[area] - (_votes(current) if area in own else 0)
            total += weight * votes / (votes + 1)
        return total

    least = found[0].prominence - _MOST_SUPPORT
    return max((candidate for candidate in found if candidate.prominence > least), key=score)
