"""WordNet 3.0 senses for English and Chinese words."""

from udfs.context.senses.english import METHODS
from udfs.context.senses.glosses import describe
from udfs.context.senses.tokenized import Token, disambiguate

__all__ = ["METHODS", "Token", "describe", "disambiguate"]
