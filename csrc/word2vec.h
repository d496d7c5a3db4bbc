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

/* A stretch of text with every random choice already made, so that rows can be prefetched. */
struct word2vec_batch {
    float *inputs, *outputs; /* A row for each word, padded with zeros to whole cache lines. */
    size_t stride, dim;
    uint32_t *words;
    struct window *windows; /* Each holds at least one word besides its centre. */
    size_t window_count;
    uint32_t *samples; /* For each window: its centre word, then the negatives. */
    size_t samples_per_window;
    float rate;
};

/* Each takes one step for each window, and returns the sum of -log P over all its predictions. */
struct word2vec_kernels {
    double (*skipgram)(const struct word2vec_batch *batch);
    double (*cbow)(const struct word2vec_batch *batch);
};

DECLARE_KERNELS(word2vec)

enum { MAX_DIM = 4096, MAX_WINDOW = 256 };

#endif
