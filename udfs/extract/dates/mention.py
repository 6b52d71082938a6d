"""One place where a page gives a date, with what speaks for and against it."""

import re
from datetime import date, datetime, time, timedelta, timezone

from msgspec import Struct
from msgspec.structs import replace

from udfs.extract.dates.clocks import SURE_OFFSETS
from udfs.extract.dates.found import FoundDate
from udfs.extract.dates.spellings import find_dates

# No machine-readable date is longer, not even JavaScript's, which names its zone in full.
MAX_VALUE = 100

_ISO = re.compile(
    r"(?:19|20)\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+](?:0\d|1[0-4]):?[0-4][05])"
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[T ]?(\d\d):?(\d\d):?(\d\d)?(Z|[-+].*)?)?")
# Unix time in seconds or milliseconds, from 2001 to 2033.
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")


class Mention(Struct):
    source: str  # json-ld, meta, microdata, time, text, script, url, header or rule
    text: str
    found: FoundDate
    evidence: list[str]  # keys of `evidence.EVIDENCE`
    modified: bool = False  # labelled as the time of an update
    note: str = ""  # how a missing or ambiguous part was settled
    block: int = -1  # where the body shows it
    score: float = 0.0

    @property
    def day(self) -> date:
        """Mentions with no year are given one or dropped before anything reads this."""
        found = self.found
        return date(found.year, found.month, found.day or 1) if found.year else date.min


def read_value(value: str, language: str | None) -> FoundDate | None:
    """The date in an attribute or a JSON field, which may also be bare digits."""
    value = value.strip()
    found = _parse(value, language) if 0 < len(value) <= MAX_VALUE else None
    # Midnight to the second is how templates pad a bare day.
    return (
        without_clock(found)
        if found and found.clock == time() and found.precision == "second"
        else found
    )


def _parse(value: str, language: str | None) -> FoundDate | None:
    if _ISO.fullmatch(value):
        try:
            return from_moment(datetime.fromisoformat(value))
        except ValueError:
            return None
    if epoch := _EPOCH.fullmatch(value):
        zone = timezone(timedelta(minutes=SURE_OFFSETS.get(language or "", 0)))
        return from_moment(datetime.fromtimestamp(int(epoch[1]), zone))
    if compact := _COMPACT.fullmatch(value):
        year, month, day, hour, minute, second, offset = compact.groups()
        value = f"{year}-{month}-{day}"
        if hour:
            value += f"T{hour}:{minute}{':' + second if second else ''}{offset or ''}"
    dates = find_dates(value, language=language)
    if not dates or dates[0].year is None:
        return None
    return dates[0]


def from_moment(moment: datetime) -> FoundDate:
    shift = moment.utcoffset()
    offset = None if shift is None else int(shift.total_seconds() // 60)
    clock = moment.time().replace(microsecond=0)
    return FoundDate(0, 0, moment.year, moment.month, moment.day, "second", clock, offset)


def without_clock(found: FoundDate) -> FoundDate:
    return replace(found, precision="day", clock=None, offset=None)
