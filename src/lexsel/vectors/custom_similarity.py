"""Compiles a caller's similarity function into one that the native H1/H2 loop can call."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numba
from numba import types

from lexsel.errors import LexselError

_VECTOR = types.Array(types.float32, 1, "C", readonly=True)
_POINTER = types.CPointer(types.float32)


@lru_cache(maxsize=64)
def compile_similarity(function: Callable[..., Any]) -> Any:
    """A Numba C callback that takes two pointers and a length, and gives NaN if `function` raises.

    A function that is compiled already keeps its own options, and so may do without bounds checks.
    """
    options = getattr(function, "targetoptions", {"boundscheck": True})
    try:
        compiled = numba.jit(types.float32(_VECTOR, _VECTOR), **(options | {"nopython": True}))(
            getattr(function, "py_func", function)
        )
    except (numba.core.errors.NumbaError, TypeError, ImportError) as error:
        raise LexselError(
            "similarity must be a function from two read-only float32 vectors to a number, "
            f"which Numba can compile: {error}"
        ) from error

    def callback(sense: Any, context: Any, dim: int) -> Any:
        try:
            return compiled(numba.carray(sense, dim), numba.carray(context, dim))
        except Exception:  # No exception can cross C.
            return math.nan

    return numba.cfunc(types.float32(_POINTER, _POINTER, types.intp))(callback)
