# Which lines are worth searching for dates. udfs/extract/dates/spellings.py reads them.

from udfs.months import MONTHS

cdef enum:
    _DAY_TO_YEAR = 36  # characters, with a month's name in any language between the two
    _LONGEST_MONTH = 12
    _LONGEST_FILLER = 3  # "th", "of", "del"


cpdef bint may_have_date(str text, Py_ssize_t reach=_ANY_LENGTH) except -1:
    """False if the text's first `reach` characters cannot spell a day or a month."""
    cdef Py_ssize_t at = 0, start, size = min(len(text), reach)
    cdef Py_ssize_t day = -_DAY_TO_YEAR, year = -_DAY_TO_YEAR
    cdef int kind = PyUnicode_KIND(text)
    cdef void *data = PyUnicode_DATA(text)
    cdef Py_UCS4 letter
    cdef bint is_thai = False, has_han_year = False
    while at < size:
        letter, start, at = PyUnicode_READ(kind, data, at), at, at + 1
        if _is_digit(letter):
            at = _end_of_number(text, at)
            day, year = at if at - start <= 2 else day, at if at - start == 4 else year
            if day > 0 and (is_thai or (year > 0 and abs(day - year) < _DAY_TO_YEAR)):
                return True  # a Thai year may have two digits
            if (day == at or year == at) and _is_set_like_a_date(text, start, at):
                return True
        elif letter > 255:
            if letter == "月" and has_han_year:
                return True
            has_han_year |= letter == "年"
            is_thai |= "\u0e01" <= letter <= "\u0e4c"
    return False


def dated_lines(list texts, Py_ssize_t longest, Py_ssize_t opening):
    """The indexes of those that may have a date, or be a piece of one, as "09" and "In 2021" do.

    A text that is longer than `longest` is searched only in its `opening` characters.
    """
    cdef Py_ssize_t at
    cdef str text
    return [
        at
        for at, text in enumerate(texts)
        if may_have_date(text, longest if len(text) <= longest else opening) or _is_piece(text)
    ]


cdef bint _is_piece(str text) except -1:
    cdef Py_ssize_t at, size = len(text), digits = 0
    for at in range(size if size <= _DAY_TO_YEAR else 0):
        digits = digits + 1 if _is_digit(letter_at(text, at)) else 0
        if digits == 4:
            return True
    return size <= len("21st") and _is_digit(letter_at(text, 0))


cdef inline bint _is_digit(Py_UCS4 letter) noexcept:
    return "0" <= letter <= "9" if letter < 256 else letter.isdecimal()


cdef inline Py_ssize_t _end_of_number(str text, Py_ssize_t at) noexcept:
    while _is_digit(letter_at(text, at)):
        at += 1
    return at


cdef bint _is_set_like_a_date(str text, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Py_UCS4 mark = letter_at(text, end)
    if mark in "-/.|·" and _is_digit(letter_at(text, end + 1)):
        if mark != "." or letter_at(text, _end_of_number(text, end + 1)) == ".":  # not 3.50
            return True
    if letter_at(text, end + mark.isspace()) in "年月년월":
        return True
    return _meets_a_month(text, end, 1) or _meets_a_month(text, start - 1, -1)


cdef bint _meets_a_month(str text, Py_ssize_t at, int step) except -1:
    """Whether a month's name comes next in one direction, past a few marks and short words."""
    cdef Py_ssize_t first, word, gap, size
    for word in range(3):
        for gap in range(4):
            at += 0 if letter_at(text, at).isalnum() else step
        first = at
        while abs(at - first) <= _LONGEST_MONTH and letter_at(text, at).isalpha():
            at += step
        size, first = abs(at - first), min(first, at + 1)
        if size > 1 and text[first : first + size].lower() in MONTHS:
            return True
        if not 0 < size <= _LONGEST_FILLER:
            break
    return False
