"""H1 and H2 over rows of a matrix, without the GIL.

H1(s, c) adds up F(s, w) over the words w of the context c. H2(s, c) is F(s, their sum).
"""

import numpy as np

from libc.math cimport INFINITY, isnan, sqrtf
from libc.string cimport memset

from lexsel._buffer cimport reserve
from lexsel._simd cimport CACHE_LINE, active_level, prefetch

from lexsel.errors import LexselError


cdef extern from "similarity.h" nogil:
    enum: MIN_WIDTH
    enum: DOT_PRODUCT

    ctypedef struct Term:
        const float* values
        float scale

    ctypedef void (*Compare)(const float*, const Term*, size_t, size_t, float*) noexcept nogil

    struct similarity_kernels:
        void (*sum)(const Term*, size_t, size_t, float*) noexcept nogil
        Compare[3] compare

    const similarity_kernels* similarity_kernels_at(int level)


# Between these lengths no square leaves the range of float32, so that no score is NaN.
cdef float SHORTEST = 1e-15
cdef float LONGEST = 1e12

cdef enum:
    TILE_FLOATS = 6144  # 24 KB
    MAX_TILE_WORDS = 32


cdef struct Job:
    const similarity_kernels* kernels
    const Matrix* matrix
    const Formula* formula
    Term* senses
    Term* words
    Py_ssize_t sense_count
    Py_ssize_t word_count
    float* vector
    float* other_vector
    double* totals  # One for each sense.


def prepare_matrix(matrix):
    """The rows as the kernels need them, and one over the length of each."""
    with np.errstate(over="ignore"):
        lengths = np.sqrt(np.vecdot(matrix, matrix))
    if np.any(lengths > LONGEST):
        raise LexselError(
            f"row {lengths.argmax() + 1:,} is longer than {LONGEST:.0e}; scale the vectors down"
        )
    if matrix.shape[1] < MIN_WIDTH:
        matrix = np.pad(matrix, [(0, 0), (0, MIN_WIDTH - matrix.shape[1])])
    return matrix, np.divide(1, lengths, np.zeros_like(lengths), where=lengths >= SHORTEST)


cdef inline Py_ssize_t _gather(
    const Matrix* matrix, const Workspace* workspace, Rows rows, bint as_units, Term* terms
) noexcept nogil:
    """Makes a term of each row that exists, and counts them."""
    cdef const float* phrases = <const float*>workspace.phrases.data
    cdef Py_ssize_t id, count = 0
    for id in rows.ids[:rows.count]:
        if id >= matrix.count:
            terms[count] = Term(phrases + (id - matrix.count) * matrix.width, 1)
        elif id >= 0:
            terms[count].values = matrix.values + id * matrix.width
            terms[count].scale = matrix.inverse_lengths[id] if as_units else 1
            # Two lines set the CPU's own prefetcher going on each row; more gain nothing.
            prefetch(terms[count].values)
            prefetch(<const char*>terms[count].values + CACHE_LINE)
        count += id >= 0
    return count


cdef inline float _inverse_length(const float* vector, Py_ssize_t width) noexcept nogil:
    cdef Term term = Term(vector, 1)
    cdef float square
    similarity_kernels_at(active_level()).compare[DOT_PRODUCT](vector, &term, 1, width, &square)
    return 1 / sqrtf(square) if square >= SHORTEST * SHORTEST else 0


cdef Py_ssize_t add_phrase(
    const Matrix* matrix, const Formula* formula, Rows words, Workspace* workspace
) except -2 nogil:
    """Stores the mean of the words' vectors and returns its id, or -1 if none has a vector."""
    cdef size_t row_bytes = matrix.width * sizeof(float)
    cdef Term* terms = <Term*>reserve(&workspace.scratch, words.count * sizeof(Term))
    cdef Py_ssize_t count = _gather(matrix, workspace, words, formula.normalizes, terms)
    if count == 0:
        return -1
    cdef float* mean = <float*>reserve(&workspace.phrases, row_bytes)
    workspace.phrases.size += row_bytes
    similarity_kernels_at(active_level()).sum(terms, count, matrix.width, mean)
    cdef float scale = 1.0 / count
    if formula.similarity == COSINE:
        scale = _inverse_length(mean, matrix.width)
    _scale(mean, matrix.width, scale)
    return matrix.count + workspace.phrases.size // row_bytes - 1


cdef inline void _scale(float* values, Py_ssize_t count, float factor) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(count):
        values[index] *= factor


cdef inline const float* _vector_of(const Job* job, const Term* term, float* room) noexcept nogil:
    if term.scale == 1:
        return term.values
    job.kernels.sum(term, 1, job.matrix.width, room)
    return room


cdef void _compare_with_sum(const Job* job, float* scores) noexcept nogil:
    """H2, and also cosine H1, which is a dot product with the sum of the words' unit vectors."""
    cdef const Formula* formula = job.formula
    cdef Py_ssize_t sense, width = job.matrix.width
    job.kernels.sum(job.words, job.word_count, width, job.vector)
    if formula.averages:
        _scale(job.vector, width, 1.0 / job.word_count)
    if formula.similarity == CUSTOM:
        for sense in range(job.sense_count):
            scores[sense] = formula.custom(
                _vector_of(job, &job.senses[sense], job.other_vector), job.vector, job.matrix.dim
            )
        return
    job.kernels.compare[<int>formula.similarity](
        job.vector, job.senses, job.sense_count, width, scores
    )
    if formula.similarity == COSINE and formula.sums_context:
        _scale(scores, job.sense_count, _inverse_length(job.vector, width))


cdef float _compare_with_words(
    const Job* job, const Term* sense, const Term* words, Py_ssize_t count
) noexcept nogil:
    cdef const Formula* formula = job.formula
    cdef const float* vector = _vector_of(job, sense, job.vector)
    cdef float[MAX_TILE_WORDS] results
    cdef Py_ssize_t word
    if formula.similarity == CUSTOM:
        for word in range(count):
            results[word] = formula.custom(
                vector, _vector_of(job, &words[word], job.other_vector), job.matrix.dim
            )
    else:
        job.kernels.compare[<int>formula.similarity](
            vector, words, count, job.matrix.width, results
        )
    cdef float total = 0
    for word in range(count):
        total += results[word]
    return total


cdef void _compare_with_each(const Job* job, float* scores) noexcept nogil:
    """H1. A tile of words stays in the first cache while all the senses pass over it."""
    cdef Py_ssize_t fours = TILE_FLOATS // (4 * job.matrix.width)
    cdef Py_ssize_t tile = min(4 * max(fours, 1), <Py_ssize_t>MAX_TILE_WORDS)
    cdef Py_ssize_t sense, count, first = 0
    cdef const Term* words
    memset(job.totals, 0, job.sense_count * sizeof(double))
    while first < job.word_count:
        words, count = job.words + first, min(tile, job.word_count - first)
        for sense in range(job.sense_count):
            job.totals[sense] += _compare_with_words(job, &job.senses[sense], words, count)
        first += count
    for sense in range(job.sense_count):
        scores[sense] = job.totals[sense] / (max(job.word_count, 1) if job.formula.averages else 1)


cdef inline int _lay_out(Job* job, Buffer* scratch, Rows senses, Rows context) except -1 nogil:
    cdef size_t size = (senses.count + context.count) * sizeof(Term) + senses.count * sizeof(double)
    job.senses = <Term*>reserve(scratch, size + CACHE_LINE + 2 * job.matrix.width * sizeof(float))
    job.words = job.senses + senses.count
    job.totals = <double*>(job.words + context.count)
    job.vector = <float*>((<size_t>(job.totals + senses.count) | CACHE_LINE - 1) + 1)
    job.other_vector = job.vector + job.matrix.width
    return 0


cdef int score_rows(
    const Matrix* matrix, const Formula* formula, Rows senses, Rows context, Workspace* workspace,
    float* scores,
) except -1 nogil:
    """Writes a score for each sense: minus infinity if it has no row, else 0 if no word has one."""
    cdef Job job
    job.kernels, job.matrix, job.formula = similarity_kernels_at(active_level()), matrix, formula
    _lay_out(&job, &workspace.scratch, senses, context)
    cdef bint is_cosine = formula.similarity == COSINE
    cdef bint unit_senses = formula.normalizes or is_cosine
    cdef bint unit_words = formula.normalizes or (is_cosine and not formula.sums_context)
    job.sense_count = _gather(matrix, workspace, senses, unit_senses, job.senses)
    job.word_count = _gather(matrix, workspace, context, unit_words, job.words)

    if job.word_count and (formula.sums_context or is_cosine):
        _compare_with_sum(&job, scores)
    else:
        _compare_with_each(&job, scores)
    return _spread(scores, job.sense_count, senses)


cdef inline int _spread(float* scores, Py_ssize_t known, Rows senses) except -1 nogil:
    """Moves the first `known` scores to the places of the senses that have a row."""
    cdef Py_ssize_t sense
    for sense in reversed(range(senses.count)):
        known -= senses.ids[sense] >= 0
        scores[sense] = scores[known] if senses.ids[sense] >= 0 else -INFINITY
        if isnan(scores[sense]):
            with gil:
                raise LexselError("the similarity function raised an exception or gave NaN")
    return 0
