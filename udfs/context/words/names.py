"""Proper names in English, and whether WordNet has them.

A capital inside a sentence shows a name. At a sentence's start or in a headline it shows nothing,
so there the rest of the text and the next word decide.
"""

from functools import cache, lru_cache

import numpy as np

from udfs.compiled.context import weigh_capitals
from udfs.context.words import forms as form
from udfs.context.words import wordnet as wn
from udfs.context.words.arrays import load_arrays
from udfs.context.words.model import Words
from udfs.context.words.tags import AUX
from udfs.context.words.wordnet import ADJ, NO_ENTRY, NOUN, VERB, wordnet

Run = tuple[int, int]

TITLES = frozenset(
    """
    mr mrs ms miss dr prof professor sir lord lady president chairman chairwoman ceo cfo chief
    director executive officer secretary minister premier chancellor governor gov senator sen rep
    representative congressman mayor judge gen colonel col captain capt sgt sergeant lt pope
    bishop rev prince princess ambassador commissioner spokesman spokeswoman coach founder leader
    """.split()  # noqa: SIM905
)
COMPANY_ENDINGS = frozenset({"inc", "corp", "corporation", "co", "ltd", "plc", "llc", "group"})
# What only a company has, when it follows a capitalised word.
COMPANY_CUES = COMPANY_ENDINGS | {
    "ceo", "chief", "earnings", "employees", "executive", "executives", "founder", "investors",
    "shareholders", "shares", "spokesman", "spokesperson", "spokeswoman", "stock",
}  # fmt: skip
# Things that cannot announce, buy or say anything, unless they are names.
THINGS = (wn.ANIMAL, wn.ARTIFACT, wn.FOOD, wn.OBJECT, wn.PLANT)
VERBS_OF_PEOPLE = (31, 32, 40, 41)  # the files of cognition, communication, possession, society
# With fewer words, a run of capitals is as likely one name as a headline.
MIN_HEADLINE_WORDS = 4
_COMMA = form.word_hash(",")


def find_names(words: Words) -> list[Run]:
    """Set `is_name`, `is_proper` and the entries they imply. Returns the names of several words."""
    in_headline, case_matters = weigh_capitals(words, MIN_HEADLINE_WORDS, _COMMA)
    runs = _capitalised_runs(words, case_matters, in_headline)
    long_names = [run for run in runs if run[0] < run[1]]
    parts: set[str] = set()
    companies: set[str] = set()
    for first, last in long_names:
        _mark_name(words, slice(first, last + 1))
        parts.update(words.texts[first : last + 1])
        if _bare(words.texts[last]) in COMPANY_ENDINGS and last == first + 1:
            companies.add(words.texts[first])
    singles = [first for first, last in runs if first == last]
    companies.update(words.texts[at] for at in singles if _next_word(words, at) in COMPANY_CUES)
    named = parts | {words.texts[at] for at in singles if case_matters[at]}
    named.update(words.texts[at] for at in singles if not case_matters[at] and _acts(words, at))
    for at in singles:
        text = words.texts[at]
        sure = text in named or (text in companies and not _is_inflected(words, at))
        if sure or _has_no_common_use(words, at):
            _mark_single(words, at, is_part=text in parts, is_company=text in companies)
    return long_names


def _bare(text: str) -> str:
    return text.rpartition(" ")[2].rstrip(".").lower()


def _next_word(words: Words, at: int) -> str:
    follows = at + 1 < len(words) and words.sentences[at + 1] == words.sentences[at]
    return words.texts[at + 1].partition(" ")[0].rstrip(".").lower() if follows else ""


def _capitalised_runs(words: Words, case_matters: np.ndarray, in_headline: np.ndarray) -> list[Run]:
    """Adjacent capitalised words, without titles, and with days and months on their own."""
    runs: list[Run] = []
    can_extend = False
    for at in (words.forms[:, form.FLAGS] & form.HAS_CAPITAL).nonzero()[0].tolist():
        text = words.texts[at]
        is_stopword = words.forms.item(at, form.FLAGS) & form.IS_STOPWORD
        if is_stopword and not (text in ("US", "May", "WHO") and case_matters[at]):
            continue
        is_listed = words.entries.item(at) != NO_ENTRY
        if _bare(text) in TITLES or (is_listed and _is_lower_phrase(text)):
            continue
        stands_alone = in_headline.item(at) or _is_time(words.forms.item(at, form.ENTRY))
        if is_listed and not case_matters[at]:
            stands_alone |= words.tags.item(at) not in (NOUN, ADJ) or _is_inflected(words, at)
        adjacent = can_extend and runs[-1][1] == at - 1
        if adjacent and not stands_alone and words.sentences[at] == words.sentences[at - 1]:
            runs[-1] = (runs[-1][0], at)
        else:
            runs.append((at, at))
        can_extend = not stands_alone
    return runs


def _is_lower_phrase(text: str) -> bool:
    """Such as "Interest rates" at a sentence's start."""
    return " " in text and text.rpartition(" ")[2].islower()


def _is_inflected(words: Words, at: int) -> bool:
    entry = words.entries[at]
    return entry != NO_ENTRY and len(wordnet().lemmas[entry]) != len(words.texts[at])


@lru_cache(20_000)
def _is_time(entry: int) -> bool:
    if entry == NO_ENTRY:
        return False
    lexicon = wordnet()
    first = lexicon.first_sense[entry]
    is_day = lexicon.lemmas[entry] in ("yesterday", "today", "tomorrow", "tonight", "march")
    return is_day or bool(
        lexicon.lexfile[lexicon.sense_synset[first]] == wn.TIME
        and lexicon.sense_is_capitalised[first]
    )


def _first_lexfile(entry: int) -> int:
    lexicon = wordnet()
    return int(lexicon.lexfile[lexicon.sense_synset[lexicon.first_sense[entry]]])


@cache
def _is_bare() -> np.ndarray:
    """For each noun, whether its singular can do without an article, as "rice" can."""
    return load_arrays("udfs.context.words", "nouns")["bare"]


def _acts(words: Words, at: int) -> bool:
    """As in "Apple said" or "Shell's": no article, though the common noun would need one."""
    noun = int(words.forms[at, form.ENTRY])
    if noun == NO_ENTRY or not _next_word(words, at) or _is_inflected(words, at):
        return False
    if words.tags[at] not in (NOUN, ADJ) or _first_lexfile(noun) not in THINGS:
        return False
    if words.texts[at + 1] in ("'s", "’s") or words.tags[at + 1] in (VERB, AUX):
        verb = int(words.forms[at + 1, form.ENTRY + VERB])
        speaks = verb != NO_ENTRY and _first_lexfile(verb) in VERBS_OF_PEOPLE
        is_gerund = words.texts[at + 1].endswith("ing")
        return not is_gerund and (not _is_bare()[noun] or (speaks and words.tags[at + 1] == VERB))
    return words.texts[at + 1][1:2].isupper() and words.texts[at + 1][0].islower()  # iPhone


def _has_no_common_use(words: Words, at: int) -> bool:
    entry = words.entries[at]
    if entry == NO_ENTRY:
        return words.tags[at] in (NOUN, ADJ) or words.texts[at].isupper()
    # The bird would be "a turkey" or "turkeys".
    is_place = _proper_senses(int(entry))[1] and words.tags[at] == NOUN
    if is_place and not _is_inflected(words, at) and _first_lexfile(entry) in THINGS:
        return True
    return bool(wordnet().sense_is_capitalised[wordnet().first_sense[entry]])


@lru_cache(20_000)
def _proper_senses(entry: int) -> tuple[bool, bool, bool]:
    """Whether the entry has a name worth giving, whether that is a place, and whether a person.

    Most people who share a surname with someone in WordNet are someone else, so a person counts
    only by full name, or if SemCor met that sense.
    """
    lexicon = wordnet()
    files = [
        lexicon.lexfile[synset]
        for sense in (lexicon.senses(entry) if entry != NO_ENTRY else ())
        if lexicon.sense_is_capitalised[sense]
        if lexicon.lexfile[synset := lexicon.sense_synset[sense]] != wn.PERSON
        or not lexicon.is_instance[synset]
        or lexicon.sense_count[sense]
        or "_" in lexicon.lemmas[entry]
    ]
    return bool(files), bool(files and files[0] == wn.LOCATION), wn.PERSON in files


def _mark_single(words: Words, at: int, *, is_part: bool, is_company: bool) -> None:
    text = words.texts[at]
    exact = wordnet().entries[NOUN].get(text.lower(), NO_ENTRY)
    noun, adjective = words.forms[at, form.ENTRY + NOUN], words.forms[at, form.ENTRY + ADJ]
    choices = (adjective, exact, noun) if words.tags[at] == ADJ else (exact, noun, adjective)
    for entry in map(int, choices):
        is_known, is_place, is_person = _proper_senses(entry)
        if not is_known:
            continue
        is_nationality = _proper_senses(int(adjective))[0]
        if (is_company or (is_part and is_person)) and not (is_place or is_nationality):
            break
        words.entries[at], words.is_proper[at] = entry, True
        words.tags[at] = wordnet().entry_pos[entry]
        return
    _mark_name(words, at)


def _mark_name(words: Words, at: int | slice) -> None:
    words.is_name[at], words.entries[at], words.tags[at] = True, NO_ENTRY, NOUN
