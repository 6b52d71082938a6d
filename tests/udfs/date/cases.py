"""Short ways to write down evidence."""

from datetime import date

from udfs.date.model import Case, Clue

day = date.fromisoformat


def clue(kind, when, **more):
    return Clue(kind, f"https://{more.get('site', 'a')}.example/{kind}/{when}", day(when), **more)


def link(kind, key):
    """To another article that has no date of its own."""
    return Clue(kind, f"https://a.example/{key}", None, key)


def case(*clues, key="post", fetched="2024-06-01", **own):
    fetched = fetched and day(fetched)
    own.setdefault("last_possible", fetched)
    return Case(key, f"https://a.example/{key}", clues, fetched, **own)
