"""Expected counts, in fixed point: their sums are exact, and so the same in any order."""

import numpy as np

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from lexsel._buffer cimport Buffer, contents, release, reserve
from lexsel._simd cimport prefetch
from lexsel.alignment._lattice cimport (
    JUMP_KINDS, LEVELS, SOURCE, TARGET, Cell, Lattice, Sentence, posterior,
)

from lexsel.memory import aligned_zeros

cdef enum:
    SCALE = 1 << 20
    LOOKAHEAD = 16

ONE = SCALE
"""The fixed-point count of one certain link."""

# Smaller counts would be most of the table, and matter only in very long sentences.
cdef float LEAST_COUNT = 0.01

PAIR = np.dtype([("source", np.uint32), ("target", np.uint32), ("count", np.int64)])


cdef struct Pair:
    uint32_t source, target
    int64_t count


def expected_counts(Lattice lattice not None, const int64_t[::1] pairs, bint is_hmm):
    """The E step over some sentence pairs: a `PAIR` for each likely link, and the jump counts.

    A link counts as the geometric mean of its two posteriors, so the directions learn to agree.
    Their product would starve whatever starts out unlikely, and lose true pairs for good.
    """
    cdef int64_t[:, :, ::1] jumps = np.zeros(
        (2, lattice.tables.jumps_after.shape[0], JUMP_KINDS), np.int64
    )
    cdef int level = 0 if is_hmm else LEVELS - 1
    cdef Buffer found = Buffer(NULL, 0, 0)
    cdef Py_ssize_t index
    try:
        with nogil:
            for index in range(pairs.shape[0]):
                lattice.load(pairs[index])
                if is_hmm:
                    lattice.run_hmm(count_jumps=True)
                    _count_jumps(&lattice.sentences[<int>SOURCE], jumps)
                    _count_jumps(&lattice.sentences[<int>TARGET], jumps)
                else:
                    lattice.run_model1()
                _count_links(lattice, level, &found)
        return np.frombuffer(contents(&found), PAIR), jumps.base
    finally:
        release(&found)


cdef int _count_links(Lattice lattice, int level, Buffer* found) except -1 nogil:
    cdef const Sentence* source = &lattice.sentences[<int>SOURCE]
    cdef const Sentence* target = &lattice.sentences[<int>TARGET]
    cdef float by_chance = 2.0 / (source.length + target.length + 2)
    cdef float least = min(LEAST_COUNT, by_chance)
    cdef int index, cells = lattice.select_cells(by_chance)
    cdef Pair* pairs = <Pair*>reserve(found, cells * sizeof(Pair))
    cdef Cell cell
    cdef float agreed
    cdef size_t kept = 0
    for index in range(cells):
        cell = lattice.cells[index]
        agreed = posterior(source, cell.source, cell.target)
        agreed = sqrtf(agreed * posterior(target, cell.target, cell.source))
        pairs[kept].source = source.tokens[cell.source].units[level]
        pairs[kept].target = target.tokens[cell.target].units[level]
        pairs[kept].count = <int64_t>(agreed * <float>SCALE)
        kept += agreed > least
    found.size += kept * sizeof(Pair)
    return 0


cdef void _count_jumps(const Sentence* sentence, int64_t[:, :, ::1] totals) noexcept nogil:
    cdef const float* expected
    cdef int64_t* after
    cdef int64_t* into
    cdef int32_t counts[JUMP_KINDS]
    cdef int position, kind
    for position in range(1, sentence.length + 2):
        expected = sentence.trellis.jumps + position * JUMP_KINDS
        after = &totals[0, sentence.tokens[position - 1].jump_class, 0]
        into = &totals[1, sentence.tokens[position].jump_class, 0]
        for kind in range(JUMP_KINDS):
            counts[kind] = <int32_t>(expected[kind] * <float>SCALE)
        for kind in range(JUMP_KINDS):
            after[kind] += counts[kind]
        for kind in range(JUMP_KINDS):
            into[kind] += counts[kind]


@cython.final
cdef class PairCounts:
    """Adds up positive counts by pair, in a hash table that is at most half full."""

    cdef Pair[::1] slots
    cdef size_t used
    cdef int shift

    def __cinit__(self):
        self._allocate(bits=10)

    def add(self, const Pair[::1] pairs):
        cdef Py_ssize_t start = 0
        while start < pairs.shape[0]:
            if 2 * self.used >= <size_t>self.slots.shape[0]:
                self._grow()
            with nogil:
                start = self._add_while_room(pairs, start)

    def to_array(self):
        """Each pair once, in no particular order."""
        cdef Pair[::1] pairs = np.empty(self.used + 1, PAIR)
        cdef Py_ssize_t index, count = 0
        with nogil:
            for index in range(self.slots.shape[0]):
                pairs[count] = self.slots[index]
                count += self.slots[index].count != 0
        return pairs.base[:count]

    cdef _allocate(self, int bits):
        self.slots = aligned_zeros((1 << bits,), PAIR)
        self.shift = 64 - bits
        self.used = 0

    cdef _grow(self):
        cdef const Pair[::1] old = self.slots
        self._allocate(bits=64 - self.shift + 1)
        with nogil:
            self._add_while_room(old, 0)

    cdef inline size_t _home(self, const Pair* pair) noexcept nogil:
        cdef uint64_t key = <uint64_t>pair.source << 32 | pair.target
        key *= 0x9E3779B97F4A7C15ULL
        return (key ^ key >> 32) * 0x9E3779B97F4A7C15ULL >> self.shift

    cdef Py_ssize_t _add_while_room(self, const Pair[::1] pairs, Py_ssize_t start) noexcept nogil:
        """Adds the pairs from `start` on, and returns where it stopped."""
        cdef size_t mask = self.slots.shape[0] - 1
        cdef Pair* slots = &self.slots[0]
        cdef const Pair* pair
        cdef Py_ssize_t index
        cdef size_t at
        for index in range(start, pairs.shape[0]):
            if 2 * self.used > mask:
                return index
            if index + LOOKAHEAD < pairs.shape[0]:
                prefetch(&slots[self._home(&pairs[index + LOOKAHEAD])])
            pair = &pairs[index]
            if not pair.count:
                continue
            at = self._home(pair)
            while slots[at].count and (
                slots[at].source != pair.source or slots[at].target != pair.target
            ):
                at = (at + 1) & mask
            self.used += slots[at].count == 0
            slots[at] = Pair(pair.source, pair.target, slots[at].count + pair.count)
        return pairs.shape[0]
