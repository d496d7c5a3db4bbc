"""The formats of vector files, and how to tell them apart."""

import codecs
import re
import statistics
from dataclasses import dataclass
from itertools import takewhile

from lexsel.errors import LexselError
from lexsel.files import StrPath, format_suffix, is_compressed, is_stream
from lexsel.storage import Format

FORMATS = ("lexsel", "text", "binary", "glove")
OWN_FORMAT = Format("vectors", 1)
MAX_DIM = 65_536

_FORMAT_OF_SUFFIX = {".bin": "binary", ".txt": "text", ".vec": "text"}
_OTHER_FILES = {
    (b"\xba\x16\x4f\x2f",): "a fastText model; use the .vec file that comes with it",
    (b"PK\x03\x04",): "a zip archive; unpack it first",
    (b"\x93NUMPY",): "a NumPy array, which has no words; pass it to Vectors(words, matrix)",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "a pickle, such as a gensim model; export it with gensim's save_word2vec_format"
    ),
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "UTF-16 text; save it as UTF-8",
}
_HEADER = re.compile(rb"\s*(\d{1,30}) +(\d{1,30})[ \t\r]*(\n|\Z)")
_NUMBER = re.compile(rb"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?|[-+]?(nan|inf)")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_BARE_RETURN = re.compile(rb"[^\n]*?\d ?\r[^\r\n]")
_TAB_AFTER_WORD = re.compile(rb"[^\t ]++\t[-+]?\.?\d")
_SAMPLE_LINES = 20


@dataclass(frozen=True)
class Layout:
    """What the start of another tool's file says about its rows."""

    is_binary: bool
    dim: int
    count: int | None
    start: int


def format_for(path: StrPath, format: str | None) -> str:
    """The format to write: the one asked for, or else the one that the name suggests."""
    format = format or _FORMAT_OF_SUFFIX.get(format_suffix(path), "lexsel")
    if format == "lexsel":
        check_mappable(path)
    return format


def check_mappable(path: StrPath) -> None:
    if is_compressed(path) or is_stream(path):
        raise LexselError(
            f"{path}: lexsel's own format is memory-mapped, so it must be an uncompressed file, "
            "unlike the formats text and binary"
        )


def is_own_format(head: bytes) -> bool:
    """Whether a file starts as safetensors does: a short 64-bit length, then JSON."""
    return head[4:10] == b'\0\0\0\0{"'


def find_layout(head: bytes, format: str | None) -> Layout:
    """Reads the header, if any, and works out the format unless it is given."""
    for signatures, description in _OTHER_FILES.items():
        if head.startswith(signatures):
            raise LexselError(f"it is {description}")
    if format is None and _BARE_RETURN.match(head):
        raise LexselError("its lines end in a carriage return alone; save it with line feeds")
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    header = None if format == "glove" else _HEADER.match(head, start)
    if header:
        start = header.end()
    elif format in ("text", "binary"):
        raise LexselError("line 1 is not a header of two numbers, as the word2vec formats have")

    lines = head[start:].split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    rows = list(filter(bytes.strip, lines))
    if format is None and rows and all(map(_TAB_AFTER_WORD.match, rows)):
        raise LexselError("it has a tab after each word; the text formats separate with spaces")
    widths = [_count_numbers(row) for row in rows]
    if header:
        dim = _check_dim(int(header[2]))
        return Layout((format or _guess(head, widths, dim)) == "binary", dim, int(header[1]), start)
    if not (dim := statistics.mode(widths or [0])):
        raise LexselError(
            "it holds no vectors: expected lines of a word and numbers, with spaces between"
        )
    return Layout(False, _check_dim(dim), None, start)


def _check_dim(dim: int) -> int:
    if not 1 <= dim <= MAX_DIM:
        raise LexselError(f"it has {dim:,} dimensions, and lexsel reads from 1 to {MAX_DIM:,}")
    return dim


def _guess(head: bytes, widths: list[int], dim: int) -> str:
    """Tells word2vec's two formats apart. Faulty text counts as text, to get its message."""
    if len(widths) > 1 and min(widths) > dim:
        raise LexselError(
            f"its header says {dim} dimensions, but its rows have {min(widths)} numbers; "
            "if the words do end in numbers, name the format, text"
        )
    if widths and widths[0] >= dim:
        return "text"
    beginning, _ = codecs.utf_8_decode(head[:4096], "replace")  # Spares a character cut in two.
    return "binary" if _NOT_TEXT.search(beginning) else "text"


def _count_numbers(line: bytes) -> int:
    """How many numbers end a line, after at least one field for the word."""
    fields = [field for field in line.rstrip().split(b" ")[1:] if field]
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(fields)))
