cimport cython
from libc.stdint cimport int64_t, uint64_t


cdef struct Count:
    uint64_t key
    int64_t count  # Zero marks an empty slot.


@cython.final
cdef class KeyCounts:
    cdef Count[::1] slots
    cdef size_t used
    cdef int shift

    cdef int add_all(self, const Count* counts, size_t size) except -1 nogil
    cdef _grow(self, size_t keys)
    cdef size_t _home(self, uint64_t key) noexcept nogil
    cdef void _insert(self, const Count* counts, size_t size) noexcept nogil
