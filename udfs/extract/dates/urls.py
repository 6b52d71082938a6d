"""The date in a page's address."""

import re

from udfs.extract.dates.found import FoundDate, exists
from udfs.months import MONTHS

_YEAR = r"(?P<year>199\d|20[0-4]\d)"
_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_DAY = r"(?P<day>[0-3]\d)"
_PATH = re.compile(r"(?:[a-zA-Z]*:?//[^/?#]*)?(?P<path>[^#]*)")
# A web archive puts the time of its capture before the page's own address.
_ARCHIVE_PREFIX = re.compile(r"/\d{14}(?:[a-z]{2}_)?/(?:https?:/+)?[^/]+")

# The most trusted first.
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<=/){_YEAR}/(?P<month>\d\d?|[A-Za-z]{{3,9}})/(?P<day>\d\d?)(?=[/?]|$)",
        rf"(?<!\d){_YEAR}([-_./]){_MONTH}\2{_DAY}(?=[/?_.-]|$)(?<!/\d\d(?=[-_.]))",
        rf"(?<=/){_YEAR}[-/]?{_MONTH}[-/]?{_DAY}(?=/)",
        rf"(?<=[/_=.-])[a-z]?{_YEAR}{_MONTH}{_DAY}(?![\da-z])",
        rf"(?<=[/_-]){_DAY}([-./]){_MONTH}\2{_YEAR}(?!\d)",
        rf"(?<=[/_-]){_MONTH}([-./])(?P<day>1[3-9]|[23]\d)\2{_YEAR}(?!\d)",
        rf"(?<=/)[A-Z]{{0,4}}{_YEAR}{_MONTH}{_DAY}(?=(?:[01]\d|2[0-3])[0-5]\d|[A-Z])",
        rf"(?<=/){_YEAR}/(?P<month>\d\d?|[A-Za-z]{{3,9}})(?=/)",
        rf"(?<=/){_YEAR}-?{_MONTH}(?=/)",
    )
]
_HAS_YEAR = re.compile(_YEAR)


def date_in_url(url: str) -> FoundDate | None:
    """The day, or else the month, that the address spells. A year alone is too often an id."""
    path = _PATH.match(url)
    start, end = path.span("path") if path else (0, 0)
    if not _HAS_YEAR.search(url, start, end):
        return None
    if archived := _ARCHIVE_PREFIX.search(url, start, end):
        start = archived.end() if "." in archived[0] and url[archived.end() :][:1] == "/" else start
    for spelling in _SPELLINGS:
        for match in spelling.finditer(url, start, end):
            parts = match.groupdict()
            year, name = int(parts["year"]), parts["month"].lower()
            month = int(name) if name.isdecimal() else MONTHS.get(name, 0)
            day = int(parts["day"]) if "day" in parts else None
            if exists(year, month, day):
                return FoundDate(*match.span(), year, month, day, "day" if day else "month")
    return None
