"""Read a text's context."""

from dataclasses import dataclass
from datetime import date, datetime

from udfs.context.analysis import Text, analyse
from udfs.context.keywords import Keyword, choose, context_words_of
from udfs.context.names.model import NameMention
from udfs.context.places import PlaceMention
from udfs.context.senses.english import load_scorer
from udfs.context.senses.mentions import Sense
from udfs.context.times import TimeMention


@dataclass(frozen=True)
class Context:
    language: str
    keywords: list[Keyword]
    context_words: list[str]
    senses: list[Sense]
    times: list[TimeMention]
    places: list[PlaceMention]
    names: list[NameMention]


def read_context(
    text: str,
    *,
    language: str | None = None,
    published_at: datetime | date | str | None = None,
    method: str = "default",
    model: str | None = None,
    title: str | None = None,
) -> Context:
    """The keywords, word senses, times, places and names of a text.

    Languages other than English and Chinese get keywords alone. Times such as "last Tuesday" are
    resolved against `published_at`. `method` and `model` are those of `disambiguate`. The words of
    `title` make likelier keywords.
    """
    if not isinstance(text, str):
        raise TypeError(f"Expected the text as str, found {type(text).__name__}.")
    if not isinstance(title, str | None):
        raise TypeError(f"Expected the title as str, found {type(title).__name__}.")
    given = Text(text, language, _moment(published_at), title)
    [found] = analyse([given], load_scorer(method, model))
    return Context(
        found.language,
        choose(found.candidates),
        context_words_of(found.candidates),
        found.senses.as_list(),
        found.times,
        found.places,
        found.names,
    )


def _moment(published_at: datetime | date | str | None) -> date | None:
    if published_at is None or isinstance(published_at, date):
        # pandas' NaT is a datetime that equals nothing.
        return published_at if published_at == published_at else None
    if not isinstance(published_at, str):
        raise TypeError(f"published_at must be a datetime, date or str, not {published_at!r}.")
    try:
        has_clock = len(published_at) > len("2008-05-12")
        return (datetime if has_clock else date).fromisoformat(published_at)
    except ValueError:
        raise ValueError(
            f"published_at must be in ISO form, such as 2008-05-12 or 2008-05-12T14:28+08:00, "
            f"not {published_at!r}."
        ) from None
