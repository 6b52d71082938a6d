"""How common a word is in today's writing, on the Zipf scale.

That is log10 of its uses in a billion words: 7.7 for "the", 5 for "option", 3 for "orchard".
"""

from functools import cache

from udfs.context.words.arrays import load_arrays, unpack_lines

# Rarer words are not listed.
RAREST = 2.5


@cache
def _tenths(language: str) -> dict[str, int]:
    stored = load_arrays("udfs.context.words", f"frequencies-{language}")
    return dict(zip(unpack_lines(stored["words"]), stored["tenths"].tolist(), strict=True))


def zipf(word: str) -> float:
    """Of a word in lower case or in simplified characters. 0 for one that is not listed."""
    return _tenths("en" if word.isascii() else "zh").get(word, 0) / 10
