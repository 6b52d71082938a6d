"""What a replay address asks for."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import quote, unquote

from dateline.replay.addresses import ROOT, archive_path, typed_url
from dateline.replay.refusal import Refusal
from dateline.replay.timestamps import UNTIMED, read_timestamp

_PARTS = re.compile(
    r"(?P<timestamp>[^/]*?)(?:~(?P<id>[0-9a-f]+))?(?P<modifier>[a-z]{2}_)?"
    r"(?:,from=(?P<source>[^/]*))?(?:/(?P<url>.*))?",
    re.DOTALL,
)
_ESCAPED_WHOLE = re.compile(r"https?%3a", re.IGNORECASE)
_YEAR_DIGITS = 4


@dataclass(frozen=True)
class ReplayRequest:
    root: str
    timestamp: str
    url: str
    modifier: str = ""
    id_start: str = ""  # of a `capture_id`, which picks among the captures of one second
    source: str = ""  # the URL that is said to have redirected to `url`

    @classmethod
    def read(cls, root: str, path: str) -> "ReplayRequest":
        """`path` is what follows the root, as it was sent."""
        parts = _PARTS.fullmatch(path)
        assert parts  # the pattern matches anything
        if not parts["url"]:
            raise Refusal(400, f"Name a time and a URL, such as {ROOT}2024/https://a.example/")
        timestamp, id_start, modifier, source, url = parts.groups("")
        return cls(root, unquote(timestamp), url_in(url), modifier, id_start, unquote(source))

    @property
    def moment(self) -> datetime | None:
        return moment_of(self.timestamp)

    def distance_to(self, time: datetime | None) -> timedelta:
        """How far `time` lies outside the year, month or day that was asked for."""
        if time is None or len(self.timestamp) < _YEAR_DIGITS:
            return timedelta(0)
        first, last = read_timestamp(self.timestamp), read_timestamp(self.timestamp, end=True)
        return time - min(max(time, first), last)

    def redirected_to(self, url: str) -> str:
        """The address of `url` at the requested time, marked so the banner notes the redirect."""
        start = f"{self.timestamp}~{self.id_start}" if self.id_start else self.timestamp
        return archive_path(start, url, f"{self.modifier},from={quote(self.url, safe='')}")


def moment_of(timestamp: str) -> datetime | None:
    """A timestamp of under four digits means its last moment: 2 is the latest capture, 1 the
    earliest.
    """
    if timestamp == UNTIMED:
        return None
    try:
        return read_timestamp(timestamp, end=len(timestamp) < _YEAR_DIGITS)
    except ValueError as error:
        raise Refusal(400, str(error)) from error


def begins_with_url(path: str) -> bool:
    return path.lower().startswith(("http:", "https:")) or bool(_ESCAPED_WHOLE.match(path))


def url_in(text: str) -> str:
    return typed_url(unquote(text) if _ESCAPED_WHOLE.match(text) else text)
