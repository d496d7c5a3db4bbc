/* GloVe (Pennington, Socher and Manning, 2014): word . context + biases = log co-occurrence. */
#ifndef LEXSEL_GLOVE_H
#define LEXSEL_GLOVE_H

#include <stddef.h>
#include <stdint.h>

#include "dispatch.h"

/* How often two words met, in the form that every epoch needs. */
struct cooccurrence {
    uint32_t row, column;
    float log_count, weight;
};

/* What a word has besides its vector. The sums of squared gradients are AdaGrad's. */
struct glove_scalars {
    float bias, bias_squares, vector_squares;
};

/* The words or the contexts. The model treats both alike, so either may be the rows. */
struct glove_side {
    float *vectors; /* Padded with zeros to whole cache lines. */
    struct glove_scalars *scalars;
};

struct glove_batch {
    struct glove_side rows, columns;
    size_t stride, dim;
    const struct cooccurrence *records;
    size_t record_count;
    float rate;
};

struct glove_kernels {
    /* Takes one step for each record, and returns the sum of their losses. */
    double (*train)(const struct glove_batch *batch);
};

DECLARE_KERNELS(glove)

#endif
