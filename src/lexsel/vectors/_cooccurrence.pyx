"""Counts co-occurrences one row at a time, by visiting each place where the row's word occurs.

A row's counts fit a dense array that stays in cache, so there is no table of pairs to hash or sort.
Each shard of text yields its rows in order, and the same dense array then adds up the shards.
"""

import numpy as np

cimport cython
from libc.math cimport logf, sqrtf
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from lexsel._buffer cimport Buffer, release, reserve
from lexsel._simd cimport prefetch
from lexsel.vectors._glove cimport Record
from lexsel.vectors._random cimport below, next_random

RECORD = np.dtype([("row", "u4"), ("column", "u4"), ("log_count", "f4"), ("weight", "f4")])
CELL = np.dtype([("column", "u4"), ("count", "f4")])

cdef uint32_t BREAK = UINT32_MAX  # Stands between sentences.

cdef enum:
    LOOK_AHEAD = 8


cdef struct Cell:
    # A count of zero opens a row, whose number stands in place of the column.
    uint32_t column
    float count


@cython.final
cdef class _Row:
    """The counts of one row, and a list of the columns that have any."""

    cdef double[::1] counts
    cdef uint32_t[::1] met

    def __init__(self, size_t columns):
        self.counts = np.zeros(columns)
        self.met = np.empty(columns + 1, np.uint32)


cdef inline size_t _add(
    double* counts, uint32_t* met, size_t distinct, uint32_t column, double count
) noexcept nogil:
    met[distinct] = column
    distinct += counts[column] <= 0  # Listed without a branch, which would often be missed.
    counts[column] += count
    return distinct


def count_shard(const uint32_t[::1] text, uint32_t blocks, uint32_t block_size, Py_ssize_t window):
    """The `CELL`s from each row's block on, and where each block of rows starts among them.

    `text` holds rows and breaks. Its first and last `window` serve only as neighbours.
    """
    cdef size_t row_count = blocks * block_size
    cdef uint32_t[::1] starts = np.zeros(row_count + 2, np.uint32)
    cdef uint32_t[::1] places = np.zeros(len(text) + LOOK_AHEAD, np.uint32)
    cdef const double[::1] closeness = 1 / np.arange(1, window + 1)
    # Room for the worst case costs nothing, as pages that stay untouched are never allotted.
    cdef Cell[::1] cells = np.empty((2 * window + 1) * len(text) + 1, CELL)
    cdef int64_t[::1] block_starts = np.zeros(blocks + 1, np.int64)
    cdef _Row sums = _Row(row_count)
    cdef size_t distinct, size = 0
    cdef uint32_t row
    with nogil:
        _index(text, window, starts, places)
        for row in range(row_count):
            distinct = _count_row(
                sums, &text[0], &places[starts[row]], starts[row + 1] - starts[row], closeness
            )
            size += _write_row(sums, distinct, row, row - row % block_size, &cells[size])
            block_starts[row // block_size + 1] = size
    return cells.base[:size], block_starts.base


cdef void _index(
    const uint32_t[::1] text, Py_ssize_t margin, uint32_t[::1] starts, uint32_t[::1] places
) noexcept nogil:
    """Lists where row r occurs in `places[starts[r]:starts[r + 1]]`."""
    cdef Py_ssize_t place, row
    for place in range(margin, text.shape[0] - margin):
        if text[place] != BREAK:
            starts[text[place] + 2] += 1
    for row in range(2, starts.shape[0]):
        starts[row] += starts[row - 1]
    for place in range(margin, text.shape[0] - margin):
        if text[place] != BREAK:
            places[starts[text[place] + 1]] = place
            starts[text[place] + 1] += 1


cdef inline size_t _count_row(
    _Row sums,
    const uint32_t* text,
    const uint32_t* places,
    size_t place_count,
    const double[::1] closeness,
) noexcept nogil:
    """Adds up the neighbours of these places, and returns how many are distinct."""
    cdef Py_ssize_t distance, window = closeness.shape[0]
    cdef double* counts = &sums.counts[0]
    cdef uint32_t* met = &sums.met[0]
    cdef const uint32_t* word
    cdef size_t n, distinct = 0
    cdef int direction
    for n in range(place_count):
        prefetch(text + places[n + LOOK_AHEAD] - window)
        prefetch(text + places[n + LOOK_AHEAD] + window)
        for direction in range(-1, 2, 2):
            word = text + places[n]
            for distance in range(window):
                word += direction
                if word[0] == BREAK:
                    break
                distinct = _add(counts, met, distinct, word[0], closeness[distance])
    return distinct


cdef inline size_t _write_row(
    _Row sums, size_t distinct, uint32_t row, uint32_t first_column, Cell* cells
) noexcept nogil:
    """Moves the sums from `first_column` on into `cells`, and returns how many those fill."""
    cdef size_t n, kept = 1
    cdef uint32_t column
    cells[0] = Cell(row, 0)
    for n in range(distinct):
        column = sums.met[n]
        cells[kept] = Cell(column, sums.counts[column])
        kept += column >= first_column
        sums.counts[column] = 0
    return kept if kept > 1 else 0


def merge_block(
    const Cell[::1] cells,
    const int64_t[:, :] block_starts,
    uint32_t block,
    uint32_t block_size,
    float x_max,
    uint64_t seed,
):
    """Adds up one block of rows over all shards, whose `block_starts` are a row each.

    Returns the shuffled `RECORD`s of its tiles, and where each block of columns starts among them.
    """
    cdef uint32_t row, blocks = block_starts.shape[1] - 1
    cdef int64_t[::1] cursors = np.array(block_starts[:, block])
    cdef const int64_t[::1] stops = np.array(block_starts[:, block + 1])
    cdef _Row sums = _Row(blocks * block_size)
    cdef Buffer found = Buffer(NULL, 0, 0)
    try:
        with nogil:
            for row in range(block * block_size, (block + 1) * block_size):
                _record_row(sums, _merge_row(sums, row, cells, cursors, stops), row, x_max, &found)
        return _deal(<Record*>found.data, found.size // sizeof(Record), blocks, block_size, seed)
    finally:
        release(&found)


cdef inline size_t _merge_row(
    _Row sums, uint32_t row, const Cell[::1] cells, int64_t[::1] cursors, const int64_t[::1] stops
) noexcept nogil:
    cdef double* counts = &sums.counts[0]
    cdef uint32_t* met = &sums.met[0]
    cdef size_t distinct = 0
    cdef Py_ssize_t shard
    cdef int64_t at
    for shard in range(cursors.shape[0]):
        at = cursors[shard]
        if at < stops[shard] and cells[at].column == row:
            at += 1
            while at < stops[shard] and cells[at].count:
                distinct = _add(counts, met, distinct, cells[at].column, cells[at].count)
                at += 1
            cursors[shard] = at
    return distinct


cdef inline int _record_row(
    _Row sums, size_t distinct, uint32_t row, float x_max, Buffer* found
) except -1 nogil:
    """Moves the sums into records."""
    cdef Record* records = <Record*>reserve(found, distinct * sizeof(Record))
    cdef float count, root
    cdef size_t n
    for n in range(distinct):
        count = sums.counts[sums.met[n]]
        sums.counts[sums.met[n]] = 0
        root = sqrtf(min(count / x_max, <float>1))
        records[n] = Record(row, sums.met[n], logf(count), root * sqrtf(root))  # The power 3/4.
    found.size += distinct * sizeof(Record)
    return 0


cdef tuple _deal(
    const Record* found, size_t size, uint32_t blocks, uint32_t block_size, uint64_t random
):
    """Groups records by their column's block, in random order within each."""
    cdef int64_t[::1] starts = np.zeros(blocks + 2, np.int64)
    cdef Record[::1] records = np.empty(size, RECORD)
    cdef int64_t* end
    cdef size_t n, tile
    with nogil:
        for n in range(size):
            starts[found[n].column // block_size + 2] += 1
        for tile in range(blocks):
            starts[tile + 2] += starts[tile + 1]
        for n in range(size):
            end = &starts[found[n].column // block_size + 1]
            records[end[0]] = found[n]
            end[0] += 1
        for tile in range(blocks):
            if starts[tile + 1] > starts[tile]:
                _shuffle(&records[starts[tile]], starts[tile + 1] - starts[tile], &random)
    return records.base, starts.base[:blocks + 1]


cdef inline void _shuffle(Record* records, size_t size, uint64_t* random) noexcept nogil:
    cdef size_t n, other
    for n in range(1, size):
        other = below(next_random(random), n + 1)
        records[n], records[other] = records[other], records[n]
