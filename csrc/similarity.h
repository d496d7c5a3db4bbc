/* Sums of scaled vectors, and one vector compared with many. */
#ifndef LEXSEL_SIMILARITY_H
#define LEXSEL_SIMILARITY_H

#include <stddef.h>

#include "dispatch.h"

/* Any width from this up will do, and vectors need no alignment or padding. */
#define MIN_WIDTH 16

/* The vector scale * values. The scale normalises a row without a copy of the matrix. */
typedef struct {
    const float *values;
    float scale;
} Term;

enum { DOT_PRODUCT, EUCLIDEAN, MANHATTAN };

/* results[i] = the dot product of `vector` and terms[i], or their distance negated. */
typedef void (*Compare)(const float *vector, const Term *terms, size_t count, size_t width,
                        float *results);

struct similarity_kernels {
    void (*sum)(const Term *terms, size_t count, size_t width, float *sum);
    Compare compare[3]; /* One for each measure. */
};

DECLARE_KERNELS(similarity)

#endif
