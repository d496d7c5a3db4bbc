"""`senses`: a softmax over the candidates, with sense vectors learned from labelled words.

    score(t) = log P(t | s) + (u[s,t] + a[t] + c[class of t]) . h + b[s,t,previous] + b[s,t,next]

h joins three sums of word vectors: the window, the words just before, and the words just after.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.context._senses import Learner
from lexsel.context._tables import NO_ROW
from lexsel.context.lessons import GROUPS, Lessons, gather_lessons
from lexsel.context.neighbour_counts import count_neighbours
from lexsel.context.tables import ROWS_PER_BLOCK, DenseTable, PackedMatrix, Scorer, Window
from lexsel.context.training_data import TrainingData, rows_of_forms, unit_vectors
from lexsel.lexicon.lexicon import Lexicon
from lexsel.memory import FLOAT_BYTES, aligned_zeros
from lexsel.parallel import for_each, spans
from lexsel.text.parts_of_speech import OTHER

EPOCHS = 1
LEAST_STEPS = 20_000  # A small corpus gets more passes, up to MOST_EPOCHS.
MOST_EPOCHS = 10
LESSONS_PER_CHUNK = 10_000
ROWS_SHARE = 0.25  # Of the memory budget, which always allows LEAST_ROWS.
LEAST_ROWS = 50_000

REACH = 15
DISTANCE_POWER = 0.4
NEAR_WEIGHTS = (1.0, 0.5)
HALF_WEIGHT_FREQUENCY = 1e-3  # A word that fills this share of the text counts half in a window.

LEAST_ROW_LESSONS = 0.5
LEAST_NEIGHBOUR_COUNT = 2
LEAST_NEIGHBOUR_WEIGHT = 0.1

CONTEXT_WEIGHT = 0.85  # Contexts tell less in new text than in the text that was learned from.


@dataclass(frozen=True)
class Rates:
    """AdaGrad's step size for each kind of parameter, and what else shapes a step."""

    senses: float = 1.0
    words: float = 0.15
    neighbours: float = 0.15
    biases: float = 0.3
    start: float = 0.5  # The sum of squared gradients before the first step.
    dropout: float = 0.2  # The share of a window's words to hide.
    sure_prior: float = 0.05  # Wrong choices that are less likely than this are only sampled.


RATES = Rates()


def fit(data: TrainingData) -> Scorer:
    lexicon = data.lexicon
    random = np.random.default_rng(data.options.seed)
    lessons = gather_lessons(data, random)
    window, words = _starting_words(data)
    width = window.sections * words.shape[1]
    rows, row_count = _assign_rows(data, lessons.candidate_uses, width)
    senses = aligned_zeros((row_count, width), np.float32)

    neighbours = [
        count_neighbours(lexicon, data.links, side, data.workspace, LEAST_NEIGHBOUR_COUNT)
        for side in (-1, 1)
    ]
    sparse = [seen.table(np.zeros(len(seen.counts), np.float32)) for seen in neighbours]
    learner = Learner(lexicon, window, words, senses, rows, sparse, lessons.tokens, GROUPS, RATES)
    _run_epochs(learner, lessons, random, data)

    context_weight = CONTEXT_WEIGHT / data.options.temperature
    pruned = [
        seen.table(context_weight * table.weights, LEAST_NEIGHBOUR_WEIGHT)
        for seen, table in zip(neighbours, sparse, strict=True)
    ]
    senses *= context_weight
    dense = _merge_rows(lexicon, window, words, senses, rows)
    return Scorer(1 / data.options.temperature, tuple(pruned), (dense,))


def _starting_words(data: TrainingData) -> tuple[Window, NDArray[np.float32]]:
    vectors = data.source_vectors()
    words = aligned_zeros(vectors.matrix.shape, np.float32)
    words[:] = unit_vectors(vectors.matrix)
    frequencies = np.array(
        [data.source_language.frequencies.get(word, 0) for word in vectors.words]
    )
    # In a tiny text every word is frequent, and no less telling for it.
    shares = frequencies / max(frequencies.sum(), 100 / HALF_WEIGHT_FREQUENCY)
    window = Window(
        form_rows=rows_of_forms(data.lexicon.source, list(vectors.words)),
        row_weights=(1 / (1 + shares / HALF_WEIGHT_FREQUENCY)).astype(np.float32),
        far_weights=np.arange(1, REACH + 1, dtype=np.float32) ** np.float32(-DISTANCE_POWER),
        near_weights=np.array(NEAR_WEIGHTS, np.float32),
    )
    return window, words


def _assign_rows(
    data: TrainingData, uses: NDArray[np.float64], width: int
) -> tuple[NDArray[np.int32], int]:
    """Each candidate's rows for u, a and c, and their number. Rows go to what is seen most."""
    lexicon = data.lexicon
    targets = lexicon.candidate_targets
    is_ambiguous = np.diff(lexicon.candidate_offsets)[lexicon.candidate_entries()] > 1
    all_uses = np.concatenate([uses * is_ambiguous, np.bincount(targets, uses)])
    chosen = np.argsort(-all_uses, kind="stable")[: data.options.max_rows]
    chosen = chosen[all_uses[chosen] >= LEAST_ROW_LESSONS]
    room = max(int(ROWS_SHARE * data.workspace.memory) // (width * FLOAT_BYTES), LEAST_ROWS)
    if len(chosen) > room:
        data.workspace.report_loss(f"only {room:,} sense vectors were learned")
    chosen = np.sort(chosen[:room])
    class_count = 2 * OTHER
    rows = np.full(len(all_uses), NO_ROW, np.int32)
    rows[chosen] = class_count + np.arange(len(chosen))
    columns = rows[: len(uses)], rows[len(uses) + targets], lexicon.candidate_classes
    return np.stack(columns, axis=1, dtype=np.int32), class_count + len(chosen)


def _run_epochs(
    learner: Learner, lessons: Lessons, random: np.random.Generator, data: TrainingData
) -> None:
    count = len(lessons.records)
    epochs = min(max(EPOCHS, LEAST_STEPS // max(count, 1)), MOST_EPOCHS)
    stage = data.workspace.stage("Learning senses", epochs * count)

    def learn(chunk: tuple[NDArray[np.void], int]) -> int:
        learner.learn(*chunk)
        return len(chunk[0])

    chunks = (
        (records[start:stop], int(random.integers(1, 2**63)))
        for _ in range(epochs)
        for records in lessons.shuffled(data.lexicon.source.lemmas, random)
        for start, stop in spans(len(records), LESSONS_PER_CHUNK)
    )
    for_each(learn, chunks, data.workspace.threads, stage.advance)


def _merge_rows(
    lexicon: Lexicon,
    window: Window,
    words: NDArray[np.float32],
    senses: NDArray[np.float32],
    rows: NDArray[np.int32],
) -> DenseTable:
    """Stores u + a + c as one row, shared by the candidates for which it is the same."""
    # Beside a word that it was never paired with, a target keeps a and its usual class.
    _, first_candidates = np.unique(lexicon.candidate_targets, return_index=True)
    unpaired = rows[first_candidates]
    unpaired[:, 0] = NO_ROW
    parts = np.vstack([rows, unpaired])
    keys = np.ravel_multi_index(tuple(parts.T - NO_ROW), parts.max(axis=0) - NO_ROW + 1)
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    sums = parts[firsts]
    blocks = (sums[start:stop] for start, stop in spans(len(sums), ROWS_PER_BLOCK))
    merged = (senses[block].sum(axis=1, where=block[..., None] != NO_ROW) for block in blocks)
    packed = PackedMatrix.pack_blocks(merged, len(sums), senses.shape[1])
    candidate_rows, target_rows = np.split(inverse.astype(np.int32), [len(rows)])
    return DenseTable(window, PackedMatrix.pack(words), packed, candidate_rows, target_rows)
