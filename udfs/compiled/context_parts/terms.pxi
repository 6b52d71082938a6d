# Counting a text's terms, their phrases, and the words near them.


def english_terms(words, const uint8_t[::1] is_wanted, entry_term, other_term):
    """The terms of the wanted words, and the positions of those that may continue a phrase.

    `entry_term` is given a word's entry and tag as one number, and `other_term` its text and tag.
    """
    cdef Forms forms = words.forms
    cdef Numbers entries = words.entries, tags = words.tags, sentences = words.sentences
    cdef Numbers starts = words.starts, ends = words.ends
    cdef const uint8_t[::1] is_name = words.is_name
    cdef list texts = words.texts, terms = [], joins = []
    cdef Py_ssize_t at, last_modifier = -2
    cdef bint is_noun
    for at in range(entries.shape[0]):
        is_noun = tags[at] == NOUN and forms[at, FLAGS] & HAS_LETTER
        if not is_wanted[at] or not (entries[at] != NO_ENTRY or is_noun or is_name[at]):
            continue
        if entries[at] == NO_ENTRY:
            term = other_term(texts[at], tags[at])
        else:
            term = entry_term(entries[at] * TAG_COUNT + tags[at])
        if term is None:
            continue
        if is_noun or tags[at] == ADJ:
            if last_modifier == at - 1 and starts[at] == ends[at - 1] + 1:
                if sentences[at] == sentences[at - 1]:
                    joins.append(len(terms))
            last_modifier = at
        terms.append(term)
    return terms, joins


def name_spellings(words, frozenset says, list lemmas):
    """What each name counts as, and those that stand beside one of the words `says`.

    A quoted surname counts as its full name, and a heading's "Courses" as the text's "course".
    """
    cdef Forms forms = words.forms
    cdef Numbers entries = words.entries
    cdef const uint8_t[::1] is_name = words.is_name
    cdef list texts = words.texts
    cdef dict meant = {}, full_names = {}
    cdef set quoted = set()
    cdef Py_ssize_t at, other, count = len(texts)
    cdef int noun
    cdef str name
    for at in range(count):
        if is_name[at]:
            name = meant[texts[at]] = texts[at]
            if name.count(" ") == 1:
                full_names.setdefault(name.rpartition(" ")[2], name)
    for at in range(count):
        if not is_name[at]:
            continue
        name, noun = texts[at], forms[at, ENTRY + NOUN]
        if (at and texts[at - 1] in says) or (at + 1 < count and texts[at + 1] in says):
            meant[name] = full_names.get(name, name)
            quoted.add(meant[name])
        elif noun != NO_ENTRY:
            for other in range(count):
                if entries[other] == noun:
                    meant[name] = lemmas[noun]
                    break
    return meant, quoted


def number_terms(list terms):
    """The distinct words, the number of each term's, and their counts, saliences and shares."""
    cdef Py_ssize_t[::1] sequence = np.empty(len(terms), np.intp)
    cdef double[:, ::1] sums = np.zeros((3, len(terms)))
    cdef dict numbers = {}
    cdef Py_ssize_t at
    for at in range(len(terms)):
        word, salience, usual_share = <tuple>terms[at]
        sequence[at] = numbers.setdefault(word, len(numbers))
        sums[0, sequence[at]] += 1
        sums[1, sequence[at]] += <double>salience
        sums[2, sequence[at]] += <double>usual_share
    return list(numbers), sequence.base, *sums.base[:, : len(numbers)]


def phrase_runs(list terms, Numbers joins, str title, int max_terms, double min_share):
    """The runs of joined terms that recur, or whose words are all in the title.

    Each is its first term, its length and whether it recurs, longest first from the left. To
    recur, a run must account for `min_share` of the uses of its rarest word.
    """
    words, numbers, sums, _, _ = number_terms(terms)
    cdef Numbers sequence = numbers
    cdef const double[::1] counts = sums
    cdef Py_ssize_t[:, ::1] runs = np.empty((3, joins.shape[0] * max_terms), np.intp)
    cdef Py_ssize_t each, first, length, at, total = 0
    cdef size_t key
    for each in range(joins.shape[0]):
        first = joins[each] - 1
        for length in range(max_terms, 1, -1):
            at = each + length - 2
            if at < joins.shape[0] and joins[at] == first + length - 1:
                key = 0
                for at in range(first, first + length):
                    key = key * (counts.shape[0] + 1) + sequence[at] + 1
                runs[0, total], runs[1, total], runs[2, total] = first, length, key
                total += 1
    kinds = distinct(runs[2, :total])[1]
    cdef Numbers uses = np.bincount(kinds)[kinds]
    cdef list found = []
    cdef double rarest
    cdef bint is_titled, recurs
    for each in range(total):
        first, length, rarest, is_titled = runs[0, each], runs[1, each], INFINITY, True
        for at in range(first, first + length):
            rarest = min(rarest, counts[sequence[at]])
            is_titled = is_titled and <str>words[sequence[at]] in title
        recurs = uses[each] > 1 and uses[each] >= min_share * rarest
        if recurs or is_titled:
            if len({sequence[at] for at in range(first, first + length)}) == length:
                found.append((first, length, recurs))
    return found


def words_in_title(list words, str title):
    """The places of the words that the title has, perhaps in the plural."""
    cdef Py_ssize_t at
    return [at for at in range(len(words)) if title and is_in_title(words[at], title)]


cdef bint is_in_title(str word, str title) except -1:
    # "Policies" has "policy" in it, but "Start" has no "art".
    cdef str stem = word[: len(word) - 1] if word.endswith("y") else word, spelling
    cdef Py_ssize_t start, end
    if stem not in title:
        return False
    for spelling in (word, f"{word}s", f"{word}es") if stem == word else (word, f"{stem}ies"):
        start = -1
        while (start := title.find(spelling, start + 1)) >= 0:
            end = start + len(spelling)
            if not (start and "a" <= title[start - 1] <= "z"):
                if not (end < len(title) and "a" <= title[end] <= "z"):
                    return True
    return False


def nearby_words(
    list words, Numbers sequence, Numbers chosen, const double[::1] rarity, int window, int most
):
    """For each chosen term, the words that are most often near it, rare and close ones first."""
    cdef Py_ssize_t[::1] rows = np.full(len(words), -1, np.intp)
    cdef double[:, ::1] strength = np.zeros((chosen.shape[0], len(words)))
    cdef Py_ssize_t at, gap, left, right
    cdef double closeness
    for at in range(chosen.shape[0]):
        rows[chosen[at]] = at
    for gap in range(1, window + 1):
        closeness = 1 / sqrt(gap)
        for at in range(sequence.shape[0] - gap):
            left, right = sequence[at], sequence[at + gap]
            if left != right and rows[left] >= 0:
                strength[rows[left], right] += rarity[right] * closeness
            if left != right and rows[right] >= 0:
                strength[rows[right], left] += rarity[left] * closeness
    return [strongest(words, &strength[at, 0], most) for at in range(chosen.shape[0])]


cdef list strongest(list words, const double *strength, int most):
    cdef Py_ssize_t[16] best
    cdef Py_ssize_t at, place, count = 0
    assert most < 16
    for at in range(len(words)):
        if strength[at]:
            place = count
            # Ties go to the earlier word, in whatever order their sums were rounded.
            while place and strength[at] > strength[best[place - 1]] + 1e-12:
                best[place] = best[place - 1]
                place -= 1
            best[place], count = at, min(count + 1, most)
    return [words[best[at]] for at in range(count)]
