"""More examples from the few that there are: the same sentences with other names in them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from tools.names.build_translations import known_names
from tools.names.examples import Example
from tools.places import lexicon
from udfs.context.name_spans import ORGANISATION, PERSON, PLACE, Span
from udfs.context.places.english_names import word_class
from udfs.context.places.gazetteer import candidates, table
from udfs.language.han import SURNAMES

_SENTENCE = re.compile(r"[^。！？\n]+[。！？]?")
_HAN = re.compile("[\u3400-\u9fff·]{2,}")
_BODY = re.compile("(?:公司|集团|[学院行会部局厅社厂队台所馆委署党盟校报处]|组织|中心)$")
# Lists of people are written in all these ways.
_SEPARATORS = ("、", "、", " ", "", "，")
_SHARE_OF_LISTS = 0.1
_CASE_SHARES = (0.6, 0.25, 0.15)
_MAX_HEADLINE_LENGTH = 120
_MIN_PROMINENCE = 5.0


class ChineseNames:
    """Draws names. Half are put together from two, since most names in news are on no list."""

    def __init__(self, sources: Path, examples: Sequence[Example], random: Random) -> None:
        self.random = random
        entries = list(lexicon.dictionary(sources))
        common = {entry.word for entry in entries if not entry.is_proper}
        tagged = [(word, tag) for word, tag in lexicon.jieba_words(sources) if word not in common]
        known = [name for name in known_names(sources) if _HAN.fullmatch(name.chinese)]
        surnames = {e.word for e in entries if e.definitions[0].startswith("surname")}
        self.chinese = [
            word
            for word, tag in tagged
            if tag in ("nr", "nrfg") and len(word) < 4 and word[0] in surnames and word[1:]
            if len(word) == 2 or not (word[1:] in common or word[:2] in common)
        ]
        # 高峰 and 江山 are names as well as words.
        self.chinese += [word for word in sorted(common) if len(word) == 2 and word[0] in SURNAMES]
        self.foreign = [
            name.chinese
            for name in known
            if name.kind == PERSON and (name.chinese[0] not in surnames or len(name.chinese) > 3)
        ]
        self.bodies = [n.chinese for n in known if n.kind == ORGANISATION and n.is_certain]
        self.bodies += [word for word, tag in tagged if tag == "nt" and _BODY.search(word)]
        self.places = [name for name, _ in table("names-zh").items() if _HAN.fullmatch(name)]
        self.places = [name for name in self.places if name not in common]
        self.common_places = [
            example.text[span.start : span.end]
            for example in examples
            for span in example.spans
            if span.kind == PLACE and example.text[span.start : span.end] in table("names-zh")
        ]
        regions = set(self.common_places)
        # The 电影制片厂 of 上海电影制片厂.
        self.kinds_of_body = [
            body[cut:]
            for body in self.bodies
            for cut in (2, 3)
            if body[:cut] in regions and len(body) > cut + 1 and body[cut] not in "省市"
        ]

    def like(self, name: str, kind: int) -> str:
        pick, is_new = self.random.choice, self.random.random() < 0.5
        if kind == PERSON and self.random.random() < 0.65:
            return pick(self.chinese)[0] + pick(self.chinese)[1:] if is_new else pick(self.chinese)
        if kind == PERSON:
            first, last = pick(self.foreign), pick(self.foreign)
            if not is_new or "·" in first + last:
                return first
            return pick((f"{first}·{last}", first[:2] + last[-2:], first[:1] + last[1:]))
        if kind == ORGANISATION:
            return (
                pick(self.common_places) + pick(self.kinds_of_body) if is_new else pick(self.bodies)
            )
        return pick(self.places) if is_new and name in table("names-zh") else name


def chinese_variations(examples: Sequence[Example], sources: Path) -> Iterator[Example]:
    random = Random(0)
    names = ChineseNames(sources, examples, random)
    for example in examples:
        text, spans = "", []
        drawn: dict[str, str] = {}
        for sentence in _SENTENCE.finditer(example.text):
            inside = [s for s in example.spans if sentence.start() <= s.start < sentence.end()]
            if all(span.kind == PLACE for span in inside) or any(s.chance < 1 for s in inside):
                continue
            done = sentence.start()
            for start, end, kind, _ in inside:
                old = example.text[start:end]
                new = [drawn.setdefault(old, names.like(old, kind)) if len(old) > 1 else old]
                if kind == PERSON and len(old) > 1 and random.random() < _SHARE_OF_LISTS:
                    new += [names.like(old, kind) for _ in range(random.randrange(1, 6))]
                text += example.text[done:start]
                separator = random.choice(_SEPARATORS)
                for number, name in enumerate(new):
                    text += separator * bool(number) + name
                    spans.append(Span(len(text) - len(name), len(text), kind, 1))
                done = end
            text += example.text[done : sentence.end()] + "\n"
        yield Example(text, spans, [(0, len(text))], id=example.id)


def english_variations(examples: Sequence[Example], sources: Path) -> Iterator[Example]:
    """Lines with other places and people in them, so that the words around a name count too.

    Some are in lower case, as a hasty post is, and some in title case, as a headline is.
    """
    random = Random(0)
    listed = (candidates("en", key)[0] for key, _ in table("names-en").items())
    places = sorted({at.place.name for at in listed if at.prominence > _MIN_PROMINENCE})
    features = sorted({s.lemmas[0] for s in lexicon.synsets(sources) if s.letter == "N"})
    # Charlotte, Jordan and Lincoln.
    people = [name for name in places if re.search("[FS]", word_class(name.lower()))]
    for example in examples:
        text, spans, drawn = "", [], {}
        case = random.choices((str, str.lower, _title_case), _CASE_SHARES)[0]
        for first, last in example.labelled:
            inside = [span for span in example.spans if first <= span.start < last]
            wanted = (PLACE, PERSON) if case is str else (PLACE,)
            if case is _title_case:
                if last - first > _MAX_HEADLINE_LENGTH:
                    continue
            elif not any(span.kind in wanted and span.chance > 0.9 for span in inside):
                continue
            done = first
            for span in inside:
                text += example.text[done : span.start]
                name = example.text[span.start : span.end]
                if span.kind == PLACE and case is str:
                    pool = features if text.endswith("he ") else places
                    name = drawn.setdefault(name, random.choice(pool))
                elif span.kind == PERSON and case is str:
                    given, _, surname = name.rpartition(" ")
                    name = f"{given} {drawn.setdefault(surname, random.choice(people))}".strip()
                spans.append(span._replace(start=len(text), end=len(text) + len(name)))
                text, done = text + name, span.end
            text += example.text[done:last] + "\n"
        if len(case(text)) == len(text):
            yield Example(case(text), spans, [(0, len(text))])


def _title_case(text: str) -> str:
    return re.sub(r"(?<!\S)[a-z](?=[a-z]{3})", lambda letter: letter[0].upper(), text)
