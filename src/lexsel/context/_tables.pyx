"""The query kernel: reads a method's tables for one occurrence."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport sqrtf
from libc.string cimport memset

from lexsel._simd cimport active_level
from lexsel._views cimport float_data, int32_data, uint8_data
from lexsel.context._rows cimport rows_kernels, rows_kernels_at
from lexsel.context.counts._interpolation cimport interpolate_counts, view_counts
from lexsel.lexicon._lexicon cimport MAX_CHOICES, UNPAIRED
from lexsel.text._word_index cimport EDGE

# Keeps a window with hardly a word in it from being scaled up to full strength.
cdef float WINDOW_PADDING = 0.25
cdef float SHORTEST_CONTEXT = 1e-6  # An empty context is not scaled up.


cdef WindowView view_window(window) except *:
    return WindowView(
        int32_data(window.form_rows),
        float_data(window.row_weights),
        float_data(window.far_weights),
        float_data(window.near_weights),
        len(window.far_weights),
        len(window.near_weights),
        window.sections,
        window.is_balanced,
    )


cdef SparseView view_sparse(table) except *:
    return SparseView(
        table.side,
        len(table.offsets) - 1,
        int32_data(table.offsets),
        int32_data(table.contexts),
        uint8_data(table.members),
        float_data(table.weights),
    )


cdef PackedRows _view_packed(matrix) except *:
    return PackedRows(uint8_data(matrix.codes.ravel()), float_data(matrix.scales), matrix.width)


cdef DenseView _view_dense(table) except *:
    cdef const int32_t* candidate_rows = NULL
    if len(table.candidate_rows):
        candidate_rows = int32_data(table.candidate_rows)
    return DenseView(
        view_window(table.window),
        _view_packed(table.words),
        _view_packed(table.senses),
        candidate_rows,
        int32_data(table.target_rows),
        table.context_length,
    )


cdef inline void _walk(
    const WindowView* window, const int32_t* token, int step, const float* weights, int reach,
    Terms* terms,
) noexcept nogil:
    """Adds a term for each word with a vector, outwards from `token`."""
    cdef int32_t row
    cdef int distance
    for distance in range(reach):
        token += step
        if token[0] == EDGE:
            return
        row = window.form_rows[token[0] >> 1] if token[0] >= 0 else NO_ROW
        if row != NO_ROW:
            terms.rows[terms.count] = row
            terms.weights[terms.count] = weights[distance]
            terms.count += 1


cdef void collect_terms(
    const WindowView* window, Occurrence occurrence, Terms* terms
) noexcept nogil:
    """Fills in the terms of each section."""
    terms[0].count = terms[1].count = terms[2].count = 0
    _walk(window, occurrence.first, -1, window.far_weights, window.far_reach, &terms[0])
    _walk(window, occurrence.last, 1, window.far_weights, window.far_reach, &terms[0])
    _walk(window, occurrence.first, -1, window.near_weights, window.near_reach, &terms[1])
    _walk(window, occurrence.last, 1, window.near_weights, window.near_reach, &terms[2])

    # Unrelated unit vectors sum to about length one, however long the sentence is.
    cdef float squares = WINDOW_PADDING
    cdef int term
    for term in range(terms.count):
        terms.weights[term] *= window.row_weights[terms.rows[term]]
        squares += terms.weights[term] * terms.weights[term]
    cdef float scale = 1 / sqrtf(squares) if window.is_balanced else 1
    for term in range(terms.count):
        terms.weights[term] *= scale


cdef inline float _length(const float* vector, size_t width) noexcept nogil:
    cdef float value, square = 0
    for value in vector[:width]:
        square += value * value
    return sqrtf(square)


cdef void _add_dense(
    const DenseView* table, Occurrence occurrence, Choices* choices
) noexcept nogil:
    cdef const rows_kernels* kernels = rows_kernels_at(active_level())
    cdef Terms[MAX_SECTIONS] terms
    cdef float[MAX_SECTIONS * MAX_DIM] context
    cdef int32_t[MAX_CHOICES] rows
    cdef float[MAX_CHOICES] dots
    cdef int section, choice

    for choice in range(choices.count):
        if choices.members[choice] == UNPAIRED or table.candidate_rows == NULL:
            rows[choice] = table.target_rows[choices.targets[choice]]
        else:
            rows[choice] = table.candidate_rows[choices.first_candidate + choices.members[choice]]
    collect_terms(&table.window, occurrence, terms)
    for section in range(table.window.sections):
        kernels.sum_packed(
            &table.words, terms[section].rows, terms[section].weights, terms[section].count,
            &context[section * table.words.width],
        )
    kernels.dot_packed(&table.senses, rows, choices.count, context, dots)
    cdef float scale = 1
    if table.context_length:
        scale = table.context_length / max(_length(context, table.senses.width), SHORTEST_CONTEXT)
    for choice in range(choices.count):
        choices.scores[choice] += scale * dots[choice]


cdef void _add_sparse(const SparseView* table, Records records, Choices* choices) noexcept nogil:
    if records.start == records.stop:
        return
    cdef float[UNPAIRED + 1] weights
    cdef int32_t record
    cdef int choice
    memset(weights, 0, sizeof(weights))
    for record in range(records.start, records.stop):
        weights[table.members[record]] = table.weights[record]
    for choice in range(choices.count):
        choices.scores[choice] += weights[choices.members[choice]]


@cython.final
cdef class Tables:
    """Native views of a Scorer that has been checked against its lexicon."""

    def __cinit__(self, scorer):
        self.scorer = scorer
        self.prior_weight = scorer.prior_weight
        self.sparse_count, self.dense_count = len(scorer.sparse), len(scorer.dense)
        self.sparse = <SparseView*>PyMem_Malloc(self.sparse_count * sizeof(SparseView))
        self.dense = <DenseView*>PyMem_Malloc(self.dense_count * sizeof(DenseView))
        self.counts_count = len(scorer.counts)
        self.counts = <CountView*>PyMem_Malloc(self.counts_count * sizeof(CountView))
        if self.sparse == NULL or self.dense == NULL or self.counts == NULL:
            raise MemoryError()
        for number, table in enumerate(scorer.sparse):
            self.sparse[number] = view_sparse(table)
        for number, table in enumerate(scorer.dense):
            self.dense[number] = _view_dense(table)
        for number, table in enumerate(scorer.counts):
            self.counts[number] = view_counts(table)

    def __dealloc__(self):
        PyMem_Free(self.sparse)
        PyMem_Free(self.dense)
        PyMem_Free(self.counts)

    cdef void score(
        self, const Index* index, Occurrence occurrence, Choices* choices
    ) noexcept nogil:
        """Turns the choices' log priors into the method's scores."""
        cdef int number
        for number in range(choices.count):
            choices.scores[number] *= self.prior_weight
        for number in range(self.counts_count):
            interpolate_counts(&self.counts[number], index, occurrence, choices)
        for number in range(self.sparse_count):
            _add_sparse(
                &self.sparse[number], find_records(&self.sparse[number], index, occurrence), choices
            )
        for number in range(self.dense_count):
            _add_dense(&self.dense[number], occurrence, choices)
