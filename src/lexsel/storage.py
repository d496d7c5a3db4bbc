"""The container of all our own formats: one safetensors file, checksummed and memory-mapped."""

import json
import mmap
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from xxhash import xxh3_64, xxh3_128

from lexsel.errors import LexselError
from lexsel.files import StrPath, check_readable, is_stream, replacing

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

_DTYPES = {"I8": "i1", "I16": "<i2", "I32": "<i4", "I64": "<i8", "F16": "<f2", "F32": "<f4"}
_DTYPES |= {"U8": "u1", "U16": "<u2", "U32": "<u4", "U64": "<u8", "F64": "<f8"}
_CODES = {np.dtype(dtype): code for code, dtype in _DTYPES.items()}
_LENGTH_BYTES = 8
_SLICE_BYTES = 64 << 20  # So that Ctrl-C is heard, however large an array is.
_DAMAGE = (LookupError, TypeError, ValueError, OverflowError, RecursionError)


class Origin(NamedTuple):
    """The file that an object was loaded from, which a pickle can name in place of the data."""

    path: Path
    checksum: str

    def is_unchanged(self) -> bool:
        try:
            return bool(_description(_map(self.path)[0])["checksum"] == self.checksum)
        except (OSError, *_DAMAGE):
            return False


class MappedArrays(dict[str, NDArray[Any]]):
    origin: Origin


@lru_cache(maxsize=8)
def reopen(load: Callable[..., Any], origin: Origin, *options: object) -> Any:
    """Unpickles by loading, once in each process however many tasks carry the pickle."""
    loaded = load(origin.path, *options) if origin.path.exists() else None
    if loaded is None or loaded.origin != origin:
        raise LexselError(
            f"a pickle refers to {origin.path}, which is missing here or has changed; "
            "put the same file at that path on every machine"
        )
    return loaded


@dataclass(frozen=True)
class Format:
    """A kind of file, and the version of it that this release writes."""

    kind: str
    version: int

    def save(self, path: StrPath, arrays: Arrays, metadata: Mapping[str, Any]) -> None:
        """Writes arrays and JSON metadata by rename."""
        arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        description = {"kind": self.kind, "version": self.version, "metadata": metadata}
        description["checksum"] = _checksum(arrays, description)
        if is_stream(path):
            raise LexselError(f"{path}: a lexsel {self.kind} file cannot go to a device or pipe")
        with replacing(path) as temporary:
            try:
                _write(temporary, arrays, description)
            except OSError as error:
                raise OSError(error.errno, error.strerror, os.fspath(path)) from None

    @contextmanager
    def open(self, path: StrPath) -> Iterator[tuple[MappedArrays, dict[str, Any]]]:
        """Yields a file's read-only arrays, which outlive the block, and its metadata.

        A checksum proves nothing about indices, so check those inside the block: a missing key, a
        wrong type or a failed `require` there is reported as damage to the file.
        """
        check_readable(path)
        try:
            with safe_open(path, "numpy"):  # Checks every shape and offset of the header.
                header, data = _map(path)  # All from one opening, in case the file is replaced.
            description = _description(header)
            kind, version = description["kind"], int(description["version"])
        except (SafetensorError, OSError, *_DAMAGE) as error:
            raise LexselError(
                f"{path} is not a lexsel {self.kind} file, or is damaged ({error})"
            ) from None
        if kind != self.kind:
            raise LexselError(f"{path} is a lexsel {kind} file, not a {self.kind} file")
        if version > self.version:
            raise LexselError(
                f"{path} has format version {version}, and this lexsel reads up to "
                f"{self.version}; upgrade lexsel"
            )
        try:
            arrays = _cut_arrays(header, data)
            checksum = description.pop("checksum")
            require(checksum == _checksum(arrays, description), "its checksum does not match")
            arrays.origin = Origin(Path(path).resolve(), checksum)
            yield arrays, description["metadata"]
        except _DAMAGE as error:
            reason = f"{error} is missing" if isinstance(error, KeyError) else error
            raise LexselError(f"{path} is damaged: {reason}") from None


def require(condition: object, problem: str) -> None:
    """Rejects stored data that native code could not safely read."""
    if not condition:
        raise LexselError(problem)


def require_indices(name: str, indices: NDArray[Any], limit: int) -> None:
    """Rejects indices outside `range(limit)`."""
    is_inside = indices.size == 0 or (indices.min() >= 0 and indices.max() < limit)
    require(is_inside, f"{name} point outside their table")


def require_offsets(name: str, offsets: NDArray[Any], groups: int, items: int) -> None:
    """Rejects offsets that do not cut `items` items into `groups` consecutive groups."""
    spans_all = offsets.shape == (groups + 1,) and offsets[0] == 0 and offsets[-1] == items
    require(spans_all and np.all(offsets[:-1] <= offsets[1:]), f"{name} do not fit their table")


def _write(path: Path, arrays: Arrays, description: Mapping[str, Any]) -> None:
    # The safetensors library would write in one call, and to a file that a kill leaves behind.
    names = sorted(arrays, key=lambda name: (-arrays[name].itemsize, name))  # Keeps all aligned.
    header: dict[str, Any] = {"__metadata__": {"lexsel": json.dumps(description)}}
    end = 0
    for name in names:
        array, start = arrays[name], end
        end += array.nbytes
        layout = {"dtype": _CODES[array.dtype], "shape": array.shape}
        header[name] = layout | {"data_offsets": (start, end)}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % _LENGTH_BYTES)
    with path.open("wb") as file:
        file.write(len(text).to_bytes(_LENGTH_BYTES, "little") + text)
        for data in chain.from_iterable(_slices(arrays[name]) for name in names):
            if file.write(data) == _SLICE_BYTES:
                os.fsync(file.fileno())


def _slices(array: NDArray[Any]) -> Iterator[memoryview]:
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
    return (data[start : start + _SLICE_BYTES] for start in range(0, len(data), _SLICE_BYTES))


def _map(path: StrPath) -> tuple[dict[str, Any], NDArray[np.uint8]]:
    """A file's header and its data."""
    # The safetensors library would copy the arrays, and processes could not share them.
    with Path(path).open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    data_start = _LENGTH_BYTES + int.from_bytes(mapped[:_LENGTH_BYTES], "little")
    data = np.frombuffer(mapped, np.uint8, offset=data_start)
    return json.loads(mapped[_LENGTH_BYTES:data_start]), data


def _description(header: dict[str, Any]) -> Any:
    return json.loads(header["__metadata__"]["lexsel"])


def _cut_arrays(header: dict[str, Any], data: NDArray[np.uint8]) -> MappedArrays:
    arrays = MappedArrays()
    for name, entry in header.items():
        if name != "__metadata__":
            values = data[slice(*entry["data_offsets"])].view(_DTYPES[entry["dtype"]])
            arrays[name] = values.reshape(entry["shape"])
    return arrays


def fingerprint(array: NDArray[Any]) -> str:
    """The same for equal arrays, and for no others in practice."""
    digest = xxh3_128(f"{array.dtype.str}{array.shape}".encode())
    for data in _slices(array):
        digest.update(data)
    return digest.hexdigest()


def _checksum(arrays: Arrays, description: Mapping[str, Any]) -> str:
    digest = xxh3_64(json.dumps(description).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
        for data in _slices(array):
            digest.update(data)
    return digest.hexdigest()
