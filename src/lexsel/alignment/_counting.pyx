"""Expected counts, in fixed point: their sums are exact, and so the same in any order."""

import numpy as np

from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint32_t

from lexsel._buffer cimport Buffer, release, reserve
from lexsel._tally cimport Count, KeyCounts
from lexsel.alignment._lattice cimport (
    JUMP_KINDS, LEVELS, SOURCE, TARGET, Cell, Lattice, Sentence, posterior,
)

cdef enum:
    SCALE = 1 << 20
    BATCH_BYTES = 32_768  # Links are added up in batches, so that their cache misses overlap.

ONE = SCALE
"""The fixed-point count of one certain link."""

# Smaller counts would be most of the table, and matter only in very long sentences.
cdef float LEAST_COUNT = 0.01

# Seen as a tally's `COUNT`, its two units are the key.
PAIR = np.dtype([("source", np.uint32), ("target", np.uint32), ("count", np.int64)])


cdef struct Pair:
    uint32_t source, target
    int64_t count


def expected_counts(Lattice lattice not None, const int64_t[::1] pairs, bint is_hmm):
    """The E step over some sentence pairs: a `PAIR` for each pair of units, and the jump counts.

    A link counts as the geometric mean of its two posteriors, so the directions learn to agree.
    Their product would starve whatever starts out unlikely, and lose true pairs for good.
    """
    cdef int64_t[:, :, ::1] jumps = np.zeros(
        (2, lattice.tables.jumps_after.shape[0], JUMP_KINDS), np.int64
    )
    cdef int level = 0 if is_hmm else LEVELS - 1
    cdef Buffer found = Buffer(NULL, 0, 0)
    cdef KeyCounts totals = KeyCounts()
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
                if found.size >= BATCH_BYTES or index == pairs.shape[0] - 1:
                    totals.add_all(<const Count*>found.data, found.size // sizeof(Count))
                    found.size = 0
        return totals.to_array().view(PAIR), jumps.base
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
