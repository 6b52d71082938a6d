"""Made-up prose, with words as unevenly common as real ones."""

import random
from itertools import accumulate, product

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_SMALL = ["the", "of", "to", "and", "a", "in", "that", "for", "was", "on", "with", "it", "by", "as"]
_LONG = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
_WORDS = _SMALL + random.Random(0).sample(_LONG, 50_000)
_WEIGHTS = list(accumulate(1 / (rank + 2 if rank < 14 else rank + 60) for rank in range(50_014)))
# On one page it reads as part of the story. Only the site's other pages show that it is not.
FOOTER = "The valley has had a paper since the first railway came, and its printers still own it."


def paragraphs(seed, count=6, words=50):
    chance = random.Random(str(seed))
    subject = chance.sample(_LONG, 12)

    def sentence(length):
        chosen = chance.choices(_WORDS, cum_weights=_WEIGHTS, k=length - 2)
        chosen += chance.sample(subject, 2)
        chance.shuffle(chosen)
        return f"{' '.join(chosen[:5]).capitalize()}, {' '.join(chosen[5:])}."

    return [" ".join(sentence(words // 3) for _ in range(3)) for _ in range(count)]


def story(seed, count=6, words=50):
    return "\n".join(paragraphs(seed, count, words))


def reworded(text, share, seed=0):
    chance = random.Random(seed)
    return " ".join(
        chance.choice(_LONG) if word.isalpha() and chance.random() < share else word
        for word in text.split(" ")
    )


def page(title, text):
    body = "".join(f"<p>{line}</p>" for line in text.split("\n"))
    return f"<html><title>{title}</title><body><article><h1>{title}</h1>{body}</article></html>"
