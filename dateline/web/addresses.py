"""Archived URLs as the pages show them."""

from urllib.parse import unquote


def readable(url: str) -> str:
    """Without the scheme, and with escaped Chinese spelled out."""
    short = url.removeprefix("https://").removeprefix("http://")
    plain = unquote(short)
    return plain if plain.isprintable() and "\ufffd" not in plain else short
