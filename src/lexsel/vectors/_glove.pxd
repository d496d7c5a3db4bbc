from libc.stdint cimport uint32_t


cdef extern from "glove.h" nogil:
    struct Record "cooccurrence":
        uint32_t row, column
        float log_count, weight
