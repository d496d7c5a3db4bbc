"""The few kinds of table that every method emits, and that one query kernel reads."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.context._tables import MAX_DIM, MAX_REACH, NO_ROW
from lexsel.context.counts.tables import CountTable
from lexsel.lexicon.lexicon import Lexicon
from lexsel.parallel import spans
from lexsel.storage import require, require_indices, require_offsets

DIM_MULTIPLE = 32
_CODE_CENTRE = 7.5
# Sixteen even steps fit a bell curve best when they are a third of its deviation apart.
_STEPS_PER_DEVIATION = 3.0
ROWS_PER_BLOCK = 1024  # So that the temporary arrays stay in cache.


@dataclass(frozen=True)
class PackedMatrix:
    """Rows of four bits a value, each with a scale. csrc/rows.h gives the layout."""

    codes: NDArray[np.uint8]
    scales: NDArray[np.float32]

    @classmethod
    def pack(cls, matrix: NDArray[np.float32]) -> "PackedMatrix":
        blocks = (matrix[start:stop] for start, stop in spans(len(matrix), ROWS_PER_BLOCK))
        return cls.pack_blocks(blocks, *matrix.shape)

    @classmethod
    def pack_blocks(
        cls, blocks: Iterable[NDArray[np.float32]], rows: int, width: int
    ) -> "PackedMatrix":
        """Packs a matrix that comes `ROWS_PER_BLOCK` rows at a time."""
        codes, scales = np.empty((rows, width // 2), np.uint8), np.empty(rows, np.float32)
        for (start, stop), block in zip(spans(rows, ROWS_PER_BLOCK), blocks, strict=True):
            codes[start:stop], scales[start:stop] = _quantize(block)
        return cls(codes, scales)

    def unpack(self) -> NDArray[np.float32]:
        levels = np.hstack([self.codes & 15, self.codes >> 4]) - np.float32(_CODE_CENTRE)
        return np.asarray(levels * self.scales[:, None], np.float32)

    @property
    def width(self) -> int:
        return 2 * int(self.codes.shape[1])

    def __len__(self) -> int:
        return len(self.scales)

    def __post_init__(self) -> None:
        require(self.codes.ndim == 2 and len(self.codes) == len(self), "rows lack scales")
        require(self.width % DIM_MULTIPLE == 0 < self.width, "rows have an odd width")
        _require_moderate("scales", self.scales)


@dataclass(frozen=True)
class Window:
    """How the words around an occurrence add up to a context vector.

    The first section is the whole window, weighted by word and by distance. With `near_weights`,
    a section of the nearest words to the left and one of those to the right follow.
    """

    form_rows: NDArray[np.int32]  # Each source form's word vector, or NO_ROW.
    row_weights: NDArray[np.float32]
    far_weights: NDArray[np.float32]  # By distance, from 1.
    near_weights: NDArray[np.float32]
    is_balanced: bool = True  # Whether the first section is scaled down as it gains words.

    @property
    def sections(self) -> int:
        return 3 if len(self.near_weights) else 1

    def __post_init__(self) -> None:
        require_indices("word rows", self.form_rows - NO_ROW, len(self.row_weights) + 1)
        reach = max(len(self.far_weights), len(self.near_weights))
        require(reach <= MAX_REACH, "a window is too wide")
        for weights in self.row_weights, self.far_weights, self.near_weights:
            _require_moderate("weights", weights)


@dataclass(frozen=True)
class DenseTable:
    """Adds to each candidate's score the dot product of its row with the context vector."""

    window: Window
    words: PackedMatrix
    senses: PackedMatrix
    candidate_rows: NDArray[np.int32]  # Empty if every candidate takes its target's row.
    target_rows: NDArray[np.int32]  # For words that a caller proposes and the lexicon lacks.
    context_length: float = 0.0  # If positive, the context vector is scaled to this length.

    def check(self, lexicon: Lexicon) -> None:
        require(len(self.window.form_rows) == len(lexicon.source.forms), "forms lack rows")
        require(len(self.window.row_weights) == len(self.words), "words lack weights")
        require(self.words.width <= MAX_DIM, "word vectors are too long")
        require(self.senses.width == self.window.sections * self.words.width, "widths disagree")
        require(0 <= self.context_length <= 100, "the context has an absurd length")
        candidates = len(lexicon.candidate_targets)
        require(len(self.candidate_rows) in (0, candidates), "candidates lack rows")
        require(len(self.target_rows) == len(lexicon.targets), "targets lack rows")
        require_indices("candidate rows", self.candidate_rows, len(self.senses))
        require_indices("target rows", self.target_rows, len(self.senses))


@dataclass(frozen=True)
class SparseTable:
    """Adds to a candidate's score a weight for the lemma of the word before or after.

    Entry e's records are `offsets[e]:offsets[e + 1]`, sorted by context. Later entries have none.
    """

    side: int  # -1 for the word before, 1 for the word after.
    offsets: NDArray[np.int32]
    contexts: NDArray[np.int32]  # A lemma, UNKNOWN or EDGE.
    members: NDArray[np.uint8]  # The candidate's number within its entry.
    weights: NDArray[np.float32]

    def __post_init__(self) -> None:
        records = len(self.contexts)
        require(self.side in (-1, 1), "a table looks too far")
        require_offsets("records", self.offsets, len(self.offsets) - 1, records)
        require(len(self.members) == len(self.weights) == records, "records are incomplete")
        _require_moderate("weights", self.weights)


@dataclass(frozen=True)
class Scorer:
    """One method: score = prior_weight * log prior + what each table adds, and then a softmax."""

    prior_weight: float = 1.0
    sparse: tuple[SparseTable, ...] = ()
    dense: tuple[DenseTable, ...] = ()
    counts: tuple[CountTable, ...] = ()

    def check(self, lexicon: Lexicon) -> None:
        """Rejects tables that do not fit the lexicon."""
        require(0 <= self.prior_weight <= 100, "the prior has an absurd weight")
        for table in self.dense:
            table.check(lexicon)


def _quantize(rows: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    steps = np.sqrt(np.mean(np.square(rows), axis=1, keepdims=True)) / _STEPS_PER_DEVIATION
    codes = np.clip(np.rint(rows / np.maximum(steps, 1e-20) + _CODE_CENTRE), 0, 15)
    # Scaling to the original length keeps clipping from shrinking the dot products.
    scales = np.linalg.norm(rows, axis=1) / np.linalg.norm(codes - _CODE_CENTRE, axis=1)
    low, high = np.hsplit(codes.astype(np.uint8), 2)
    return low | high << 4, scales


def _require_moderate(name: str, values: NDArray[np.float32]) -> None:
    # No sum or product of such numbers overflows, so that no probability is ever NaN.
    require(np.all(np.abs(values) < 1e6), f"{name} are out of range")
