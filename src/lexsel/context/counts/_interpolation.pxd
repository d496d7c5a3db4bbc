from libc.stdint cimport int32_t, uint8_t

from lexsel.lexicon._lexicon cimport Choices
from lexsel.text._word_index cimport Index, Occurrence


cdef struct ListsView:
    int32_t group_count
    const int32_t* group_offsets
    const int32_t* contexts
    const int32_t* item_offsets


cdef struct SubstitutesView:
    int32_t entry_count
    const int32_t* entry_groups
    ListsView lists
    const int32_t* contexts
    const float* weights
    bint replace_own
    int32_t enough


cdef struct CountView:
    ListsView pairs
    const uint8_t* members
    const int32_t* counts
    SubstitutesView substitutes
    float smoothing


cdef CountView view_counts(table) except *
cdef void interpolate_counts(
    const CountView* table, const Index* index, Occurrence occurrence, Choices* choices
) noexcept nogil
