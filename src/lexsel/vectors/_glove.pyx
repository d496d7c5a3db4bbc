"""Hands a tile of co-occurrences to the GloVe kernel."""

from lexsel._simd cimport active_level


cdef extern from "glove.h" nogil:
    struct Scalars "glove_scalars":
        pass

    struct Side "glove_side":
        float* vectors
        Scalars* scalars

    struct Batch "glove_batch":
        Side rows, columns
        size_t stride, dim
        const Record* records
        size_t record_count
        float rate

    struct glove_kernels:
        double (*train)(const Batch*) noexcept nogil

    const glove_kernels* glove_kernels_at(int level)


def train(
    float[:, :, ::1] weights,
    float[:, :, ::1] scalars,
    size_t dim,
    const Record[::1] records,
    bint mirrored,
    float rate,
):
    """Trains on records whose rows are words, or contexts if `mirrored`, and returns their loss."""
    cdef Batch batch
    cdef double loss
    if records.shape[0] == 0:
        return 0.0
    cdef Py_ssize_t rows = mirrored, columns = 1 - rows
    batch.rows = Side(&weights[rows, 0, 0], <Scalars*>&scalars[rows, 0, 0])
    batch.columns = Side(&weights[columns, 0, 0], <Scalars*>&scalars[columns, 0, 0])
    batch.stride, batch.dim, batch.rate = weights.shape[2], dim, rate
    batch.records, batch.record_count = &records[0], records.shape[0]
    with nogil:
        loss = glove_kernels_at(active_level()).train(&batch)
    return loss
