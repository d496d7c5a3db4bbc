"""Reads users' files, compressed or not, and writes ours without risking the old ones."""

import codecs
import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Literal, TypeAlias, cast

from lexsel.errors import EncodingError, LexselError

StrPath: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = StrPath | Iterable[StrPath]

ENCODING = "utf-8-sig"  # UTF-8, with or without the byte order mark that Windows programs write.
BLOCK_BYTES = 2 << 20
TEMPORARY_PREFIX = ".lexsel-"


@contextmanager
def open_binary(path: StrPath) -> Iterator[IO[bytes]]:
    """Opens a plain, gzip, bzip2, xz or zstd file for reading; "-" is standard input."""
    from xopen import xopen  # Too slow for every start-up.

    with xopen(os.fspath(path), "rb", threads=0) as stream, explaining_damage(path):
        yield stream


@contextmanager
def explaining_damage(path: StrPath) -> Iterator[None]:
    """Reports a decompressor's error as damage to this file."""
    try:
        yield
    except Exception as error:
        if _is_from_decompressor(error):
            raise LexselError(f"{path} cannot be decompressed: {error}") from error
        raise


def _is_from_decompressor(error: Exception) -> bool:
    # The decompressors share no base class, and those that raise OSError set no errno.
    if isinstance(error, OSError):
        return error.errno is None
    names = ("EOFError", "LZMAError", "ZstdError", "IsalError", "error")
    return type(error).__name__ in names


def read_blocks(path: StrPath, encoding: str = ENCODING, *, eager: bool = False) -> Iterator[str]:
    """Yields a file's text in large blocks of whole lines, each closed by a line feed.

    Nothing else ends a line, so that a stray control character cannot shift parallel text.
    With `eager`, lines come as soon as a pipe or terminal has them.
    """
    with open_binary(path) as stream:
        read = cast(BufferedIOBase, stream).read1 if eager else stream.read
        yield from decode_blocks(read, path, encoding)


def decode_blocks(read: Callable[[int], bytes], name: StrPath, encoding: str) -> Iterator[str]:
    """`read_blocks` for a stream that is already open."""
    try:
        "".encode(encoding)  # Unlike the look-up below, this refuses codecs such as base64.
    except LookupError:
        raise LexselError(f"encoding {encoding!r} is not one that Python knows") from None
    decoder = codecs.getincrementaldecoder(encoding)()
    lines_read = 0
    open_line: list[str] = []
    at_end = False
    while not at_end:
        data = read(BLOCK_BYTES)
        at_end = not data
        try:
            text = decoder.decode(data, final=at_end)
        except UnicodeError as error:
            raise _wrong_encoding(name, encoding, lines_read, error) from None
        cut = text.rfind("\n") + 1
        if cut:
            lines_read += text.count("\n")
            yield "".join([*open_line, text[:cut]])
            open_line.clear()
        open_line.append(text[cut:])
    if any(open_line):
        yield "".join([*open_line, "\n"])


def _wrong_encoding(path: StrPath, encoding: str, lines: int, error: UnicodeError) -> LexselError:
    if isinstance(error, UnicodeDecodeError):
        lines += error.object[: error.start].decode(error.encoding, "ignore").count("\n")
    return EncodingError(
        f"{path}, line {lines + 1}: the text is not {encoding.removesuffix('-sig')}; "
        "save it as UTF-8, or name its encoding with the encoding option"
    )


def read_lines(path: StrPath, encoding: str = ENCODING) -> Iterator[str]:
    """Yields a file's lines without their LF or CRLF."""
    for block in read_blocks(path, encoding):
        yield from block.replace("\r\n", "\n").split("\n")[:-1]


def check_readable(path: StrPath) -> None:
    """Raises the OSError that reading would, before a long job gets that far."""
    if os.fspath(path) != "-" and not Path(path).is_fifo():  # Opening a pipe would use it up.
        Path(path).open("rb").close()


def check_writable(path: StrPath) -> None:
    """Raises the OSError that saving would, before a long job has run."""
    if not is_stream(path):
        _create_sibling(path).unlink()


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yields a temporary path, and renames it to `path` once it is whole and on disk.

    A crash leaves the earlier file as it was, and a process that has it mapped is undisturbed.
    """
    if is_stream(path):
        yield Path(path)
        return
    target = Path(path).resolve()
    temporary = _create_sibling(path)
    try:
        mode = (target if target.exists() else temporary).stat().st_mode
        yield temporary
        with temporary.open("rb") as written:
            os.fsync(written.fileno())
        temporary.chmod(mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def remove_unfinished(folder: Path, suffix: str) -> None:
    """Removes what `replacing` left of files with this suffix when its process was killed."""
    for path in folder.glob(f"{TEMPORARY_PREFIX}*{suffix}"):
        path.unlink(missing_ok=True)


@contextmanager
def create_binary(path: StrPath) -> Iterator[IO[bytes]]:
    """Opens a file to write by rename, compressed if its name says so; "-" is standard output."""
    from xopen import xopen

    mode: Literal["ab", "wb"] = "ab" if is_stream(path) else "wb"  # As in `-o /dev/stdout >> log`.
    with replacing(path) as temporary, xopen(os.fspath(temporary), mode, threads=0) as stream:
        yield stream


def is_stream(path: StrPath) -> bool:
    """Whether `path` is a device, a pipe or an open descriptor, which a rename would destroy."""
    name = os.fspath(path)
    if name in ("-", "/dev/stdout", "/dev/stderr") or name.startswith(("/dev/fd/", "/proc/")):
        return True
    return Path(path).is_char_device() or Path(path).is_fifo()


def is_compressed(path: StrPath) -> bool:
    return Path(path).suffix in (".gz", ".bz2", ".xz", ".zst")


def format_suffix(path: StrPath) -> str:
    """The ending that tells a file's format, in lower case: ".tmx" for "memory.TMX.gz"."""
    return Path(Path(path).stem if is_compressed(path) else path).suffix.lower()


def _create_sibling(path: StrPath) -> Path:
    target = Path(path).resolve()
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    # The suffix stays, because it chooses the compression.
    sibling = target.with_name(f"{TEMPORARY_PREFIX}{os.urandom(6).hex()}{Path(path).suffix}")
    try:
        sibling.touch(exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    return sibling
