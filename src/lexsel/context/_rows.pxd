from libc.stdint cimport int32_t, uint8_t


cdef extern from "rows.h" nogil:
    ctypedef struct PackedRows:
        const uint8_t* codes
        const float* scales
        size_t width

    ctypedef struct LearnedRows:
        float* values
        float* squares
        size_t width

    struct rows_kernels:
        void sum_packed(const PackedRows*, const int32_t*, const float*, int, float*) nogil
        void sum_learned(const LearnedRows*, const int32_t*, const float*, int, float*) nogil
        void dot_packed(const PackedRows*, const int32_t*, int, const float*, float*) nogil
        void dot_learned(const LearnedRows*, const int32_t*, int, const float*, float*) nogil
        void ascend(
            const LearnedRows*, const int32_t*, const float*, int, const float*, float
        ) nogil
        void softmax(float*, int) nogil

    const rows_kernels* rows_kernels_at(int level)
