"""Options that several commands share."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, check_writable, is_stream


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: one for each core")


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", default=ENCODING, help="of the input (default: UTF-8)")


def add_quiet(parser: ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Fails before the work if an output cannot be written, or would replace another file."""
    taken = {Path(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        check_writable(path)
        if not is_stream(path) and Path(path).resolve() in taken:
            raise LexselError(f"{path} is named twice; give each output a file of its own")
        taken.add(Path(path).resolve())
