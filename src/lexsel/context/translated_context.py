"""What `h1` and `h2` share: the target language's vectors, for candidates and for context words.

A source word stands for its likeliest translation, so the sentence is glossed by a table look-up.
"""

import numpy as np
from numpy.typing import NDArray

from lexsel.context._tables import NO_ROW
from lexsel.context.tables import DenseTable, PackedMatrix, Window
from lexsel.context.training_data import TrainingData, unit_vectors
from lexsel.lexicon.lexicon import Lexicon
from lexsel.text._tokenizer import tokenize
from lexsel.text._word_index import FormKind
from lexsel.text.corpus import count_words

MAX_ROWS = 24_000
REACH = 10  # Tokens on each side, which hold about the paper's five content words.
ZERO_ROW = 0  # For a candidate without a vector, which is left with its prior.


def translated_table(data: TrainingData, word_weight: float) -> DenseTable:
    """Gives each candidate `word_weight` times the sum of its cosines with the context words."""
    lexicon = data.lexicon
    matrix, target_rows = _target_vectors(data)
    packed = PackedMatrix.pack(matrix)
    window = Window(
        form_rows=_gloss_rows(lexicon, target_rows),
        row_weights=np.ones(len(packed), np.float32),
        far_weights=np.full(REACH, word_weight, np.float32),
        near_weights=np.zeros(0, np.float32),
        is_balanced=False,
    )
    return DenseTable(window, packed, packed, np.zeros(0, np.int32), target_rows)


def _target_vectors(data: TrainingData) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Unit vectors for the targets most often linked, and each target's row."""
    lexicon, language, vectors = data.lexicon, data.target_language, data.target_vectors()
    # A lemma that is too rare to have a vector borrows that of its most frequent form.
    places = {language.lemma(word): place for place, word in reversed([*enumerate(vectors.words)])}
    places |= {word: place for place, word in enumerate(vectors.words)}

    linked = (lexicon.candidate_targets[shard.candidates] for shard in data.links.shards())
    uses = count_words((targets.view(np.uint32) for targets in linked), len(lexicon.targets))
    rows: dict[tuple[int, ...], int] = {(): ZERO_ROW}
    target_rows = np.empty(len(uses), np.int32)
    for target in np.argsort(-uses, kind="stable").tolist():
        words = filter(language.is_content_word, tokenize(lexicon.targets[target]))
        parts = tuple(places[word] for word in words if word in places)
        if len(rows) <= min(MAX_ROWS, data.options.max_rows):
            rows.setdefault(parts, len(rows))
        target_rows[target] = rows.get(parts, ZERO_ROW)

    units = unit_vectors(vectors.matrix)
    sums = np.array([units[list(parts)].sum(axis=0) for parts in rows])
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return sums / np.maximum(lengths, 1e-12), target_rows


def _gloss_rows(lexicon: Lexicon, target_rows: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each source content word, the row of its likeliest translation."""
    index = lexicon.source
    menus = lexicon.unit_menus[: 2 * len(index.forms) : 2]
    has_translation = np.diff(lexicon.menu_offsets)[menus] > 0
    forms = np.flatnonzero(has_translation & (index.kinds == FormKind.CONTENT_WORD))
    members = lexicon.menu_members[lexicon.menu_offsets[menus[forms]]]
    candidates = lexicon.candidate_offsets[index.lemmas[forms]] + members
    rows = np.full(len(index.forms), ZERO_ROW, np.int32)
    rows[forms] = target_rows[lexicon.candidate_targets[candidates]]
    rows[rows == ZERO_ROW] = NO_ROW
    return rows
