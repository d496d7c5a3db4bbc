/* Skip-gram and CBOW with negative sampling (Mikolov et al., 2013). */
#ifndef LEXSEL_WORD2VEC_H
#define LEXSEL_WORD2VEC_H

#include <stddef.h>
#include <stdint.h>

#include "dispatch.h"

/* The word at `centre`, and the words from `first` to before `end` that predict it. */
struct window {
    int32_t first, centre, end;
};

/* A row for each word, padded with zeros to whole cache lines. */
struct word2vec_matrix {
    float *shared;
    float *own; /* This thread's copy of the first `own_rows`, which threads would fight over. */
};

/* A stretch of text with every random choice already made, so that rows can be prefetched. */
struct word2vec_batch {
    struct word2vec_matrix inputs, outputs;
    size_t own_rows, stride, dim;
    uint32_t *words;
    struct window *windows; /* One for each word, holding at least one other word. */
    size_t window_count, reach; /* No window goes further than `reach` from its centre. */
    uint32_t *samples; /* For each window: its centre word, then the negatives. */
    size_t samples_per_window;
    float rate;
};

struct word2vec_kernels {
    /* Each takes a step for each window, and returns the sum of -log P over its predictions. */
    double (*skipgram)(const struct word2vec_batch *batch);
    double (*cbow)(const struct word2vec_batch *batch);
    /* Adds a copy's change since `before` to the shared rows, and copies those anew. */
    void (*merge)(float *shared, float *own, float *before, size_t count);
};

DECLARE_KERNELS(word2vec)

enum {
    MAX_DIM = 4096,
    MAX_WINDOW = 256,
    /* Samples are held in registers this many at a time. Only the first two of such a group are
     * prefetched; the others should be words that a recent window used. */
    GROUP = 6,
};

#endif
