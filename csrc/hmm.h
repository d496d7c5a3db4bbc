/* The posteriors of word alignment in one direction, for one sentence pair. */
#ifndef LEXSEL_HMM_H
#define LEXSEL_HMM_H

#include <stddef.h>
#include <stdint.h>

#include "dispatch.h"

enum {
    REACH = 7,           /* Jumps from -REACH to REACH each have a probability of their own, */
    FAR = 2 * REACH + 1, /* and the last kind of jump lands anywhere. */
    JUMP_KINDS = FAR + 1,
    PADDING = 16,        /* Rows are padded to a multiple of the widest vector. */
};

/* A row for each word to be explained, and a column for each word that may explain it.
 * The first and last of both stand for the sentences' boundaries. */
struct trellis {
    int rows, columns;
    int stride;   /* `columns`, padded. */
    float *cells; /* rows * stride: emission weights, which become posteriors. */
    float *nulls; /* rows: the weight of leaving the word unexplained. */
    float *jumps; /* rows * JUMP_KINDS: weights of the jumps into the row; then their counts. */
};

static inline int padded(int columns) { return (columns + PADDING - 1) / PADDING * PADDING; }

/* The floats of scratch memory that `forward_backward` needs. */
static inline size_t scratch_size(int rows, int columns) {
    return (size_t)(2 * rows + 3) * (padded(columns) + PADDING) + rows;
}

struct hmm_kernels {
    /* row = floors, times `boost` in the columns that have this spelling. */
    void (*fill_row)(float *row, int stride, const float *floors, const int32_t *spellings,
                     int32_t spelling, float boost);
    /* IBM model 1, with a prior that falls as exp(-tension * distance from the diagonal). */
    void (*model1)(const struct trellis *, float tension);
    /* The HMM, whose path runs from the first cell to the last. */
    void (*forward_backward)(const struct trellis *, float *scratch, int count_jumps);
};

DECLARE_KERNELS(hmm)

#endif
