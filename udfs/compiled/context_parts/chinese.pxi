# From the segments of a Chinese text to its content words.

cdef int ANY_POS = _tags.ANY_POS


def content_words(str text, list segments, analyse, dict known):
    """The words' lemmas, the compounds that they were cut from, and their columns of numbers.

    Those are start, end, part of speech, entry, sentence, and whether the word is a name. `known`
    remembers each segment's tag and what `analyse` gave for it.
    """
    cdef Py_ssize_t[:, ::1] numbers = np.empty((len(text), 6), np.intp)
    cdef Py_ssize_t *row
    cdef list lemmas = [], compounds = []
    cdef Py_ssize_t at = 0, sentence = 0, start, end
    cdef int pos
    cdef bint is_name
    cdef str token
    cdef tuple analysed
    for token, tag in segments:
        sentence += len(token) == 1 and token[0] in "。！？!?\n"
        analysed = known.get(token)
        if analysed is None or analysed[0] != tag:
            analysed = known[token] = (intern(tag), *analyse(token, tag))
        for part in analysed[1:]:
            start, end, lemma, pos, entry, is_name, compound = <tuple>part
            row = &numbers[len(lemmas), 0]
            row[0], row[1], row[3], row[4], row[5] = at + start, at + end, entry, sentence, is_name
            row[2] = pos if is_name else pos_in_context(text, at + start, at + end, pos)
            lemmas.append(lemma)
            compounds.append(compound)
        at += len(token)
    return lemmas, compounds, numbers.base[: len(lemmas)].T.copy()


cdef int pos_in_context(str text, Py_ssize_t start, Py_ssize_t end, int listed) except -2:
    """jieba gives a word the same tag everywhere, but the particles beside it show its use."""
    cdef Py_UCS4 before = text[start - 1] if start else " "
    cdef Py_UCS4 after = text[end] if end < len(text) else " "
    cdef bint follows_noun_marker = before in "的项个种次场份"
    if after in "了着" and not follows_noun_marker:
        return VERB
    if (follows_noun_marker and listed in (VERB, ANY_POS)) or (before == "的" and listed == ADJ):
        return NOUN
    if before in "很不将已被未" and listed in (NOUN, ANY_POS):
        return ADJ if before == "很" else VERB
    return listed
