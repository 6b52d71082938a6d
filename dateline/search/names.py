"""People and organisations as a search names them, in either language."""

from collections.abc import Iterable

from dateline.search.syntax import Words
from udfs.index.names import name_key, name_terms
from udfs.index.terms import HAN, Phrase, phrase_of


def keys_of_name(typed: str) -> list[str]:
    """The terms of the index that stand for a name: 柯达 gives `柯达` and `kodak`."""
    if not typed:
        return []
    from udfs.context.names import english_name, surname_spelled_by  # it loads a dictionary

    forms = typed, english_name(typed), surname_spelled_by(typed)
    return list(dict.fromkeys(filter(None, map(name_key, forms))))


def keys_among(words: Words) -> list[str]:
    """Those of a query's words, which may be a name unless they are limited to a field."""
    if words.field or words.prefix:
        return []
    # "WHO" may be the World Health Organization, but "who" is not.
    is_looked_up = words.text.isupper() or HAN.search(words.text)
    return keys_of_name(words.text) if is_looked_up else [name_key(words.text)]


def spellings_in(translated_names: str, keys: Iterable[str]) -> list[Phrase]:
    """How a story writes in Chinese the names that have these keys."""
    pairs = (line.rpartition("\t") for line in translated_names.splitlines())
    return [phrase_of(text) for text, _, name in pairs if not name_terms(name).isdisjoint(keys)]
