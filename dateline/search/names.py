"""People and organisations as a search names them, in either language."""

from collections.abc import Iterable

from dateline.search.syntax import Words
from udfs.index.names import name_key, name_terms
from udfs.index.terms import Phrase, phrase_of


def keys_of_name(typed: str) -> list[str]:
    """The terms of the index that stand for a name: 柯达 gives `柯达` and `kodak`."""
    # Imported here, since it loads the dictionary of names.
    from udfs.context.names import english_name

    forms = [typed, english_name(typed)]
    return list(dict.fromkeys(filter(None, map(name_key, forms))))


def keys_among(words: Words) -> list[str]:
    """Those of a query's words, which may be a name unless they are limited to a field."""
    return [] if words.field or words.prefix else keys_of_name(words.text)


def spellings_in(translated_names: str, keys: Iterable[str]) -> list[Phrase]:
    """How a story writes in Chinese the names that have these keys."""
    pairs = (line.rpartition("\t") for line in translated_names.splitlines())
    return [phrase_of(text) for text, _, name in pairs if not name_terms(name).isdisjoint(keys)]
