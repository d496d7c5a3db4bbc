"""Writes vector files."""

import re

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.files import BLOCK_BYTES, StrPath, create_binary
from lexsel.parallel import spans
from lexsel.text._vocabulary import Vocabulary
from lexsel.vectors._rows import print_text
from lexsel.vectors.formats import OWN_FORMAT

_UNFIT_FOR_TEXT = re.compile(r"[\n\ud800-\udfff]| \Z|\A\Z")
_UNFIT_FOR_BINARY = re.compile(r"[\n\ud800-\udfff ]|\A\r|\A\Z")


def write_vectors(
    path: StrPath, format: str, vocabulary: Vocabulary, matrix: NDArray[np.float32]
) -> None:
    if format == "lexsel":
        OWN_FORMAT.save(path, {"words": vocabulary.to_array(), "matrix": matrix}, {})
        return
    is_binary = format == "binary"
    for word in filter((_UNFIT_FOR_BINARY if is_binary else _UNFIT_FOR_TEXT).search, vocabulary):
        raise LexselError(
            f"{path}: the {format} format cannot hold the word {word!r}; the lexsel format can"
        )
    words = [word.encode() for word in vocabulary]
    print_rows = _print_binary if is_binary else print_text
    with create_binary(path) as stream:
        if format != "glove":
            stream.write(b"%d %d\n" % matrix.shape)
        for start, stop in spans(len(words), 1 + BLOCK_BYTES // (4 * matrix.shape[1])):
            stream.write(print_rows(words[start:stop], matrix[start:stop]))


def _print_binary(words: list[bytes], matrix: NDArray[np.float32]) -> bytes:
    return b"".join(b"%b %b\n" % (word, row.data) for word, row in zip(words, matrix, strict=True))
