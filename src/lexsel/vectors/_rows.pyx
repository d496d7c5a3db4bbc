"""Parses and prints the rows of word2vec and GloVe files."""

import numpy as np

from libc.float cimport FLT_MAX
from libc.math cimport fabs, pow, rint
from libc.stdint cimport uint64_t
from libc.string cimport memchr, memcpy

from lexsel.errors import LexselError

cdef enum:
    EXACT_POWERS = 23  # A double holds 1e22 exactly.
    NUMBER_BYTES = 24  # More than any number takes in print.

cdef double[EXACT_POWERS] POWERS_OF_TEN = [float(f"1e{n}") for n in range(EXACT_POWERS)]


cdef class RowParser:
    """Collects `words` as bytes, and their numbers in a matrix that starts with `room` rows."""

    cdef readonly list words
    cdef object numbers
    cdef float[:, ::1] rows
    cdef Py_ssize_t dim, limit, line

    def __init__(self, dim, limit, first_line, room):
        self.words = []
        self.rows = self.numbers = np.empty((room, dim), np.float32)
        self.dim, self.limit, self.line = dim, limit, first_line

    def parse_text(self, bytes data not None):
        """Takes the whole lines of `data`, and returns the rest."""
        cdef const char* start = data
        cdef const char* stop = start + len(data)
        cdef const char* end
        while len(self.words) < self.limit:
            end = <const char*>memchr(start, b"\n", stop - start)
            if end == NULL:
                break
            self.parse_line(start, end)
            self.line += 1
            start = end + 1
        return start[:stop - start]

    def parse_binary(self, bytes data not None):
        """Takes the whole rows of `data`, and returns the rest."""
        cdef const char* start = data
        cdef const char* stop = start + len(data)
        cdef const char* space
        cdef Py_ssize_t size = self.dim * sizeof(float)
        while len(self.words) < self.limit:
            while start < stop and start[0] in b"\r\n":  # Only some writers close their rows.
                start += 1
            space = <const char*>memchr(start, b" ", stop - start)
            if space == NULL or stop - space <= size:
                break
            memcpy(self.next_row(), space + 1, size)
            self.words.append(start[:space - start])
            start = space + 1 + size
        return start[:stop - start]

    def matrix(self):
        """Ends the parsing, and returns a row for each word."""
        self.limit = 0
        self.resize(len(self.words))
        return self.numbers

    cdef float* next_row(self) except NULL:
        cdef Py_ssize_t row = len(self.words)
        if row == self.rows.shape[0]:
            self.resize(row + row // 8 + 16)
        return &self.rows[row, 0]

    cdef resize(self, rows):
        self.rows = None
        self.numbers.resize((rows, self.dim), refcheck=False)  # In place: the matrix may be huge.
        self.rows = self.numbers

    cdef parse_line(self, const char* start, const char* end):
        """Reads from the right, since a word may hold spaces."""
        while end > start and (end - 1)[0] in b" \t\r":
            end -= 1
        if end == start:
            return
        cdef float* row = self.next_row()
        cdef const char* field
        cdef Py_ssize_t found
        for found in range(self.dim):
            field = end
            while field > start and (field - 1)[0] != b" ":
                field -= 1
            if field == start or not _parse_number(field, end, &row[self.dim - 1 - found]):
                culprit = field[:min(end - field, 40)].decode("utf-8", "replace")
                raise LexselError(
                    f"line {self.line}: expected a word and {self.dim} finite numbers with spaces "
                    f"between, but found {found} after {culprit!r}"
                )
            end = field
            while end > start and (end - 1)[0] == b" ":
                end -= 1
        self.words.append(start[:end - start])


cdef inline bint _is_digit(char character) noexcept:
    return b"0" <= character <= b"9"


cdef inline bint _parse_number(const char* text, const char* end, float* number) noexcept:
    """Reads a decimal by way of a double. Unlike strtod, it is quick and ignores the locale.

    The byte at `end` is white space, which stops each loop.
    """
    cdef bint is_negative = text[0] == b"-"
    text += is_negative | (text[0] == b"+")
    cdef uint64_t digits = 0
    cdef long exponent = 0
    cdef bint has_digit = False, has_point = False
    while True:
        if _is_digit(text[0]):
            has_digit = True
            if digits < 1_000_000_000_000_000_000ULL:
                digits = 10 * digits + (text[0] - c"0")
                exponent -= has_point
            else:
                exponent += not has_point
        elif text[0] == b"." and not has_point:
            has_point = True
        else:
            break
        text += 1
    if text[0] in b"eE":
        text = _add_exponent(text + 1, &exponent)

    cdef double value = digits
    if -EXACT_POWERS < exponent <= 0:
        value /= POWERS_OF_TEN[-exponent]
    elif digits:
        value *= pow(10, exponent)
    number[0] = value * (1 - 2 * is_negative)
    return has_digit and text == end and fabs(number[0]) <= FLT_MAX


cdef const char* _add_exponent(const char* text, long* exponent) noexcept:
    """Returns the end of the exponent, or NULL if there is none."""
    cdef long sign = -1 if text[0] == b"-" else 1, written = 0
    text += text[0] in b"+-"
    if not _is_digit(text[0]):
        return NULL
    while _is_digit(text[0]):
        written = min(10 * written + (text[0] - c"0"), 100_000_000)
        text += 1
    exponent[0] += sign * written
    return text


def print_text(list words not None, const float[:, ::1] matrix):
    """Lines of a word and its numbers, each with enough digits to read back the same."""
    cdef bytearray line = bytearray(matrix.shape[1] * (NUMBER_BYTES + 1))
    cdef char* start = line
    cdef char* end
    cdef Py_ssize_t row, column
    parts = []
    for row, word in zip(range(matrix.shape[0]), words, strict=True):
        end = start
        for column in range(matrix.shape[1]):
            end[0] = b" "
            end = _print_number(matrix[row, column], end + 1)
        parts += word, start[:end - start], b"\n"
    return b"".join(parts)


cdef char* _print_number(float number, char* text) except NULL:
    cdef double size = fabs(number), digits
    cdef int decimals = 6
    if size == 0 or 1e-6 <= size < 1e6:
        while True:
            digits = rint(size * POWERS_OF_TEN[decimals])
            if <float>(digits / POWERS_OF_TEN[decimals]) == size:
                text[0] = b"-"
                return _print_fixed(<uint64_t>digits, decimals, text + (number < 0))
            decimals += 1
    cdef bytes general = f"{number:.8e}".encode()
    memcpy(text, <const char*>general, len(general))
    return text + len(general)


cdef char* _print_fixed(uint64_t digits, int decimals, char* text) noexcept:
    """Prints digits / 10^decimals."""
    while decimals > 1 and digits % 10 == 0:
        digits //= 10
        decimals -= 1
    cdef int length = decimals + 1, place
    while digits >= POWERS_OF_TEN[length]:
        length += 1
    for place in range(length):
        text[length - place - (place >= decimals)] = c"0" + digits % 10
        digits //= 10
    text[length - decimals] = b"."
    return text + length + 1
