"""The people, organisations and places that a text names."""

from udfs.context.names.model import NameMention
from udfs.context.names.translations import english_name, surname_spelled_by

__all__ = ["NameMention", "english_name", "surname_spelled_by"]
