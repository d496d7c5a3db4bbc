"""Finds a Python list of words in a vocabulary, reading the strings where they lie."""

from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from lexsel._simd cimport CACHE_LINE, prefetch
from lexsel.text._vocabulary cimport (
    ABSENT, HEAD_BYTES, Key, WordTable, find, key_of, prefetch_slot,
)


cdef extern from "Python.h":
    # Declared on raw pointers, so that no reference is counted.
    bint PyUnicode_CheckExact(PyObject* item)
    bint PyUnicode_IS_ASCII(PyObject* string)
    int PyUnicode_KIND(PyObject* string)
    void* PyUnicode_DATA(PyObject* string)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject* string)


cdef enum:
    BLOCK_WORDS = 32
    LONGEST_LATIN = 24


cdef struct Spelling:
    # A word in UTF-8, with the HEAD_BYTES readable bytes that hashing needs.
    const char* text
    size_t size  # 0 for an item that is left to the caller.
    char[2 * LONGEST_LATIN] room


cdef inline void _spell_ascii(const char* text, size_t size, Spelling* spelling) noexcept:
    # Nothing may be read after a short string, but its object's header lies before it.
    cdef size_t missing = HEAD_BYTES - min(size, <size_t>HEAD_BYTES)
    cdef uint64_t head
    memcpy(&head, text - missing, HEAD_BYTES)
    head >>= 8 * missing
    memcpy(spelling.room, &head, HEAD_BYTES)
    spelling.text, spelling.size = <const char*>spelling.room if missing else text, size


cdef inline void _spell_latin(const uint8_t* text, size_t length, Spelling* spelling) noexcept:
    cdef size_t index, size = 0
    cdef uint16_t code, utf8
    for index in range(length):
        code = text[index]
        utf8 = code if code < 0x80 else 0x80C0 | code >> 6 | (code & 0x3F) << 8
        memcpy(&spelling.room[size], &utf8, 2)
        size += 1 + (code >> 7)
    spelling.text, spelling.size = spelling.room, size


cdef inline void _spell(PyObject* item, Spelling* spelling) noexcept:
    cdef size_t length = PyUnicode_GET_LENGTH(item) if PyUnicode_CheckExact(item) else 0
    if length and PyUnicode_IS_ASCII(item):
        _spell_ascii(<const char*>PyUnicode_DATA(item), length, spelling)
    elif 0 < length <= LONGEST_LATIN and PyUnicode_KIND(item) == 1:
        _spell_latin(<const uint8_t*>PyUnicode_DATA(item), length, spelling)
    else:
        spelling.text, spelling.size = spelling.room, 0


cdef inline void find_latin_words(
    const WordTable* table, PyObject** items, Py_ssize_t count, Py_ssize_t* ids
) noexcept:
    """The id of each item that is a known word in Latin-1, and ABSENT for all the others."""
    cdef Spelling[BLOCK_WORDS] spellings
    cdef Key[BLOCK_WORDS] keys
    cdef Py_ssize_t index, size
    while count:
        # Taking a block of words through each step lets their cache misses overlap.
        size = min(count, <Py_ssize_t>BLOCK_WORDS)
        for index in range(size):
            prefetch(items[index])
            prefetch(<const char*>items[index] + CACHE_LINE)
        for index in range(size):
            _spell(items[index], &spellings[index])
        for index in range(size):
            keys[index] = key_of(spellings[index].text, spellings[index].size)
            prefetch_slot(table, &keys[index])
        for index in range(size):
            ids[index] = find(table, &keys[index]) if keys[index].size else ABSENT
        items, ids, count = items + size, ids + size, count - size
