"""The error for bad input, and the checks of options that raise it."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any


class LexselError(ValueError):
    """A file or an option cannot be used. The message names the cause."""


class EncodingError(LexselError):
    """A file is not in the encoding that was named for it."""


@contextmanager
def encoding_option(name: str) -> Iterator[None]:
    """Points to the right option, where a call has one for each kind of file."""
    try:
        yield
    except EncodingError as error:
        raise LexselError(f"{error} {name}") from None


def check_integer(name: str, value: object, low: int, high: int) -> int:
    """Returns `value` if it is a whole number from `low` to `high`."""
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise LexselError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def check_number(name: str, value: object, low: float, high: float) -> float:
    """Returns `value` if it is a number from `low` to `high`, which NaN never is."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise LexselError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    """Returns `value` if it is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise LexselError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def as_list(items: object) -> list[Any]:
    """Takes one name or path for a list of one, never for a list of its letters."""
    if isinstance(items, str | os.PathLike) or not isinstance(items, Iterable):
        return [items]
    return list(items)
