"""Reads vector files."""

import sys
import warnings
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.files import BLOCK_BYTES, StrPath, open_binary
from lexsel.storage import Origin, require
from lexsel.text._vocabulary import Vocabulary
from lexsel.vectors._rows import RowParser
from lexsel.vectors.formats import OWN_FORMAT, Layout, check_mappable, find_layout, is_own_format

MAX_ROW_BYTES = 8 * BLOCK_BYTES


def read_vectors(
    path: StrPath, format: str | None, limit: int | None, encoding: str, unicode_errors: str
) -> tuple[Vocabulary, NDArray[np.float32], Origin | None]:
    """The first `limit` rows of a file in any of the formats, and their origin if mapped."""
    with open_binary(path) as stream:
        head = stream.read(BLOCK_BYTES)
        if format == "lexsel" or is_own_format(head):
            check_mappable(path)
            return _map_own(path, limit)
        try:
            layout = find_layout(head, format)
            rows = _parse(head, stream, layout, limit or sys.maxsize, _size_on_disk(path))
            words = _decode(rows.words, encoding, unicode_errors)
        except LexselError as error:
            raise LexselError(f"{path}: {error}") from None
    return *_drop_repeats(path, words, rows.matrix()), None


def _size_on_disk(path: StrPath) -> int:
    return Path(path).stat().st_size if Path(path).is_file() else 0


def _map_own(path: StrPath, limit: int | None) -> tuple[Vocabulary, NDArray[np.float32], Origin]:
    with OWN_FORMAT.open(path) as (arrays, _):
        vocabulary, matrix = Vocabulary.from_array(arrays["words"]), arrays["matrix"]
        require(
            matrix.ndim == 2 and len(matrix) == len(vocabulary), "its words do not fit its rows"
        )
    if limit is not None and limit < len(vocabulary):
        return vocabulary.take(np.arange(limit)), matrix[:limit], arrays.origin
    return vocabulary, matrix, arrays.origin


def _parse(head: bytes, stream: IO[bytes], layout: Layout, limit: int, size: int) -> RowParser:
    # A header may lie, so at first the matrix takes no more than the file does.
    room = min(size // (4 * layout.dim), layout.count or limit, limit)
    rows = RowParser(layout.dim, limit, head.count(b"\n", 0, layout.start) + 1, room)
    parse = rows.parse_binary if layout.is_binary else rows.parse_text
    rest = parse(head[layout.start :])
    while len(rows.words) < limit and (block := stream.read(BLOCK_BYTES)):
        if len(rest) > MAX_ROW_BYTES:
            raise LexselError(f"row {len(rows.words) + 1:,} is over {MAX_ROW_BYTES:,} bytes long")
        rest = parse(rest + block)
    if not layout.is_binary:
        rest = parse(rest + b"\n")

    found = len(rows.words)
    if found == limit:
        return rows
    if layout.count not in (None, found):
        raise LexselError(
            f"its header promises {layout.count:,} vectors, but it holds {found:,}; "
            f"copy it again, or read what is there with the option limit={found}"
        )
    if rest.strip():
        raise LexselError(f"{len(rest):,} stray bytes follow its {found:,} vectors")
    return rows


def _decode(raw_words: list[bytes], encoding: str, unicode_errors: str) -> list[str]:
    words: list[str] = []
    try:
        for raw in raw_words:
            words.append(raw.decode(encoding, unicode_errors))
    except LookupError:
        raise LexselError(f"encoding {encoding!r} is not one that Python knows") from None
    except UnicodeError:
        raise LexselError(
            f"row {len(words) + 1:,}: the word {raw[:40]!r} is not {encoding}; name the encoding, "
            "or get past it with unicode_errors='replace' (--unicode-errors replace)"
        ) from None
    return words


def _drop_repeats(
    path: StrPath, words: list[str], matrix: NDArray[np.float32]
) -> tuple[Vocabulary, NDArray[np.float32]]:
    vocabulary = Vocabulary()
    ids = vocabulary.add_all(words)
    if len(vocabulary) == len(words):
        return vocabulary, matrix
    example = words[np.argmax(ids != np.arange(len(ids)))]
    warnings.warn(
        f"{path}: dropped {len(words) - len(vocabulary):,} of its rows for repeating an earlier "
        f"word, such as {example!r}",
        stacklevel=4,
    )
    return vocabulary, matrix[np.unique(ids, return_index=True)[1]]
