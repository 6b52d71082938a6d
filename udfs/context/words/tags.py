"""Parts of speech, by name and by number."""

# The first four are WordNet's open classes, in its order.
TAGS = (
    "NOUN", "VERB", "ADJ", "ADV", "AUX", "DET", "ADP", "PRON", "CONJ", "PRT", "NUM", ".", "X",
)  # fmt: skip
AUX, DET, ADP, PRON, CONJ, PRT, NUM, PUNCTUATION, OTHER = range(4, len(TAGS))
# Of a Chinese word whose tag does not say.
ANY_POS = -1
# Both universal tag sets are understood: the older twelve tags, and Universal Dependencies'.
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)} | {
    "PROPN": 0, "CCONJ": CONJ, "SCONJ": ADP, "PART": PRT, "PUNCT": PUNCTUATION,
    "SYM": PUNCTUATION, "INTJ": OTHER, "SPACE": OTHER,
}  # fmt: skip
