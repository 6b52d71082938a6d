"""From a word as written to its WordNet entry."""

import unicodedata

from udfs.context.words.wordnet import ADJ, NO_ENTRY, NOUN, VERB, wordnet

# WordNet's own rules of detachment, for nouns, verbs, adjectives and adverbs.
ENDINGS = (
    (("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"),
     ("men", "man"), ("ies", "y")),
    (("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    (),
)  # fmt: skip
_ANY_ENDING = [tuple(old for old, _ in rules) for rules in ENDINGS]
CONTRACTED_VERBS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
# "Means" and "physics" are entries of their own, but "years" and "arms" are mostly plurals.
EXACT_FORM_ADVANTAGE = 2


def fold(word: str) -> str:
    """Spell a word as WordNet would: lower case, unaccented, with underscores for spaces."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.replace("’", "'"))
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return word.lower().replace(" ", "_")


def base_forms(folded: str, pos: int) -> list[str]:
    """What the word may be an inflection of, whether WordNet has it or not."""
    if pos == VERB and folded in CONTRACTED_VERBS:
        return [CONTRACTED_VERBS[folded]]
    if irregular := wordnet().irregular[pos].get(folded):
        return irregular
    if len(folded) < 4 or not folded.endswith(_ANY_ENDING[pos]) or folded.endswith("ss"):
        return []
    return [folded[: -len(old)] + new for old, new in ENDINGS[pos] if folded.endswith(old)]


def find_entry(folded: str, pos: int) -> int:
    """The likeliest entry for a folded word in one part of speech, or NO_ENTRY."""
    lexicon = wordnet()
    entries = lexicon.entries[pos]
    exact = entries.get(folded, NO_ENTRY)
    bases = base_forms(folded, pos)
    if "_" in folded and pos in (NOUN, VERB):
        head, _, rest = folded.partition("_")
        bases = bases + [f"{base}_{rest}" for base in base_forms(head, pos)]
    if bases and (found := [entries[base] for base in bases if base in entries]):
        counts = lexicon.entry_count
        base = max(found, key=counts.__getitem__)
        if exact == NO_ENTRY:
            return base
        if pos >= ADJ and counts[exact]:
            return exact
        return base if counts[base] > EXACT_FORM_ADVANTAGE * counts[exact] else exact
    if exact == NO_ENTRY and "-" in folded:
        return max(find_entry(folded.replace("-", joint), pos) for joint in ("_", ""))
    return exact
