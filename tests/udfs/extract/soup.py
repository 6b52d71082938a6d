"""Seeded pages that no one meant to write: real shapes, cut up and mixed with loose markup."""

import random

from tests.udfs.extract.pages import CHINESE_STORY, STORY, article, links, paragraphs, thread

_TAGS = str.split(
    "a abbr article b base body br button div font frameset h1 h2 head html i img input li link "
    "math meta option p plaintext pre script select span style svg table td template textarea "
    "time title tr ul x-y xmp"
)
_NAMES = str.split(
    "class content datetime hidden href id itemprop name property rel role style title type ts"
)
_VALUES = [
    *("", "prev", "NEXT", "canonical", "description", "date", "math/tex", "application/ld+json"),
    *("display: none", "tooltip", "relatedLinks comments", "/a?b#c", "2021-03-03", "é" * 200),
    *("https://a.example", "//a.example/%2e", "http://", "/author/mq", "license"),
]
_TEXTS = [
    *(" ", "\n", "\r\n", "\0", "\u00a0", "\u00ad", "\u3000", "A", "a", "1", ".", "…", "😀", "İ"),
    *("&#0;", "&#xd800;", "3rd of Mar", "2021", "3月", "1/2", "By ", "«", "Next"),
    *("<", "<!--", "-->", "<![CDATA[", "<?x?>", "<!doctype html>", *STORY, *CHINESE_STORY),
]
_PAGES = [
    article(after="<h3>Related</h3>" + links("Ferry fares to rise", "A winter in dry dock")),
    article(head=f'<meta name="description" content="{STORY[0]}">'),
    article(paragraphs(CHINESE_STORY)),
    thread(STORY),
    "",
]


def soup(seed):
    chance = random.Random(seed)
    page = chance.choice(_PAGES).encode()
    for _ in range(chance.choice([0, 1, 5, 40, 200])):
        start = chance.randint(0, len(page))
        end = start + chance.choice([0, 0, 0, 1, 30])
        page = page[:start] + _piece(chance, page) * chance.choice([1] * 20 + [3, 60]) + page[end:]
    return page


def _piece(chance, page):
    kind = chance.random()
    if kind < 0.45:
        names = chance.sample(_NAMES, chance.choice([0, 0, 1, 3]))
        given = (
            f" {n}='{chance.choice(_VALUES)}'" if chance.random() < 0.9 else f" {n}" for n in names
        )
        return f"<{chance.choice(_TAGS)}{''.join(given)}>".encode()
    if kind < 0.6:
        return f"</{chance.choice(_TAGS)}>".encode()
    if kind < 0.85:
        return chance.choice(_TEXTS).encode()
    if kind < 0.9:
        return chance.randbytes(chance.randint(1, 6))
    start = chance.randint(0, len(page))
    return page[start : start + chance.randint(1, 200)]
