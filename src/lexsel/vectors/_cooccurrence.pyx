"""Counts co-occurrences one row at a time, by visiting each place where the row's word occurs.

A row's counts fit a dense array that stays in cache, so there is no table of pairs to hash, sort,
merge or spill, and the order of additions does not depend on the threads.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport logf, sqrtf
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from lexsel._buffer cimport Buffer, release, reserve
from lexsel._simd cimport prefetch
from lexsel.vectors._glove cimport Record
from lexsel.vectors._random cimport below, next_random

RECORD = np.dtype([("row", "u4"), ("column", "u4"), ("log_count", "f4"), ("weight", "f4")])

cdef uint32_t BREAK = UINT32_MAX  # Stands before and after each sentence.

cdef enum:
    LOOK_AHEAD = 8
    TOKENS_PER_SIGNAL_CHECK = 1 << 22


cdef class Counter:
    """Indexes a corpus whose word w has the row `rows[w]`. Words beyond `rows` are left out.

    The rows fall into `blocks` runs of `block_size`, and `occurrences` has the count of each.
    """

    cdef uint32_t[::1] text
    cdef int64_t[::1] places, starts  # Row r occurs in `text` at places[starts[r]:starts[r + 1]].
    cdef double[::1] closeness
    cdef uint32_t blocks, block_size
    cdef float x_max

    def __init__(self, corpus, rows, occurrences, blocks, window, x_max):
        self.blocks, self.block_size, self.x_max = blocks, len(occurrences) // blocks, x_max
        self.closeness = 1 / np.arange(1, window + 1)
        self.starts = np.concatenate([[0], np.cumsum(occurrences)])
        self.places = np.zeros(occurrences.sum() + LOOK_AHEAD, np.int64)
        self.text = np.empty(occurrences.sum() + len(corpus) + 1, np.uint32)
        self.index(corpus, rows)

    cdef index(self, corpus, const uint32_t[::1] rows):
        cdef const uint32_t[::1] tokens = corpus.tokens
        cdef const int64_t[::1] offsets = corpus.offsets
        cdef int64_t[::1] filled = np.array(self.starts)
        cdef int64_t sentence, position, size = 1
        cdef uint32_t row
        with nogil:
            self.text[0] = BREAK
            for sentence in range(offsets.shape[0] - 1):
                for position in range(offsets[sentence], offsets[sentence + 1]):
                    if tokens[position] < rows.shape[0]:
                        row = self.text[size] = rows[tokens[position]]
                        self.places[filled[row]] = size
                        filled[row] += 1
                        size += 1
                    if position % TOKENS_PER_SIGNAL_CHECK == 0:
                        with gil:
                            PyErr_CheckSignals()
                self.text[size] = BREAK
                size += 1

    def count(self, uint32_t block, uint64_t seed):
        """The shuffled records of the tiles (block, block), (block, block + 1) and so on."""
        cdef double[::1] counts = np.zeros(self.blocks * self.block_size)
        cdef uint32_t[::1] met = np.empty(len(counts) + 1, np.uint32)
        cdef uint32_t row, first = block * self.block_size
        cdef Buffer found = Buffer(NULL, 0, 0)
        cdef size_t distinct
        try:
            with nogil:
                for row in range(first, first + self.block_size):
                    distinct = self.count_row(row, &counts[0], &met[0])
                    self.record_row(row, &counts[0], &met[0], distinct, &found)
            return self.deal(<Record*>found.data, found.size // sizeof(Record), seed)[block:]
        finally:
            release(&found)

    cdef size_t count_row(self, uint32_t row, double* counts, uint32_t* met) noexcept nogil:
        """Adds up the row's neighbours in `counts`, lists them in `met`, and returns how many."""
        cdef const double* closeness = &self.closeness[0]
        cdef const uint32_t* text = &self.text[0]
        cdef Py_ssize_t window = self.closeness.shape[0]
        cdef size_t distinct = 0
        cdef int64_t n
        for n in range(self.starts[row], self.starts[row + 1]):
            prefetch(text + self.places[n + LOOK_AHEAD] - window)
            prefetch(text + self.places[n + LOOK_AHEAD] + window)
            distinct = _walk(text + self.places[n], -1, closeness, window, counts, met, distinct)
            distinct = _walk(text + self.places[n], +1, closeness, window, counts, met, distinct)
        return distinct

    cdef int record_row(
        self, uint32_t row, double* counts, const uint32_t* met, size_t distinct, Buffer* found
    ) except -1 nogil:
        """Appends a record for each column from the row's block on, and clears `counts`."""
        cdef uint32_t first = row - row % self.block_size
        cdef Record* records = <Record*>reserve(found, distinct * sizeof(Record))
        cdef size_t n, kept = 0
        cdef float count, root
        for n in range(distinct):
            records[kept] = Record(row, met[n], counts[met[n]], 0)
            kept += met[n] >= first
            counts[met[n]] = 0
        for n in range(kept):
            count = records[n].log_count
            root = sqrtf(min(count / self.x_max, <float>1))
            records[n].weight = root * sqrtf(root)  # The power 3/4.
            records[n].log_count = logf(count)
        found.size += kept * sizeof(Record)
        return 0

    cdef list deal(self, const Record* found, size_t size, uint64_t random):
        """Groups records by their column's block, in random order within each."""
        cdef int64_t[::1] ends = np.zeros(self.blocks + 1, np.int64)
        cdef Record[::1] records = np.empty(size, RECORD)
        cdef int64_t* end
        cdef size_t n, tile
        cdef int64_t start = 0
        with nogil:
            for n in range(size):
                ends[found[n].column // self.block_size + 1] += 1
            for tile in range(self.blocks):
                ends[tile + 1] += ends[tile]
            for n in range(size):
                end = &ends[found[n].column // self.block_size]
                records[end[0]] = found[n]
                end[0] += 1
            for tile in range(self.blocks):
                if ends[tile] > start:
                    _shuffle(&records[start], ends[tile] - start, &random)
                start = ends[tile]
        return np.split(records.base, ends.base[:self.blocks - 1])


cdef inline size_t _walk(
    const uint32_t* word,
    int direction,
    const double* closeness,
    Py_ssize_t window,
    double* counts,
    uint32_t* met,
    size_t distinct,
) noexcept nogil:
    cdef Py_ssize_t distance
    cdef uint32_t column
    for distance in range(window):
        word += direction
        column = word[0]
        if column == BREAK:
            break
        met[distinct] = column
        distinct += counts[column] <= 0  # Listed without a branch, which would often be missed.
        counts[column] += closeness[distance]
    return distinct


cdef inline void _shuffle(Record* records, size_t size, uint64_t* random) noexcept nogil:
    cdef size_t n, other
    for n in range(1, size):
        other = below(next_random(random), n + 1)
        records[n], records[other] = records[other], records[n]
