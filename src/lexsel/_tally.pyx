"""Adds up counts by key, in a hash table."""

import numpy as np

cimport cython

from lexsel._simd cimport prefetch

from lexsel.memory import aligned_zeros

COUNT = np.dtype([("key", np.uint64), ("count", np.int64)])

cdef enum:
    LOOK_AHEAD = 16
    FULLEST_PERCENT = 70


@cython.final
cdef class KeyCounts:
    def __cinit__(self):
        self.slots = np.zeros(2, COUNT)
        self.shift = 63

    def __len__(self):
        return self.used

    def add(self, const Count[::1] counts):
        """Takes counts that are not negative."""
        if counts.shape[0]:
            with nogil:
                self.add_all(&counts[0], counts.shape[0])

    def to_array(self):
        """Each key once, in no particular order."""
        cdef Count[::1] counts = np.empty(self.used + 1, COUNT)
        cdef Py_ssize_t index, found = 0
        with nogil:
            for index in range(self.slots.shape[0]):
                counts[found] = self.slots[index]
                found += self.slots[index].count != 0
        return counts.base[:found]

    cdef int add_all(self, const Count* counts, size_t size) except -1 nogil:
        # Room for all comes first: another table's keys arrive in hash order, and would pile up.
        if 100 * (self.used + size) > FULLEST_PERCENT * <size_t>self.slots.shape[0]:
            with gil:
                self._grow(self.used + size)
        self._insert(counts, size)
        return 0

    cdef _grow(self, size_t keys):
        cdef const Count[::1] old = self.slots
        bits = int(100 * keys // FULLEST_PERCENT).bit_length()
        self.slots = aligned_zeros((1 << bits,), COUNT)
        self.shift, self.used = 64 - bits, 0
        with nogil:
            self._insert(&old[0], old.shape[0])

    cdef size_t _home(self, uint64_t key) noexcept nogil:
        key *= 0x9E3779B97F4A7C15ULL
        return (key ^ key >> 32) * 0x9E3779B97F4A7C15ULL >> self.shift

    cdef void _insert(self, const Count* counts, size_t size) noexcept nogil:
        cdef size_t at, mask = self.slots.shape[0] - 1
        cdef Count* slots = &self.slots[0]
        cdef size_t index
        cdef Count added
        for index in range(size):
            if index + LOOK_AHEAD < size:
                prefetch(&slots[self._home(counts[index + LOOK_AHEAD].key)])
            added = counts[index]
            if not added.count:
                continue
            at = self._home(added.key)
            while slots[at].count and slots[at].key != added.key:
                at = (at + 1) & mask
            self.used += slots[at].count == 0
            slots[at] = Count(added.key, slots[at].count + added.count)
