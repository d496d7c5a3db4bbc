"""Compiles fitting loops with Numba. Nothing on the query path may import this module."""

from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar, cast

import numba

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compiles `function` on its first call, to run without the GIL, and caches the result."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    # With a read-only install and no home folder there is no place for a cache.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Callable[Arguments, Result], compiled)
