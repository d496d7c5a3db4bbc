from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from lexsel._buffer cimport Buffer
from lexsel._simd cimport prefetch

cdef enum:
    ABSENT = -1
    HEAD_BYTES = 8


cdef struct Slot:
    # Most words fit in `head`, so that a look-up touches one cache line.
    uint64_t head
    uint32_t size
    int32_t id


cdef struct WordTable:
    Slot* slots
    size_t mask
    int32_t count
    Buffer text  # UTF-8 words, each closed by a byte that UTF-8 never uses.
    Buffer starts  # A size_t for each word, and one for the end of the text.


cdef struct Key:
    const char* text
    size_t size
    uint64_t head
    uint64_t hash


cdef inline Key key_of(const char* text, size_t size) noexcept nogil:
    """Hashes a word. At least HEAD_BYTES bytes must be readable from `text` on."""
    cdef uint64_t head, tail
    cdef size_t offset = HEAD_BYTES
    memcpy(&head, text, HEAD_BYTES)
    if size < HEAD_BYTES:
        head &= (<uint64_t>1 << 8 * size) - 1
    cdef uint64_t hash = _mix(head + size)
    while offset < size:
        memcpy(&tail, text + min(offset, size - HEAD_BYTES), HEAD_BYTES)
        hash = _mix(hash ^ tail)
        offset += HEAD_BYTES
    return Key(text, size, head, hash)


cdef inline uint64_t _mix(uint64_t value) noexcept nogil:
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15ULL
    return value ^ value >> 32


cdef inline void prefetch_slot(const WordTable* table, const Key* key) noexcept nogil:
    prefetch(&table.slots[key.hash & table.mask])


cdef inline Slot* slot_of(const WordTable* table, const Key* key) noexcept nogil:
    """The slot that holds the word, or the empty one where it would go."""
    cdef size_t index = key.hash & table.mask
    cdef Slot* slot = &table.slots[index]
    while slot.id != ABSENT:
        if slot.head == key.head and slot.size == key.size and (
            key.size <= HEAD_BYTES or memcmp(word_text(table, slot.id), key.text, key.size) == 0
        ):
            break
        index = (index + 1) & table.mask
        slot = &table.slots[index]
    return slot


cdef inline int32_t find(const WordTable* table, const Key* key) noexcept nogil:
    return slot_of(table, key).id


cdef inline const char* word_text(const WordTable* table, int32_t id) noexcept nogil:
    return table.text.data + (<const size_t*>table.starts.data)[id]


cdef inline size_t word_size(const WordTable* table, int32_t id) noexcept nogil:
    return word_text(table, id + 1) - word_text(table, id) - 1


cdef int32_t intern(WordTable* table, const Key* key) except -1 nogil


cdef class Vocabulary:
    cdef WordTable table

    cpdef int32_t find(self, str word) except -2
    cpdef int32_t add(self, str word) except -1
    cdef str word(self, int32_t id)
