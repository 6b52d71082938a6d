# Hashed features of the words around a target. The fitted weights follow their order.

cpdef enum Collocations:
    TABLE_BITS = 22
    # Each cue is paired with the sense. The first few are also paired with its classes.
    CUES = 28
    GENERAL_CUES = 9
    FRAME_CUES = 6
    CLASS_FEATURES = 2 * GENERAL_CUES + FRAME_CUES

cdef enum:
    MAX_DISTANCE = 6  # how many words away a verb's object or subject is looked for
    NAME = 45  # past the numbers of the lexicographer files
    FIRST_TAG = 46
    AHEAD = 3

cdef enum Role:
    ANY = 1
    HEAD = 2
    ACTION = 4
    LINK = 8
    CONTENT = 16

cdef struct WordFeatures:
    uint32_t word, lemma, tag, kind, broad, frame, roles, shape, classes, sentence

cdef int PERSON = _wn.PERSON
cdef int32_t[12] PERSONAL_PRONOUNS = [
    _form.word_hash(word) for word in "i me you he him she her we us they them who".split()
]


cdef inline bint is_personal_pronoun(int32_t word) noexcept:
    cdef int at
    for at in range(12):
        if PERSONAL_PRONOUNS[at] == word:
            return True
    return False


cdef inline uint32_t join(uint32_t key, uint32_t other) noexcept:
    return key * MIXER + other


cdef inline uint32_t scrambled(uint32_t key) noexcept:
    key *= MIXER
    return (key ^ key >> 15) * MIXER >> 32 - TABLE_BITS


@cython.final
cdef class Surroundings:
    """What the features need of each word. An item of zeros at either end stands for no word."""

    cdef WordFeatures[::1] words
    cdef const int32_t[:, ::1] sense_classes

    def __init__(self, tagged, const int32_t[:, ::1] entry_classes, sense_classes):
        cdef Forms forms = tagged.forms
        cdef Numbers tags = tagged.tags, entries = tagged.entries, sentences = tagged.sentences
        cdef const uint8_t[::1] is_name = tagged.is_name
        cdef Py_ssize_t at, tag, entry
        cdef WordFeatures *it
        cdef bint is_known, ends_nouns
        self.sense_classes = sense_classes
        self.words = np.zeros(tags.shape[0] + 2, _WORD_FEATURES)
        for at in range(tags.shape[0]):
            __builtin_prefetch(&entry_classes[max(entries[at], 0), 0])
        for at in range(tags.shape[0]):
            it, tag, entry = &self.words[at + 1], tags[at], entries[at]
            is_known = entry != NO_ENTRY
            it.shape, it.classes = forms[at, SHAPE], forms[at, CLASSES]
            it.sentence = sentences[at] + 1
            it.word, it.tag = NAME if is_name[at] else forms[at, WORD], tag + 1
            it.lemma = entry if is_known else it.word
            if is_name[at] or is_personal_pronoun(forms[at, WORD]):
                it.kind = 1 + (NAME if is_name[at] else PERSON)
            else:
                it.kind = 1 + (entry_classes[entry, 0] if is_known else FIRST_TAG + tag)
            it.broad = entry_classes[entry, 1] if is_known else it.kind
            it.frame = it.tag if is_known or tag == ADJ or tag == ADV or is_name[at] else it.word
            ends_nouns = tag == NOUN and (at + 1 == tags.shape[0] or tags[at + 1] != NOUN)
            it.roles = ANY | HEAD * (ends_nouns or tag == PRON) | ACTION * (tag == VERB)
            it.roles |= LINK * (tag == ADP or tag == PRT or tag == PUNCTUATION)
            it.roles |= CONTENT * (is_known and not forms[at, FLAGS] & IS_STOPWORD)

    cdef Py_ssize_t nearest(self, Py_ssize_t target, Role role, int nth) except -2:
        """The `nth` such word after the target, or before it if that is negative. Or else -1."""
        cdef Py_ssize_t step = 1 if nth > 0 else -1, distance, at
        cdef const WordFeatures *words = &self.words[target + 1] - target
        for distance in range(1, MAX_DISTANCE + 1):
            at = target + step * distance
            if words[at].sentence != words[target].sentence:
                break
            if words[at].roles & role:
                nth -= step
                if nth == 0:
                    return at
        return -1

    cdef inline WordFeatures near(self, Py_ssize_t target, Role role, int nth):
        return self.words[self.nearest(target, role, nth) + 1]

    cdef int find_cues(self, Py_ssize_t at, uint32_t *cues) except -1:
        cdef WordFeatures left2 = self.near(at, ANY, -2), left = self.near(at, ANY, -1)
        cdef WordFeatures right = self.near(at, ANY, 1), right2 = self.near(at, ANY, 2)
        cdef WordFeatures subject = self.near(at, HEAD, -1), object_ = self.near(at, HEAD, 1)
        cdef WordFeatures verb = self.near(at, ACTION, -1), link = self.near(at, LINK, -1)
        cdef Py_ssize_t next_link = self.nearest(at, LINK, 1), each
        cdef bint is_direct = next_link < 0 or next_link > self.nearest(at, HEAD, 1)
        cdef bint is_linked = self.nearest(at, LINK, -1) > self.nearest(at, ACTION, -1)
        cdef uint32_t[CUES] keys = [
            left.frame,
            right.frame,
            join(left.tag, right.tag),
            join(right.tag, right2.tag),
            join(object_.kind, is_direct),
            subject.kind,
            join(self.words[at + 1].shape, left.tag > 0),
            join(verb.lemma, link.word * is_linked),
            join(object_.lemma, is_direct),
            self.words[at + 1].classes,
            left.lemma,
            right.lemma,
            join(left2.lemma, left.lemma),
            join(right.lemma, right2.lemma),
            join(left.lemma, right.lemma),
            join(left2.tag, left.tag),
            join(right.frame, object_.kind),
            object_.broad,
            subject.lemma,
            verb.kind,
            left.kind,
            self.near(at, ACTION, 1).lemma,
            self.words[next_link + 1].word,
            link.word,
            self.near(at, CONTENT, -2).lemma,
            self.near(at, CONTENT, -1).lemma,
            self.near(at, CONTENT, 1).lemma,
            self.near(at, CONTENT, 2).lemma,
        ]
        for each in range(CUES):
            # The four nearby words count alike on either side.
            cues[each] = scrambled(join(keys[each], each if each < CUES - 4 else CUES))

    cdef inline int find_rows(self, const uint32_t *cues, Py_ssize_t sense, uint32_t *rows) except -1:
        """A candidate's rows of the weight table: those of its sense, then of its classes."""
        cdef uint32_t key = scrambled(sense)
        cdef Py_ssize_t each, kind
        for each in range(CUES):
            rows[each] = cues[each] ^ key
        for kind in range(3):
            # The offsets keep senses, files, synsets and verb frames apart.
            key = scrambled(self.sense_classes[sense, kind] + (kind + 1 << 20))
            for each in range(GENERAL_CUES if kind < 2 else FRAME_CUES):
                rows[CUES + kind * GENERAL_CUES + each] = cues[each] ^ key

    def rows(self, candidates):
        """Every candidate's rows, for fitting the weights."""
        cdef Numbers targets = candidates.targets, owners = candidates.owners
        cdef Numbers senses = candidates.senses
        cdef uint32_t[:, ::1] rows = np.empty((senses.shape[0], CUES + CLASS_FEATURES), np.uint32)
        cdef uint32_t[CUES] cues
        cdef Py_ssize_t at
        for at in range(senses.shape[0]):
            if at == 0 or owners[at] != owners[at - 1]:
                self.find_cues(targets[owners[at]], cues)
            self.find_rows(cues, senses[at], &rows[at, 0])
        return rows.base

    def fits(self, candidates, const int8_t[::1] table):
        """For each candidate, the sum of its sense's weights, and that of its classes'."""
        cdef Numbers targets = candidates.targets, owners = candidates.owners
        cdef Numbers senses = candidates.senses
        cdef float[:, ::1] fits = np.empty((2, senses.shape[0]), np.float32)
        cdef const int8_t *weights = &table[0]
        cdef uint32_t[CUES] cues
        # The table is larger than the processor's cache. So each candidate's weights are asked for
        # a few candidates before they are summed.
        cdef uint32_t[AHEAD + 1][CUES + CLASS_FEATURES] waiting
        cdef uint32_t *rows
        cdef Py_ssize_t at, each
        cdef int own, shared
        assert table.shape[0] == 1 << TABLE_BITS
        for at in range(senses.shape[0] + AHEAD):
            if at < senses.shape[0]:
                if at == 0 or owners[at] != owners[at - 1]:
                    self.find_cues(targets[owners[at]], cues)
                rows = waiting[at % (AHEAD + 1)]
                self.find_rows(cues, senses[at], rows)
                for each in range(CUES + CLASS_FEATURES):
                    __builtin_prefetch(weights + rows[each])
            if at >= AHEAD:
                rows, own, shared = waiting[(at - AHEAD) % (AHEAD + 1)], 0, 0
                for each in range(CUES):
                    own += weights[rows[each]]
                for each in range(CUES, CUES + CLASS_FEATURES):
                    shared += weights[rows[each]]
                fits[0, at - AHEAD], fits[1, at - AHEAD] = own, shared
        return fits.base


cdef object _WORD_FEATURES = np.dtype(", ".join(["u4"] * (sizeof(WordFeatures) // 4)))
