"""The by-line and date line under the headline, which the classifier can take for the opening."""

import re

from udfs.extract.choose.story import Story
from udfs.extract.dates.labels import read_labels
from udfs.extract.dates.spellings import find_dates
from udfs.extract.layout import IS_CODE

# In characters: room for two names, a desk, a date and a clock time.
MAX_BYLINE = 100
# Blocks after the headline. A standfirst, a picture or share buttons may come between.
REACH = 8
# A diary heads its entries with dates, and a list or a table may open with one.
_CONTENT_TAGS = frozenset({"h1", "h2", "h3", "h4", "li", "dt", "dd", "th", "td", "blockquote"})
_CREDIT = re.compile(r"(?:By|BY|Von|Par|Por|Door|(?:Written|Posted|Words|Story) by|Author):? (.+)")
_NAME_JOINERS = frozenset(
    ["and", "und", "et", "y", "e", "en", "de", "van", "von", "der", "for", "in"]
)
_ROLE = re.compile(
    r"(?:an?|our|the) (?:[\w-]+ ){0,2}(?:reporter|correspondent|writer|editor|staff|desk)s?",
    re.IGNORECASE,
)
_AFTER_THE_DATE = re.compile(r" [|·•–—-] (.+)")
_HANDLE = re.compile(r" \(@\w+\)")
_NAME_END = re.compile(r",| [|·•–—-] ")
_SENTENCE_END = re.compile(r"(?<![ap]\.m)[.!?:。！？：][\"”’]?$")
_OF_A_BYLINE = frozenset({"alone", "byline", "label_published", "label_modified"})
_OF_PROSE = frozenset({"dateline", "long_line", "sentence", "range", "label_other"})


def under_the_headline(story: Story) -> list[int]:
    """The kept blocks that come between the headline and the story, and only sign or date it."""
    layout = story.layout
    if layout.headline is None:
        return []
    found = []
    start = layout.headline + 1
    for index, block in enumerate(layout.blocks[start : start + REACH], start):
        if not block.kept:
            continue
        if len(block.text) > MAX_BYLINE:
            break
        is_plain = layout.boxes[block.box].tag not in _CONTENT_TAGS and not block.marks & IS_CODE
        if is_plain and is_byline(block.text):
            found.append(index)
    # With no story after it, such a line is all that the page has to say.
    return found if found and any(b.kept for b in layout.blocks[found[-1] + 1 :]) else []


def is_byline(text: str) -> bool:
    if _SENTENCE_END.search(text):
        return False
    dates = [date for date in find_dates(text) if date.year and date.day]
    if credit := _CREDIT.fullmatch(text[: dates[0].start] if dates else text):
        return _is_an_author(_NAME_END.split(credit[1])[0].strip().removesuffix(" on"))
    if not dates:
        return False
    if signed := not dates[0].start and _AFTER_THE_DATE.fullmatch(text, dates[0].end):
        names = _HANDLE.sub("", signed[1])
        if names != signed[1] or (_is_an_author(names) and len(names.split()) < 4):
            return True
    ceiling = dates[1].start if len(dates) > 1 else len(text)
    evidence = read_labels(text, dates[0].start, dates[0].end, 0, ceiling)
    return _OF_PROSE.isdisjoint(evidence) and not _OF_A_BYLINE.isdisjoint(evidence)


def _is_an_author(words: str) -> bool:
    """A role or a full name, as opposed to "By Friday" or "By the end of the year"."""
    names = [word for word in words.split() if word not in _NAME_JOINERS]
    is_a_name = len(names) > 1 and all(name[0].isupper() for name in names)
    return is_a_name or bool(_ROLE.fullmatch(words))
