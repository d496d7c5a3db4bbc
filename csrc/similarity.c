#include "similarity.h"

#include <math.h>

#include "simd.h"

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* The terms from `first` on. The last one fills up the last four. */
INLINE void take_four(const Term *terms, size_t first, size_t count, Term four[4]) {
    for (int i = 0; i < 4; i++) four[i] = terms[smaller(first + i, count - 1)];
}

INLINE vec add_four(vec total, const Term four[4], size_t at) {
    for (int i = 0; i < 4; i++) total += four[i].scale * load(four[i].values + at);
    return total;
}

/* A row's last load overlaps the one before, so its sum stays in a register until the end. */
static void sum(const Term *terms, size_t count, size_t width, float *total) {
    const size_t last = width - LANES;
    vec tail = splat(0);
    memset(total, 0, width * sizeof(float));
    for (size_t first = 0; first < count; first += 4) {
        Term four[4];
        take_four(terms, first, count, four);
        for (int i = 0; i < 4; i++) four[i].scale = first + i < count ? four[i].scale : 0;
#pragma GCC unroll 2
        for (size_t at = 0; at < last; at += LANES)
            store(total + at, add_four(load(total + at), four, at));
        tail = add_four(tail, four, last);
    }
    store(total + last, tail);
}

/* The lanes of a row's last load that no whole load from its start has covered. */
INLINE ivec tail_mask(size_t width) {
    ivec lanes;
    for (int lane = 0; lane < LANES; lane++) lanes[lane] = lane;
    return lanes >= (int32_t)(LANES - width % LANES);
}

/* The scale rides in a fused multiply-add, which leaves the adders free for the running sums. */
INLINE vec contribution(int measure, vec value, float scale, vec other) {
    if (measure == DOT_PRODUCT) return value * other;
    vec difference = value - scale * other;
    return measure == EUCLIDEAN ? difference * difference : (vec)((ivec)difference & INT32_MAX);
}

INLINE void accumulate(int measure, const float *vector, const Term four[4], size_t at,
                       vec sums[4]) {
    const vec value = load(vector + at);
    for (int i = 0; i < 4; i++)
        sums[i] += contribution(measure, value, four[i].scale, load(four[i].values + at));
}

/* Two sets of sums take turns, to hide the latency of adding to them. */
INLINE vec4 compare_four(int measure, const float *vector, const Term four[4], size_t width) {
    const ivec tail = tail_mask(width);
    vec even[4] = {0}, odd[4] = {0};
    accumulate(measure, vector, four, width - LANES, odd);
    for (int i = 0; i < 4; i++) odd[i] = (vec)((ivec)odd[i] & tail);
    size_t at = 0;
    for (; at + 2 * LANES <= width; at += 2 * LANES) {
        accumulate(measure, vector, four, at, even);
        accumulate(measure, vector, four, at + LANES, odd);
    }
    if (at + LANES <= width) accumulate(measure, vector, four, at, even);
    for (int i = 0; i < 4; i++) even[i] += odd[i];
    vec4 results = sum_lanes_of_four(even[0], even[1], even[2], even[3]);
    for (int i = 0; i < 4; i++)
        results[i] = measure == DOT_PRODUCT ? results[i] * four[i].scale
                     : measure == EUCLIDEAN ? 0 - sqrtf(results[i])
                                            : 0 - results[i];
    return results;
}

INLINE void compare(int measure, const float *vector, const Term *terms, size_t count,
                    size_t width, float *results) {
    for (size_t first = 0; first < count; first += 4) {
        Term four[4];
        take_four(terms, first, count, four);
        const vec4 found = compare_four(measure, vector, four, width);
        for (int i = 0; i < 4; i++) results[smaller(first + i, count - 1)] = found[i];
    }
}

static void dot_products(const float *vector, const Term *terms, size_t count, size_t width,
                         float *results) {
    compare(DOT_PRODUCT, vector, terms, count, width, results);
}

static void euclidean(const float *vector, const Term *terms, size_t count, size_t width,
                      float *results) {
    compare(EUCLIDEAN, vector, terms, count, width, results);
}

static void manhattan(const float *vector, const Term *terms, size_t count, size_t width,
                      float *results) {
    compare(MANHATTAN, vector, terms, count, width, results);
}

DEFINE_KERNELS(similarity) = {sum, {dot_products, euclidean, manhattan}};
