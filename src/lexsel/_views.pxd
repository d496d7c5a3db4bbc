"""The data of C-contiguous arrays, with their type checked. The caller keeps the array alive."""

from libc.stdint cimport int32_t, uint8_t


cdef inline const int32_t* int32_data(const int32_t[::1] array) noexcept:
    return &array[0] if array.shape[0] else NULL


cdef inline const uint8_t* uint8_data(const uint8_t[::1] array) noexcept:
    return &array[0] if array.shape[0] else NULL


cdef inline const float* float_data(const float[::1] array) noexcept:
    return &array[0] if array.shape[0] else NULL
