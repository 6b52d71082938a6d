"""Places that our GeoNames sources lack. They get coordinates, and no id."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import median

from tools.places import lexicon
from tools.places.entries import Entry
from udfs.context.places.model import Place
from udfs.context.places.spelling import english_key, simplified

Index = Mapping[str, dict[int, float]]

_COMPASS = re.compile(r"^(?:(?:North|South|East|West)(?:ern)?|Central) (?=[A-Z]\w{3,}$)")
_NOT_A_NAME = re.compile(
    r"(?:(?:North|South|East|West)(?:east|west)?(?:ern)?|Province|Region|District|Division|Coast"
    r"|Cape|Hill|Highland|A[iy]mag|Bohemian)s?\b"
)
# A region yields to a listed place of its name that is this prominent.
_WELL_KNOWN = 5.8
_REGION_PROMINENCE, _COUNTY_PROMINENCE = 6.2, 5.2
# Regions that Chinese news names daily and no source has: their names, and then their parts.
_CHINESE_REGIONS = (
    "Yangtze River Delta, 长江三角洲, 长三角: Shanghai Nanjing Hangzhou",
    "Pearl River Delta, 珠江三角洲, 珠三角: Guangzhou Shenzhen Zhuhai",
    "Greater Bay Area, 粤港澳大湾区, 大湾区: Guangzhou Shenzhen Macao",
    "Jing-Jin-Ji, 京津冀: Beijing Tianjin Shijiazhuang",
    "South China, 华南: Guangdong Guangxi Hainan",
    "Central China, 华中: Henan Hubei Hunan",
)


def _region(names: list[str], parts: list[Place]) -> Entry:
    countries, admin1s = {part.country for part in parts}, {part.admin1 for part in parts}
    place = Place(
        names[0],
        "region",
        None,
        countries.pop() if len(countries) == 1 else None,
        admin1s.pop() if len(admin1s) == 1 else None,
        median(part.latitude for part in parts),
        median(part.longitude for part in parts),
    )
    return Entry(place, 0, _REGION_PROMINENCE, set(names))


def regions(entries: list[Entry], english: Index, sources: Path) -> Iterator[Entry]:
    """Darfur is the middle of North, South and West Darfur; the Middle East, of WordNet's parts."""

    def best(name: str) -> tuple[float, int]:
        rows = english.get(english_key(name), {})
        return max(((prominence, row) for row, prominence in rows.items()), default=(0, 0))

    for row in _CHINESE_REGIONS:
        names, members = row.split(": ")
        region = _region(names.split(", "), [entries[best(m)[1]].place for m in members.split()])
        yield replace(region, place=replace(region.place, country="CN"))
    split = defaultdict(list)
    for entry in entries:
        stems = {
            _COMPASS.sub("", name) for name in entry.names | entry.aliases if _COMPASS.match(name)
        }
        if entry.place.kind == "admin1" or (entry.place.kind, entry.place.country) == (
            "admin2",
            "GB",
        ):
            for stem in stems:
                split[stem, entry.place.country].append(entry.place)
    made = set()
    for (stem, _), parts in sorted(split.items()):
        if len(parts) > 1 and best(stem)[0] < _WELL_KNOWN and not _NOT_A_NAME.match(stem):
            made.add(stem)
            yield _region([stem], parts)
    named = {synset.offset: synset for synset in lexicon.synsets(sources) if synset.letter in "PN"}
    for synset in named.values():
        found = [best(named[part].lemmas[0]) for part in synset.parts if part in named]
        parts = [entries[row].place for prominence, row in found if prominence >= _WELL_KNOWN]
        is_new = best(synset.lemmas[0])[0] < _WELL_KNOWN and synset.lemmas[0] not in made
        if (
            is_new
            and not _NOT_A_NAME.fullmatch(synset.lemmas[0])
            and len(parts) > 1
            and not re.search("ocean|hemisphere", synset.gloss.lower())
        ):
            yield _region([name for name in synset.lemmas if best(name)[0] < _WELL_KNOWN], parts)


def chinese_counties(entries: list[Entry], chinese: Index, sources: Path) -> Iterator[Entry]:
    """County-level divisions of China, with the English name that the dictionary gives."""
    english = {
        word.word: name[0]
        for word in lexicon.dictionary(sources)
        if lexicon.chinese_letter(word) == "P"
        and (name := re.match(r"[A-Z][\w']+", word.definitions[0]))
    }
    with (sources / "cpca/resources/adcodes.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    provinces = {}
    for row in rows:
        name, code = simplified(row["name"]), row["adcode"]
        short = re.sub("(?<=..)[省县市区旗]$", "", name)
        listed = [entries[at].place for key in (name, short) for at in chinese.get(key, {})]
        if not code[2:].strip("0"):
            provinces[code[:2]] = next((at.admin1 for at in listed if at.country == "CN"), None)
            continue
        province, title = provinces.get(code[:2]), english.get(name) or english.get(short)
        if province and title and row["latitude"] and all(at.admin1 != province for at in listed):
            centre = float(row["latitude"]), float(row["longitude"])
            place = Place(title, "admin2", None, "CN", province, *centre, name)
            # A city's districts have names such as 和平 and 城关, which alone mean something else.
            yield Entry(place, 0, 4.2 if name.endswith("区") else _COUNTY_PROMINENCE, {title, name})
