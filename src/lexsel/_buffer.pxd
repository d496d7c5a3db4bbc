"""A growing run of bytes for code that holds no GIL. Zeroed memory is an empty buffer."""

from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy


cdef struct Buffer:
    char* data
    size_t size
    size_t capacity


cdef inline char* reserve(Buffer* buffer, size_t extra) except NULL nogil:
    """Makes room for `extra` more bytes and returns where they go. The size does not change."""
    cdef size_t capacity
    cdef char* data
    if buffer.size + extra >= buffer.capacity:
        capacity = 2 * (buffer.size + extra) + 64
        data = <char*>realloc(buffer.data, capacity)
        if data == NULL:
            with gil:
                raise MemoryError()
        buffer.data = data
        buffer.capacity = capacity
    return buffer.data + buffer.size


cdef inline int append(Buffer* buffer, const void* source, size_t size) except -1 nogil:
    memcpy(reserve(buffer, size), source, size)
    buffer.size += size
    return 0


cdef inline void release(Buffer* buffer) noexcept nogil:
    free(buffer.data)
    buffer.data = NULL
    buffer.size = buffer.capacity = 0


cdef inline bytearray contents(const Buffer* buffer):
    """A copy that NumPy can view."""
    return PyByteArray_FromStringAndSize(buffer.data, buffer.size)
