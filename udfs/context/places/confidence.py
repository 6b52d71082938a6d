"""How far to believe that a name is a place, by the whole text and then by the whole crawl."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from udfs.context.places import vocabulary
from udfs.context.places.chinese import is_a_description
from udfs.context.places.english_names import places_named, word_class
from udfs.context.places.model import Place
from udfs.context.places.resolution import Named
from udfs.context.places.scoring import Found, probability
from udfs.context.places.spelling import HAN, english_key, simplified
from udfs.context.prose import Prose
from udfs.context.words.frequencies import zipf

# A famous name, or one that the text's other places bear out. The crawl does not overrule it.
FIRM = 0.9
_WELL_KNOWN = 6.0
# The training data counts "China said" as no place, so the model is too shy of listed names.
_LISTED_BONUS = 0.5
# With fewer stories that use a word, the crawl says nothing of it.
_MIN_STORIES = 10
# A word that is a place in a smaller share of its stories loses confidence in proportion.
_USUAL_SHARE = 0.4
_MIN_CONFIDENCE = 0.3
_UNLISTED_MIN_CONFIDENCE = 0.4
# Half of the names that no list has, and that the model barely passes, are no places.
_UNLISTED_TRUST = 0.75
# The 北京 of 北京晚报 is a paper's name, and only hints at the city.
_OF_A_TITLE, _IN_A_TITLE = re.compile("(?:[日晚早晨时商]|青年|都市)报|新闻网|卫视"), 0.4
_FAMILIAR = 3.3
_AT = re.compile(r"\b(?:[Ii]n|near|outside|(?<!ccording )to|from) (?:the )?\Z")
_AFTER_A_DATELINE = re.compile(" ?[,(:—–-]")
# What follows a product or a firm, and never a town.
_NOT_A_PLACE_AFTER = re.compile(
    r" (?:v?\d+\.\d|(?:Inc|Corp|Ltd|LLC|app|apps|users|CEO|account|Prime)\b)|\.com\b"
)


def confidences(
    prose: Prose, spans: Sequence[Found], names: Sequence[Named], places: Sequence[Place | None]
) -> list[float]:
    """One for each span, and 0 for one that is no place. A name mostly has one throughout."""
    meant = {named.name: (named, place) for named, place in zip(names, places, strict=True)}
    scores: dict[str, float] = {}
    for span, named in zip(spans, names, strict=True):
        scores[named.name] = max(span.score, scores.get(named.name, span.score))
    listed = {at for at in places if at and at.country}
    countries = Counter(at.country for at in listed)
    regions = Counter((at.country, at.admin1) for at in listed)
    judged = {}
    for name, (named, place) in meant.items():
        chance = probability(scores[name] + _LISTED_BONUS * (place is not None))
        if place and (_is_famous(named, place, prose) or _has_neighbour(place, regions)):
            chance = min(max(chance, FIRM), 0.99)
        elif HAN.search(name):
            chance = min(chance, FIRM - 0.01) * (bool(place) or _is_new_in_chinese(name, prose))
        else:
            has_company = place is not None and countries[place.country] > 1
            is_believed = has_company or _stands_alone(name, place, chance, prose)
            chance = min(chance, FIRM - 0.01) * (is_believed and not _is_an_acronym(name, prose))
        judged[name] = round(chance * (1 if place else _UNLISTED_TRUST), 2)
    return [
        min(judged[named.name], _IN_A_TITLE)
        if _OF_A_TITLE.match(prose.simplified, span.end)
        else judged[named.name]
        for span, named in zip(spans, names, strict=True)
    ]


def _has_neighbour(place: Place, regions: Mapping[tuple[str | None, str | None], int]) -> bool:
    return place.admin1 is not None and regions[place.country, place.admin1] > 1


def _is_famous(named: Named, place: Place, prose: Prose) -> bool:
    if place.kind in ("country", "continent"):
        return True
    size = next((at.prominence for at in named.candidates if at.place == place), 0)
    if size < _WELL_KNOWN or HAN.search(named.name):
        return size >= _WELL_KNOWN
    key = english_key(named.name)
    if len(key) == 2 and place.kind == "admin1":
        return named.qualifies_last
    is_its_name = key == english_key(place.name) or " " in key
    if prose.is_about_computing:  # Java and Tokio are libraries and languages there.
        return is_its_name and "O" not in word_class(key) and not named.name.islower()
    return is_its_name or "P" in word_class(key)


def is_famous_name(name: str, prose: Prose) -> bool:
    """Whether an English name means a place even where it acts, as in "China said"."""
    named = Named(name, places_named(name))
    return any(_is_famous(named, at.place, prose) for at in named.candidates[:1])


def _is_new_in_chinese(name: str, prose: Prose) -> bool:
    return len(name) > 1 and not prose.is_about_computing and not is_a_description(name)


def _stands_alone(name: str, place: Place | None, chance: float, prose: Prose) -> bool:
    """Whether to believe a name that is not famous, and that no other place bears out."""
    key = english_key(name)
    first, last = key.partition(" ")[0], key.rpartition(" ")[2]
    if prose.is_about_computing:
        return first != last and place is not None
    if any(_NOT_A_PLACE_AFTER.match(prose.text, end) for _, end in prose.spans_of(name)):
        return False
    is_a_person = first in vocabulary.TITLES or "F" in word_class(first)
    if not place and key.count(" ") == 1 and is_a_person and re.search("[SH]", word_class(last)):
        return False  # Tom Hall.
    letters = word_class(key)
    if "N" in letters and "c" in letters and first == last:
        # The river is "the Amazon", and the shop has no article.
        return 2 * prose.text.count(f"he {name}") >= prose.text.count(name)
    if (
        re.search("[PN]", letters) and not re.search("[23]", letters)
    ) or last in vocabulary.LAST_WORDS:
        return True
    if place and (key != english_key(place.name) or zipf(key) > _FAMILIAR):
        # A town's foreign name, or a word as familiar as Toyota, mostly means another thing.
        return first != last or _is_gone_to(name, prose)
    return place is not None or chance > _UNLISTED_MIN_CONFIDENCE


def _is_an_acronym(name: str, prose: Prose) -> bool:
    """Such as SoFi, NULL or MD. A dateline has capitals too, but opens a line."""
    if not name.isalpha() or name.istitle() or name.islower() or name.startswith("Mc"):
        return False
    is_a_dateline = any(
        prose.text[start - 1 : start] in ("", "\n") and _AFTER_A_DATELINE.match(prose.text, end)
        for start, end in prose.spans_of(name)
    )
    return not (name.isupper() and (is_a_dateline or _is_gone_to(name, prose)))


def _is_gone_to(name: str, prose: Prose) -> bool:
    reach = len("outside the ")
    return any(_AT.search(prose.text, max(0, at - reach), at) for at, _ in prose.spans_of(name))


def crawl_term(name: str) -> str:
    """The term of a story in which this name is a place. No word has its first character."""
    return f"@{simplified(name).lower()}"


def in_the_crawl(name: str, confidence: float, having: Mapping[str, int]) -> float:
    """Lowered, or 0, if few of the stories that have the word use it for a place."""
    if confidence >= FIRM:
        return confidence
    term = crawl_term(name)
    stories = having.get(term[1:], 0)
    share = having.get(term, 1) / stories if stories >= _MIN_STORIES else 1
    if share >= _USUAL_SHARE:
        return confidence
    lowered = round(confidence * share / _USUAL_SHARE, 2)
    return lowered if lowered >= _MIN_CONFIDENCE else 0.0
