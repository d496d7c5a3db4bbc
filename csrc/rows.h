/* Sums of chosen rows of a matrix, and dot products with them. Widths are multiples of 32. */
#ifndef LEXSEL_ROWS_H
#define LEXSEL_ROWS_H

#include <stddef.h>
#include <stdint.h>

#include "dispatch.h"

#define ROW_MULTIPLE 32

/* Four bits a value. Byte i of a row holds value i in its low half, and value i + width / 2 in its
 * high half, so one load yields two whole vectors whatever their length. */
typedef struct {
    const uint8_t *codes;
    const float *scales;
    size_t width;
} PackedRows;

typedef struct {
    float *values;
    float *squares; /* AdaGrad's sum of squared gradients, one for each row. */
    size_t width;
} LearnedRows;

struct rows_kernels {
    /* sum = weights[0] * matrix[rows[0]] + ... */
    void (*sum_packed)(const PackedRows *matrix, const int32_t *rows, const float *weights,
                       int count, float *sum);
    void (*sum_learned)(const LearnedRows *matrix, const int32_t *rows, const float *weights,
                        int count, float *sum);
    /* dots[i] = matrix[rows[i]] . vector */
    void (*dot_packed)(const PackedRows *matrix, const int32_t *rows, int count,
                       const float *vector, float *dots);
    void (*dot_learned)(const LearnedRows *matrix, const int32_t *rows, int count,
                        const float *vector, float *dots);
    /* One AdaGrad step for each row, up the gradient factors[i] * direction. */
    void (*ascend)(const LearnedRows *matrix, const int32_t *rows, const float *factors, int count,
                   const float *direction, float rate);
    /* Turns scores into probabilities in place. There is room for a multiple of 16 of them. */
    void (*softmax)(float *scores, int count);
};

DECLARE_KERNELS(rows)

#endif
