from lexsel._buffer cimport Buffer

ctypedef float (*CustomFunction)(const float*, const float*, Py_ssize_t) noexcept nogil

cdef enum Similarity:
    # The first three are the kernels' measures: a cosine is a dot product of unit vectors.
    COSINE
    EUCLIDEAN
    MANHATTAN
    CUSTOM


cdef struct Formula:
    bint sums_context  # H2 rather than H1.
    bint normalizes
    bint averages
    Similarity similarity
    CustomFunction custom


cdef struct Matrix:
    const float* values
    const float* inverse_lengths  # Zero for a zero vector.
    Py_ssize_t count
    Py_ssize_t dim
    Py_ssize_t width  # `dim`, or more where short rows are padded with zeros.


cdef struct Rows:
    # Rows of the matrix, or -1 for none. Those past the matrix are the workspace's phrases.
    const Py_ssize_t* ids
    Py_ssize_t count


cdef struct Workspace:
    Buffer phrases
    Buffer scratch


cdef Py_ssize_t add_phrase(
    const Matrix* matrix, const Formula* formula, Rows words, Workspace* workspace
) except -2 nogil
cdef int score_rows(
    const Matrix* matrix, const Formula* formula, Rows senses, Rows context, Workspace* workspace,
    float* scores,
) except -1 nogil
