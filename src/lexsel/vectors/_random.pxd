"""Random numbers for inner loops: SplitMix64 (Steele, Lea and Flood, 2014), seeded by NumPy."""

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t next_random(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = state[0]
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline uint32_t below(uint32_t bits, uint64_t limit) noexcept nogil:
    """Scales random bits into `range(limit)` without dividing."""
    return bits * limit >> 32
