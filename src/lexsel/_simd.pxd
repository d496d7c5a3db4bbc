cdef extern from "dispatch.h" nogil:
    enum: CACHE_LINE
    void prefetch(const void* address)


cdef int active_level() noexcept nogil
