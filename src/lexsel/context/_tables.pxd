from libc.stdint cimport int32_t, uint8_t

from lexsel.context._rows cimport PackedRows
from lexsel.context.counts._interpolation cimport CountView
from lexsel.lexicon._lexicon cimport Choices
from lexsel.text._word_index cimport Index, Occurrence, lemma_of, lower_bound

cpdef enum:
    NO_ROW = -1
    MAX_DIM = 512
    MAX_REACH = 32

cdef enum:
    MAX_SECTIONS = 3


cdef struct WindowView:
    const int32_t* form_rows
    const float* row_weights
    const float* far_weights
    const float* near_weights
    int far_reach
    int near_reach
    int sections
    bint is_balanced


cdef struct Terms:
    # The weighted word vectors whose sum is one section of the context vector.
    int count
    int32_t[2 * MAX_REACH] rows
    float[2 * MAX_REACH] weights


cdef struct DenseView:
    WindowView window
    PackedRows words
    PackedRows senses
    const int32_t* candidate_rows
    const int32_t* target_rows
    float context_length


cdef struct SparseView:
    int side
    int32_t entry_count
    const int32_t* offsets
    const int32_t* contexts
    const uint8_t* members
    const float* weights


cdef struct Records:
    int32_t start
    int32_t stop


cdef WindowView view_window(window) except *
cdef SparseView view_sparse(table) except *
cdef void collect_terms(
    const WindowView* window, Occurrence occurrence, Terms* terms
) noexcept nogil


cdef inline Records find_records(
    const SparseView* table, const Index* index, Occurrence occurrence
) noexcept nogil:
    """The records for this entry with this neighbour."""
    if not 0 <= occurrence.entry < table.entry_count:
        return Records(0, 0)
    cdef int32_t context = lemma_of(
        index, (occurrence.first - 1)[0] if table.side < 0 else occurrence.last[1]
    )
    cdef int32_t end = table.offsets[occurrence.entry + 1]
    cdef int32_t start = lower_bound(table.contexts, table.offsets[occurrence.entry], end, context)
    cdef int32_t stop = start
    while stop < end and table.contexts[stop] == context:
        stop += 1
    return Records(start, stop)


cdef class Tables:
    cdef object scorer
    cdef float prior_weight
    cdef int sparse_count, dense_count, counts_count
    cdef SparseView* sparse
    cdef DenseView* dense
    cdef CountView* counts

    cdef void score(
        self, const Index* index, Occurrence occurrence, Choices* choices
    ) noexcept nogil
