"""Numbers words in the order of their arrival, and finds them without the GIL."""

import numpy as np

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport INT32_MAX
from libc.stdlib cimport free
from libc.string cimport memchr, memset
from posix.stdlib cimport posix_memalign

from lexsel._buffer cimport append, contents, release, reserve
from lexsel._simd cimport CACHE_LINE
from lexsel.text._tokenizer cimport Span, Text, append_verbatim, text_of

from lexsel.errors import LexselError


cdef extern from "<sys/mman.h>" nogil:
    """
    #ifdef MADV_HUGEPAGE
    #define advise_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #else
    #define advise_huge_pages(start, size)
    #endif
    """
    void advise_huge_pages(void* start, size_t size)


cdef enum:
    HUGE_PAGE = 2 << 20
    LOOK_AHEAD = 16

cdef unsigned char TERMINATOR = 0xFF


cdef inline Key _stored_key(const WordTable* table, int32_t id) noexcept nogil:
    return key_of(word_text(table, id), word_size(table, id))


cdef Slot* _empty_slots(size_t count) except NULL nogil:
    """On huge pages if they are many, since look-ups land at random."""
    cdef size_t size = count * sizeof(Slot)
    cdef void* slots
    if posix_memalign(&slots, HUGE_PAGE if size >= HUGE_PAGE else CACHE_LINE, size):
        with gil:
            raise MemoryError()
    if size >= HUGE_PAGE:
        advise_huge_pages(slots, size)
    return <Slot*>memset(slots, ABSENT, size)


cdef int _make_room(WordTable* table, size_t words) except -1 nogil:
    """Rebuilds the slots so that `words` words fill at most half; false if one is repeated."""
    cdef size_t capacity = 16
    while capacity < 2 * words:
        capacity *= 2
    cdef Slot* slots = _empty_slots(capacity)
    free(table.slots)
    table.slots = slots
    table.mask = capacity - 1

    cdef Key key
    cdef Slot* slot
    cdef int32_t id
    for id in range(table.count):
        if id < table.count - LOOK_AHEAD:
            key = _stored_key(table, id + LOOK_AHEAD)
            prefetch_slot(table, &key)
        key = _stored_key(table, id)
        slot = slot_of(table, &key)
        if slot.id != ABSENT:
            return False
        slot[0] = Slot(key.head, key.size, id)
    return True


cdef int32_t intern(WordTable* table, const Key* key) except -1 nogil:
    """The id of a word, which is added if it is new."""
    cdef Slot* slot = slot_of(table, key)
    if slot.id != ABSENT:
        return slot.id
    if table.count == INT32_MAX or key.size > INT32_MAX:
        with gil:
            raise LexselError(f"a vocabulary holds at most {INT32_MAX:,} words or bytes a word")
    reserve(&table.text, key.size + 1 + HEAD_BYTES)  # `key_of` reads past a short word.
    append(&table.text, key.text, key.size)
    append(&table.text, &TERMINATOR, 1)
    append(&table.starts, &table.text.size, sizeof(size_t))
    slot[0] = Slot(key.head, key.size, table.count)
    table.count += 1
    if 2 * <size_t>table.count > table.mask:
        _make_room(table, 2 * <size_t>table.count)
    return table.count - 1


cdef Key _key_in(Buffer* scratch, str word) except *:
    cdef Text text = text_of(word)
    scratch.size = 0
    append_verbatim(scratch, &text, Span(0, text.length))
    reserve(scratch, HEAD_BYTES)
    return key_of(scratch.data, scratch.size)


# Guarded by the GIL, which no user of it gives up.
cdef Buffer _scratch


cdef class Vocabulary:
    """Distinct words with consecutive ids. Words are matched exactly, with no folding."""

    def __cinit__(self):
        append(&self.table.starts, &self.table.text.size, sizeof(size_t))
        _make_room(&self.table, 0)

    def __init__(self, words=()):
        for word in words:
            self.add(word)

    def __dealloc__(self):
        free(self.table.slots)
        release(&self.table.text)
        release(&self.table.starts)

    def __len__(self):
        return self.table.count

    def __getitem__(self, Py_ssize_t id):
        if not 0 <= id < self.table.count:
            raise IndexError(f"no word has the id {id}")
        return self.word(id)

    def __iter__(self):
        return (self.word(id) for id in range(self.table.count))

    def __contains__(self, word):
        return isinstance(word, str) and self.find(word) != ABSENT

    def __reduce__(self):
        return _from_array, (self.to_array(),)

    cdef str word(self, int32_t id):
        return PyUnicode_DecodeUTF8(
            word_text(&self.table, id), word_size(&self.table, id), "surrogatepass"
        )

    cpdef int32_t find(self, str word) except -2:
        """The word's id, or -1."""
        cdef Key key = _key_in(&_scratch, word)
        return find(&self.table, &key)

    cpdef int32_t add(self, str word) except -1:
        """The word's id, a new one if need be."""
        cdef Key key = _key_in(&_scratch, word)
        return intern(&self.table, &key)

    def find_all(self, words):
        """The id of each word, or -1."""
        return np.fromiter(map(self.find, words), np.int32)

    def add_all(self, words):
        """The id of each word, new ones if need be."""
        if not isinstance(words, Vocabulary):
            return np.array([self.add(word) for word in words], np.int32)
        cdef const WordTable* other = &(<Vocabulary>words).table
        cdef int32_t[::1] ids = np.empty(other.count, np.int32)
        cdef int32_t id
        cdef Key key
        for id in range(other.count):
            key = _stored_key(other, id)
            ids[id] = intern(&self.table, &key)
        return ids.base

    def take(self, ids):
        """A vocabulary of the words with these distinct ids, in this order."""
        cdef const Py_ssize_t[::1] chosen = np.ascontiguousarray(ids, np.intp)
        cdef Vocabulary taken = Vocabulary()
        cdef Py_ssize_t index
        cdef Key key
        _make_room(&taken.table, len(chosen) + 1)
        for index in range(len(chosen)):
            if not 0 <= chosen[index] < self.table.count:
                raise IndexError(f"no word has the id {chosen[index]}")
            key = _stored_key(&self.table, chosen[index])
            intern(&taken.table, &key)
        return taken

    def to_array(self):
        """The words as UTF-8, each closed by the byte 0xFF."""
        return np.frombuffer(contents(&self.table.text), np.uint8)

    @staticmethod
    def from_array(array):
        """The inverse of `to_array`, for bytes that may be damaged."""
        return _from_array(array)


def _from_array(const unsigned char[::1] array not None):
    cdef bytes stored = bytes(array)
    cdef size_t size = len(stored)
    if size > INT32_MAX:
        raise LexselError(f"its words take over {INT32_MAX:,} bytes")
    if size and array[size - 1] != TERMINATOR:
        raise LexselError("its last word is cut short")
    stored.replace(b"\xff", b"\n").decode("utf-8", "surrogatepass")  # Raises on broken UTF-8.

    cdef Vocabulary vocabulary = Vocabulary()
    cdef WordTable* table = &vocabulary.table
    cdef const char* text = stored
    cdef size_t start = 0
    reserve(&table.text, size + HEAD_BYTES)
    append(&table.text, text, size)
    while start < size:
        start = <const char*>memchr(text + start, TERMINATOR, size - start) - text + 1
        append(&table.starts, &start, sizeof(size_t))
        table.count += 1
    if not _make_room(table, <size_t>table.count + 1):
        raise LexselError("it lists a word twice")
    return vocabulary
