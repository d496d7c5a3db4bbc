"""Turns nested dataclasses into JSON and named arrays, and back."""

from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, TypeAlias, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from lexsel.storage import Arrays, fingerprint, require
from lexsel.text._vocabulary import Vocabulary

_Stored: TypeAlias = dict[str, tuple[str, NDArray[Any]]]  # Named arrays, by their content.

_ELEMENTS: dict[object, type[np.generic]] = {
    NDArray[np.uint8]: np.uint8,
    NDArray[np.uint16]: np.uint16,
    NDArray[np.int32]: np.int32,
    NDArray[np.int64]: np.int64,
    NDArray[np.float32]: np.float32,
}


def flatten(value: Any, name: str) -> tuple[Any, dict[str, NDArray[Any]]]:
    """JSON for `value`, with names in place of arrays; and those arrays, equal ones only once."""
    arrays: _Stored = {}
    return _flatten(value, name, arrays), dict(arrays.values())


def _flatten(value: Any, name: str, arrays: _Stored) -> Any:
    if isinstance(value, np.ndarray):
        return arrays.setdefault(fingerprint(value), (name, value))[0]
    if isinstance(value, Vocabulary):
        return _flatten(value.to_array(), name, arrays)
    if is_dataclass(value):
        value = {member.name: getattr(value, member.name) for member in fields(value)}
    if isinstance(value, dict):
        return {key: _flatten(item, f"{name}.{key}", arrays) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_flatten(item, f"{name}.{index}", arrays) for index, item in enumerate(value)]
    return value


def rebuild(kind: Any, tree: Any, arrays: Arrays) -> Any:
    """The inverse of `flatten`, which checks each value against its field's type."""
    origin, parameters = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if tree is None else rebuild(parameters[0], tree, arrays)
    if dtype := _ELEMENTS.get(kind):
        array = arrays[tree]
        is_flat = array.ndim == 1 or (array.ndim == 2 and tree.endswith(".codes"))
        require(is_flat and np.can_cast(array.dtype, dtype), f"{tree} has the wrong type")
        return array.astype(dtype, copy=False)
    if kind is Vocabulary:
        return Vocabulary.from_array(arrays[tree])
    if isinstance(kind, type) and is_dataclass(kind):
        stored = [member for member in fields(kind) if member.name in tree]  # Others have defaults.
        return kind(**{f.name: rebuild(f.type, tree[f.name], arrays) for f in stored})
    if origin is dict:
        return {key: rebuild(parameters[1], item, arrays) for key, item in dict(tree).items()}
    if origin is tuple:
        return tuple(rebuild(parameters[0], item, arrays) for item in tree)
    require(isinstance(tree, int | float if kind is float else kind), f"{tree!r} is out of place")
    return tree
