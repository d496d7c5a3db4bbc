"""Decides which build of the vector kernels runs."""

import os

from lexsel.errors import LexselError


cdef extern from "dispatch.h":
    int best_level()


cdef tuple _available = ("baseline", "avx2", "avx512")[:best_level() + 1]
cdef int _level = 0


cdef int active_level() noexcept nogil:
    return _level


def available():
    """The levels that this CPU can run, slowest first."""
    return _available


def active():
    """The level in use."""
    return _available[_level]


def use(name):
    """Switches every kernel to one level."""
    global _level
    if name not in _available:
        raise LexselError(
            f"LEXSEL_SIMD is {name!r}, but this CPU runs only: {', '.join(_available)}"
        )
    _level = _available.index(name)


use(os.environ.get("LEXSEL_SIMD", "").lower() or _available[best_level()])
