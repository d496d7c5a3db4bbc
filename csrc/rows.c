#include "rows.h"

#include <math.h>

#include "simd.h"

/* Stored values are odd halves, from -7.5 to 7.5, so that all sixteen codes are symmetric. */
#define CODE_CENTRE 7.5f

INLINE void unpack(const uint8_t *codes, vec *low, vec *high) {
    ivec bytes;
    for (int lane = 0; lane < LANES; lane++) bytes[lane] = codes[lane];
    *low = __builtin_convertvector(bytes & 15, vec) - CODE_CENTRE;
    *high = __builtin_convertvector(bytes >> 4, vec) - CODE_CENTRE;
}

/* Asking for all rows first lets their cache misses overlap. */
INLINE void prefetch_rows(const void *matrix, size_t row_bytes, const int32_t *rows, int count) {
    for (int i = 0; i < count; i++) {
        const char *row = (const char *)matrix + rows[i] * row_bytes;
        for (size_t byte = 0; byte < row_bytes; byte += CACHE_LINE) prefetch(row + byte);
        prefetch(row + row_bytes - 1);
    }
}

INLINE void prefetch_packed(const PackedRows *matrix, const int32_t *rows, int count) {
    prefetch_rows(matrix->codes, matrix->width / 2, rows, count);
    for (int i = 0; i < count; i++) prefetch(matrix->scales + rows[i]);
}

INLINE float dot(const float *a, const float *b, size_t width) {
    vec even = {0}, odd = {0};
    for (size_t j = 0; j < width; j += 2 * LANES) {
        even += load(a + j) * load(b + j);
        odd += load(a + j + LANES) * load(b + j + LANES);
    }
    return sum_lanes(even + odd);
}

INLINE void add_scaled(float *to, float factor, const float *from, size_t width) {
    for (size_t j = 0; j < width; j += LANES) store(to + j, load(to + j) + factor * load(from + j));
}

static void sum_packed(const PackedRows *matrix, const int32_t *rows, const float *weights,
                       int count, float *sum) {
    const size_t half = matrix->width / 2;
    prefetch_packed(matrix, rows, count);
    memset(sum, 0, matrix->width * sizeof(float));
    for (int i = 0; i < count; i++) {
        const uint8_t *codes = matrix->codes + rows[i] * half;
        const float weight = weights[i] * matrix->scales[rows[i]];
        for (size_t j = 0; j < half; j += LANES) {
            vec low, high;
            unpack(codes + j, &low, &high);
            store(sum + j, load(sum + j) + weight * low);
            store(sum + half + j, load(sum + half + j) + weight * high);
        }
    }
}

static void dot_packed(const PackedRows *matrix, const int32_t *rows, int count,
                       const float *vector, float *dots) {
    const size_t half = matrix->width / 2;
    prefetch_packed(matrix, rows, count);
    for (int i = 0; i < count; i++) {
        const uint8_t *codes = matrix->codes + rows[i] * half;
        vec low_sum = {0}, high_sum = {0};
        for (size_t j = 0; j < half; j += LANES) {
            vec low, high;
            unpack(codes + j, &low, &high);
            low_sum += low * load(vector + j);
            high_sum += high * load(vector + half + j);
        }
        dots[i] = sum_lanes(low_sum + high_sum) * matrix->scales[rows[i]];
    }
}

static void sum_learned(const LearnedRows *matrix, const int32_t *rows, const float *weights,
                        int count, float *sum) {
    const size_t width = matrix->width;
    prefetch_rows(matrix->values, width * sizeof(float), rows, count);
    memset(sum, 0, width * sizeof(float));
    for (int i = 0; i < count; i++)
        add_scaled(sum, weights[i], matrix->values + rows[i] * width, width);
}

static void dot_learned(const LearnedRows *matrix, const int32_t *rows, int count,
                        const float *vector, float *dots) {
    const size_t width = matrix->width;
    for (int i = 0; i < count; i++) {
        if (i + 1 < count) prefetch_rows(matrix->values, width * sizeof(float), rows + i + 1, 1);
        dots[i] = dot(matrix->values + rows[i] * width, vector, width);
    }
}

static void ascend(const LearnedRows *matrix, const int32_t *rows, const float *factors, int count,
                   const float *direction, float rate) {
    const size_t width = matrix->width;
    const float square = dot(direction, direction, width);
    for (int i = 0; i < count; i++) {
        const float squares = matrix->squares[rows[i]] += factors[i] * factors[i] * square;
        const float step = rate * factors[i] / sqrtf(squares);
        add_scaled(matrix->values + rows[i] * width, step, direction, width);
    }
}

static void softmax(float *scores, int count) {
    float highest = -INFINITY, total = 0;
    for (int i = 0; i < count; i++) highest = scores[i] > highest ? scores[i] : highest;
    for (int i = count; i % LANES; i++) scores[i] = highest;
    for (int i = 0; i < count; i += LANES)
        store(scores + i, exponential(load(scores + i) - highest));
    for (int i = 0; i < count; i++) total += scores[i];
    for (int i = 0; i < count; i++) scores[i] /= total;
}

DEFINE_KERNELS(rows) = {sum_packed, sum_learned, dot_packed, dot_learned, ascend, softmax};
