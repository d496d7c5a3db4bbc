/* AdaGrad here keeps one sum for each vector, the mean of what its coordinates would have had.
 * That halves the memory that a step moves, and takes the square root out of the inner loop. */
#include "glove.h"

#include <math.h>

#include "simd.h"

enum { LOOK_AHEAD = 4 };

/* a . b, a . a and b . b. */
INLINE vec4 products(const float *a, const float *b, size_t dim) {
    vec ab = {0}, aa = {0}, bb = {0};
    for (size_t d = 0; d < dim; d += LANES) {
        vec x = load(a + d), y = load(b + d);
        ab += x * y;
        aa += x * x;
        bb += y * y;
    }
    return sum_lanes_of_four(ab, aa, bb, bb);
}

/* Moves the bias, and returns the multiple of the other vector to take from this one. */
INLINE float adagrad(struct glove_scalars *word, float gradient, float rate, float other_square) {
    float step = rate * gradient;
    float multiple = step * (1.0f / sqrtf(word->vector_squares));
    word->vector_squares += step * step * other_square;
    word->bias -= gradient * (1.0f / sqrtf(word->bias_squares));
    word->bias_squares += gradient * gradient;
    return multiple;
}

static double train(const struct glove_batch *shared) {
    const struct glove_batch batch = *shared;
    const float per_coordinate = 1.0f / batch.dim;
    double loss = 0;
    for (size_t n = 0; n < batch.record_count; n++) {
        const struct cooccurrence *record = batch.records + n;
        float *a = batch.rows.vectors + record->row * batch.stride;
        float *b = batch.columns.vectors + record->column * batch.stride;
        struct glove_scalars *row = batch.rows.scalars + record->row;
        struct glove_scalars *column = batch.columns.scalars + record->column;

        vec4 dots = products(a, b, batch.dim);
        float error = dots[0] + (row->bias + column->bias - record->log_count);
        float gradient = record->weight * error;
        loss += 0.5f * gradient * error;
        float a_step = adagrad(row, gradient, batch.rate, dots[2] * per_coordinate);
        float b_step = adagrad(column, gradient, batch.rate, dots[1] * per_coordinate);

        const struct cooccurrence *later = record;
        if (n + LOOK_AHEAD < batch.record_count) later += LOOK_AHEAD;
        const float *later_a = batch.rows.vectors + later->row * batch.stride;
        const float *later_b = batch.columns.vectors + later->column * batch.stride;
        for (size_t d = 0; d < batch.dim; d += LANES) {
            prefetch(later_a + d);
            prefetch(later_b + d);
            vec x = load(a + d), y = load(b + d);
            store(a + d, x - a_step * y);
            store(b + d, y - b_step * x);
        }
    }
    return loss;
}

DEFINE_KERNELS(glove) = {.train = train};
