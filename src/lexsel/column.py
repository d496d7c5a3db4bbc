"""Arrays that grow with the corpus, and move to disk when they grow large."""

import mmap
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Column:
    """An array that is written once, from start to end. Past `limit` bytes it lives in a file.

    The file has no name, so it is gone when the array is, however the process ends.
    """

    def __init__(self, dtype: DTypeLike, limit: int, folder: Path | None) -> None:
        self._dtype = np.dtype(dtype)
        self._limit = limit
        self._folder = folder
        self._length = 0
        self._held = bytearray()  # Grows in place, where joining the parts would hold them twice.
        self._file: IO[bytes] | None = None

    def __len__(self) -> int:
        return self._length

    def extend(self, values: NDArray[Any]) -> None:
        data = np.ascontiguousarray(values, self._dtype).reshape(-1).view(np.uint8).data
        self._length += values.size
        if self._length * self._dtype.itemsize <= self._limit:
            self._held += data
            return
        # Through a mapping, a full disk would be a fatal signal and not an error.
        with self._writing() as file:
            file.write(self._held)
            file.write(data)
            file.flush()
        self._held.clear()

    def finish(self) -> NDArray[Any]:
        """All the values, for reading only."""
        if self._file is None:
            return np.frombuffer(self._held, self._dtype)
        with self._file as file:
            return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), self._dtype)

    @contextmanager
    def _writing(self) -> Iterator[IO[bytes]]:
        import tempfile  # Too slow for every start-up.

        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
                weakref.finalize(self, _discard, self._file)
            yield self._file
        except OSError as error:
            cause = f"{error.strerror} while spilling; make room there, or name another work_dir"
            raise OSError(error.errno, cause, str(self._folder or tempfile.gettempdir())) from None


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # Closing tries once more to write what a full disk refused.
        file.close()
