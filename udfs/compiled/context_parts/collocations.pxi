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

cdef enum Role:
    ANY = 1
    HEAD = 2
    ACTION = 4
    LINK = 8
    CONTENT = 16

cdef struct Seen:
    uint32_t word, lemma, tag, kind, broad, frame, roles

cdef int PERSON = _wn.PERSON
cdef frozenset PEOPLE = frozenset(
    map(_form.word_hash, "i me you he him she her we us they them who".split())
)


cdef inline uint32_t join(uint32_t key, uint32_t other) noexcept:
    return key * MIXER + other


cdef inline uint32_t scrambled(uint32_t key) noexcept:
    key *= MIXER
    return (key ^ key >> 15) * MIXER >> 32 - TABLE_BITS


@cython.final
cdef class Surroundings:
    """What the features take of each word. The first item stays zero, for the place -1."""

    cdef Seen[::1] seen
    cdef Forms forms
    cdef Numbers sentences

    def __init__(self, words, const int32_t[:, ::1] entry_classes):
        cdef Numbers tags = words.tags, entries = words.entries
        cdef const uint8_t[::1] is_name = words.is_name
        cdef Py_ssize_t at, tag, entry
        cdef Seen *it
        cdef bint is_known, ends_nouns
        self.forms, self.sentences = words.forms, words.sentences
        self.seen = np.zeros(tags.shape[0] + 1, _SEEN)
        for at in range(tags.shape[0]):
            it, tag, entry = &self.seen[at + 1], tags[at], entries[at]
            is_known = entry != NO_ENTRY
            it.word, it.tag = NAME if is_name[at] else self.forms[at, WORD], tag + 1
            it.lemma = entry if is_known else it.word
            if is_name[at] or self.forms[at, WORD] in PEOPLE:
                it.kind = 1 + (NAME if is_name[at] else PERSON)
            else:
                it.kind = 1 + (entry_classes[entry, 0] if is_known else FIRST_TAG + tag)
            it.broad = entry_classes[entry, 1] if is_known else it.kind
            it.frame = it.tag if is_known or tag == ADJ or tag == ADV or is_name[at] else it.word
            ends_nouns = tag == NOUN and (at + 1 == tags.shape[0] or tags[at + 1] != NOUN)
            it.roles = ANY | HEAD * (ends_nouns or tag == PRON) | ACTION * (tag == VERB)
            it.roles |= LINK * (tag == ADP or tag == PRT or tag == PUNCTUATION)
            it.roles |= CONTENT * (is_known and not self.forms[at, FLAGS] & IS_STOPWORD)

    cdef Py_ssize_t nearest(self, Py_ssize_t target, Role role, int nth) except -2:
        """The `nth` such word after the target, or before it if that is negative. Or else -1."""
        cdef Py_ssize_t step = 1 if nth > 0 else -1, distance, at
        for distance in range(1, MAX_DISTANCE + 1):
            at = target + step * distance
            if not in_sentence(self.sentences, target, at):
                break
            if self.seen[at + 1].roles & role:
                nth -= step
                if nth == 0:
                    return at
        return -1

    cdef inline Seen near(self, Py_ssize_t target, Role role, int nth):
        return self.seen[self.nearest(target, role, nth) + 1]

    cdef int find_cues(self, Py_ssize_t at, uint32_t *cues) except -1:
        cdef Seen left2 = self.near(at, ANY, -2), left = self.near(at, ANY, -1)
        cdef Seen right = self.near(at, ANY, 1), right2 = self.near(at, ANY, 2)
        cdef Seen subject = self.near(at, HEAD, -1), object_ = self.near(at, HEAD, 1)
        cdef Seen verb = self.near(at, ACTION, -1), link = self.near(at, LINK, -1)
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
            join(self.forms[at, SHAPE], left.tag > 0),
            join(verb.lemma, link.word * is_linked),
            join(object_.lemma, is_direct),
            self.forms[at, CLASSES],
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
            self.seen[next_link + 1].word,
            link.word,
            self.near(at, CONTENT, -2).lemma,
            self.near(at, CONTENT, -1).lemma,
            self.near(at, CONTENT, 1).lemma,
            self.near(at, CONTENT, 2).lemma,
        ]
        for each in range(CUES):
            # The four nearby words count alike on either side.
            cues[each] = scrambled(join(keys[each], each if each < CUES - 4 else CUES))


cdef object _SEEN = np.dtype(", ".join(["u4"] * (sizeof(Seen) // 4)))


def collocation_rows(words, candidates, entry_classes, const int32_t[:, ::1] synset_classes):
    """For each candidate, rows of the weight table: those of its sense, then of its classes."""
    cdef Surroundings around = Surroundings(words, entry_classes)
    cdef Numbers targets = candidates.targets, owners = candidates.owners
    cdef Numbers senses = candidates.senses
    cdef const int32_t[::1] synsets = candidates.synsets
    cdef uint32_t[:, ::1] rows = np.empty((senses.shape[0], CUES + CLASS_FEATURES), np.uint32)
    cdef uint32_t[CUES] cues
    cdef uint32_t key
    cdef uint32_t *row
    cdef Py_ssize_t at, each, kind
    for at in range(senses.shape[0]):
        if at == 0 or owners[at] != owners[at - 1]:
            around.find_cues(targets[owners[at]], cues)
        row, key = &rows[at, 0], scrambled(senses[at])
        for each in range(CUES):
            row[each] = cues[each] ^ key
        for kind in range(3):
            # The offsets keep senses, files, synsets and verb frames apart.
            key = scrambled(synset_classes[synsets[at], kind] + (kind + 1 << 20))
            for each in range(GENERAL_CUES if kind < 2 else FRAME_CUES):
                row[CUES + kind * GENERAL_CUES + each] = cues[each] ^ key
    return rows.base


def collocation_fits(const int8_t[::1] weights, const uint32_t[:, ::1] rows):
    """The sums of the candidates' own weights, and of their classes'."""
    cdef float[:, ::1] fits = np.empty((2, rows.shape[0]), np.float32)
    cdef Py_ssize_t at, each
    cdef int own, shared
    for at in range(rows.shape[0]):
        own = shared = 0
        for each in range(CUES):
            own += weights[rows[at, each]]
        for each in range(CUES, CUES + CLASS_FEATURES):
            shared += weights[rows[at, each]]
        fits[0, at], fits[1, at] = own, shared
    return fits.base
