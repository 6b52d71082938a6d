"""Archived URLs as the pages show and link them. No link leads to the live web."""

from datetime import datetime
from urllib.parse import quote, unquote

from dateline.replay.addresses import archive_path, web_url
from dateline.replay.timestamps import timestamp_of


def replay_link(url: str, moment: datetime | None) -> str:
    return archive_path(timestamp_of(moment), web_url(url) or quote(url, safe=":@"))


def readable(url: str) -> str:
    """Without the scheme, and with escaped Chinese spelled out."""
    short = url.removeprefix("https://").removeprefix("http://")
    plain = unquote(short)
    return plain if plain.isprintable() and "\ufffd" not in plain else short
