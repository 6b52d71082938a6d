# What is known of words and listed names beforehand, filed by a hash of their spelling.

# The columns of the lexicon of words. tools/names/build_lexicon.py explains them.
cpdef enum:
    GROUP, SUBGROUP, AS_PERSON, AS_ORGANISATION, AS_PLACE, AS_OTHER, USAGE, TRAITS

cdef enum:
    LATIN = 0x250  # the code points below it are those of the Latin alphabets
    BUCKET_SHIFT = 15

cdef Py_UCS4 UNACCENTED[LATIN]
for _code in range(LATIN):
    UNACCENTED[_code] = unicodedata.normalize("NFD", chr(_code))[0].lower()


cdef inline Py_UCS4 folded(Py_UCS4 letter) noexcept:
    """Without case, accent or width."""
    cdef uint32_t code = letter
    if 0xFF01 <= code <= 0xFF5E:
        code -= 0xFEE0
    if code < LATIN:
        return UNACCENTED[code]
    if letter in "‘’":
        return "'"
    if letter in "“”":
        return '"'
    return letter if code >= 0x3000 else Py_UNICODE_TOLOWER(letter)


cdef inline uint32_t extend_name(uint32_t key, str text, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef Py_ssize_t at
    cdef Py_UCS4 letter
    for at in range(start, end):
        letter = folded(text[at])
        if letter not in " .'-" or end - start == 1:
            key = mix(key, letter)
    return key


def name_key(str name):
    """Spellings that differ in case, accents, spaces, hyphens or full stops have one key."""
    return extend_name(1, name, 0, len(name))


def word_key(str word):
    cdef uint32_t key = 1
    for letter in word:
        key = mix(key, letter)
    return key


@cython.wraparound(False)
@cython.final
cdef class Lexicon:
    """A row of bytes for each of some sorted keys."""

    cdef const uint32_t[::1] keys
    cdef const uint8_t[:, ::1] rows
    cdef const int32_t[::1] buckets  # where the keys with each value of the high bits start

    def __init__(self, keys, rows):
        if len(keys) != len(rows):
            raise ValueError(f"Found {len(keys)} keys for {len(rows)} rows.")
        self.keys, self.rows = keys, rows
        sizes = np.bincount((keys >> BUCKET_SHIFT) + 1, minlength=(1 << 32 - BUCKET_SHIFT) + 1)
        self.buckets = sizes.cumsum(dtype=np.int32)

    cdef inline const uint8_t *find(self, uint32_t key) noexcept:
        cdef int32_t at, bucket = key >> BUCKET_SHIFT
        for at in range(self.buckets[bucket], self.buckets[bucket + 1]):
            if self.keys[at] == key:
                return &self.rows[at, 0]
        return NULL
