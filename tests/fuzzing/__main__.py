"""Fuzzes one parser with Atheris: python -m tests.fuzzing TARGET [libFuzzer's options]."""

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["lexsel"]):
    from lexsel import LexselError, storage
    from tests.fuzzing.targets import TARGETS

SEEDS = [
    b"2 2\nice cream 1 2e-3\ntea -3 4.5\n",
    b"sun 1 2\r\nmoon 3 4\r\n",
    b"2 1\na " + struct.pack("<f", 1) + b"\nb " + struct.pack("<f", 2),
    "L’homme's wet bank, 1,000.5 https://a.org/b cafe\u0301 ﬁn 👩‍🔬".encode(),
    bytes(range(60)),
]


def copy_arrays(header, data, cut=storage._cut_arrays):
    """AddressSanitizer guards the ends of heap blocks, but not those of arrays in a mapping."""
    return storage.MappedArrays({name: a.copy() for name, a in cut(header, data).items()})


def main():
    target = TARGETS[sys.argv.pop(1)]
    storage._cut_arrays = copy_arrays
    os.fsync = lambda descriptor: None
    with TemporaryDirectory() as folder:
        for number, seed in enumerate(SEEDS):
            Path(folder, str(number)).write_bytes(seed)

        def feed(data):
            with suppress(LexselError):
                target(data, Path(folder, "input"))

        atheris.Setup([*sys.argv, folder], feed)
        atheris.Fuzz()


main()
