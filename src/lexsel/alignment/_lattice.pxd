from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t


cdef extern from "hmm.h" nogil:
    enum: JUMP_KINDS

    struct Trellis "trellis":
        int rows, columns, stride
        float* cells
        float* nulls
        float* jumps

    struct Kernels "hmm_kernels":
        void (*fill_row)(float*, int, const float*, const int32_t*, int32_t, float) noexcept nogil
        void (*model1)(const Trellis*, float) noexcept nogil
        void (*forward_backward)(const Trellis*, float*, int) noexcept nogil

    const Kernels* hmm_kernels_at(int level)
    int padded(int columns)
    size_t scratch_size(int rows, int columns)


cdef enum:
    SOURCE = 0
    TARGET = 1
    LEVELS = 3
    MAX_WORDS = 2000


cdef struct Word:  # A row of `Forms.describe`.
    uint32_t units[LEVELS]
    int32_t spelling


cdef struct Unit:  # A row of `Parameters.units`.
    float weight, backoff, rarity, null, lean


cdef struct Token:
    uint32_t units[LEVELS]
    float weights[LEVELS]  # What a count at each level is worth when this token explains another,
    float rarities[LEVELS]  # and when it is explained.
    uint16_t earlier[LEVELS]  # The last position before this one with the same unit, or 0.
    const uint32_t* partners[LEVELS]  # The rows of its units.
    const float* counts[LEVELS]
    uint32_t row_lengths[LEVELS]
    uint32_t jump_class
    bint is_proclitic


cdef struct Sentence:
    int length  # Its words are at positions 1 to `length`, between two boundaries.
    Token* tokens
    float* floors
    int32_t* spellings
    Trellis trellis  # A row for each of its own positions.


cdef struct Cell:
    uint16_t source, target


cdef struct Match:  # An entry of a row whose partner is in the other sentence.
    float count
    uint16_t position, level


cdef class Tables:
    cdef const Unit[::1] units
    cdef const int64_t[::1] row_starts
    cdef const uint32_t[::1] partners
    cdef const float[::1] counts
    cdef const uint32_t* first_partner
    cdef const float* first_count
    cdef const float[:, ::1] jumps_after, jumps_into


cdef class Text:
    cdef const Word[::1] words
    cdef const uint32_t[::1] tokens
    cdef const int64_t[::1] offsets


cdef class Lattice:
    cdef Tables tables
    cdef Text source, target
    cdef const Kernels* kernels
    cdef list memory
    cdef Sentence sentences[2]
    cdef uint16_t* last_position
    cdef Match* matches
    cdef float* scratch
    cdef Cell* cells

    cdef void* _allocate(self, size_t size) except NULL
    cdef void load(self, int64_t pair) noexcept nogil
    cdef void run_model1(self) noexcept nogil
    cdef void run_hmm(self, bint count_jumps) noexcept nogil
    cdef int select_cells(self, float least) noexcept nogil


cdef inline float posterior(const Sentence* explained, int row, int column) noexcept nogil:
    return explained.trellis.cells[row * explained.trellis.stride + column]


cdef inline float both_posteriors(
    const Sentence* own, const Sentence* other, int i, int j
) noexcept nogil:
    return posterior(own, i, j) + posterior(other, j, i)
