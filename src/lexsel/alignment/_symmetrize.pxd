from libc.stdint cimport uint8_t, uint16_t

from lexsel.alignment._lattice cimport MAX_WORDS, Cell


cdef enum Method:  # In the order of `METHODS`.
    POSTERIOR, FORWARD, REVERSE, INTERSECT, UNION, GROW_DIAG_FINAL_AND


cdef struct Choices:
    # The words of one sentence, at positions 1 to `length`, each with at most one link.
    int length
    uint16_t partner[MAX_WORDS + 2]  # A position in the other sentence, or 0.
    uint8_t is_kept[MAX_WORDS + 2]  # Whether that link is part of the result.
    uint8_t is_linked[MAX_WORDS + 2]  # Whether any link of the result touches the word.


cdef int combine(Method method, Choices* source, Choices* target, Cell* links) noexcept nogil
