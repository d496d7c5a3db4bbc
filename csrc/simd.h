/* One vector type, as wide as the instruction set that this file is compiled for. */
#ifndef LEXSEL_SIMD_H
#define LEXSEL_SIMD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Defining LANES from outside builds a wide kernel for a narrow CPU, to check its logic. */
#ifndef LANES
#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif
#endif

#define INLINE static inline __attribute__((always_inline))

typedef float vec __attribute__((vector_size(4 * LANES)));
typedef int32_t ivec __attribute__((vector_size(4 * LANES)));
typedef float vec4 __attribute__((vector_size(16)));

/* memcpy compiles to one unaligned move. */
INLINE vec load(const float *from) {
    vec value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(float *to, vec value) { memcpy(to, &value, sizeof value); }

INLINE vec splat(float value) { return value - (vec){0}; }

/* Each lane from `yes` where the comparison that made `mask` held, else from `no`. */
INLINE vec choose(ivec mask, vec yes, vec no) {
    return (vec)((mask & (ivec)yes) | (~mask & (ivec)no));
}

INLINE vec minimum(vec a, vec b) { return choose(a < b, a, b); }

INLINE vec maximum(vec a, vec b) { return choose(a > b, a, b); }

INLINE vec4 sum_quarters(vec value) {
    union { vec whole; vec4 quarters[LANES / 4]; } parts = {value};
    vec4 sum = parts.quarters[0];
    for (int i = 1; i < LANES / 4; i++) sum += parts.quarters[i];
    return sum;
}

INLINE float sum_lanes(vec value) {
    vec4 sum = sum_quarters(value);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

#if LANES == 16
#define EACH_QUARTER(pick) pick(0), pick(4), pick(8), pick(12)
#elif LANES == 8
#define EACH_QUARTER(pick) pick(0), pick(4)
#else
#define EACH_QUARTER(pick) pick(0)
#endif

#ifdef __clang__
#define SHUFFLE(a, b, pick) __builtin_shufflevector(a, b, EACH_QUARTER(pick))
#else
#define SHUFFLE(a, b, pick) __builtin_shuffle(a, b, (ivec){EACH_QUARTER(pick)})
#endif
#define EVEN_LANES(at) at, at + 2, LANES + at, LANES + at + 2
#define ODD_LANES(at) at + 1, at + 3, LANES + at + 1, LANES + at + 3

/* In each run of four lanes: a0 + a1, a2 + a3, b0 + b1, b2 + b3. */
INLINE vec sum_pairs(vec a, vec b) { return SHUFFLE(a, b, EVEN_LANES) + SHUFFLE(a, b, ODD_LANES); }

/* Four `sum_lanes` for little more than the price of one. */
INLINE vec4 sum_lanes_of_four(vec a, vec b, vec c, vec d) {
    return sum_quarters(sum_pairs(sum_pairs(a, b), sum_pairs(c, d)));
}

/* e^x to a relative error of 1e-5, saturating beyond |x| = 87, as 2^whole * e^rest. */
INLINE vec exponential(vec x) {
    const float rounder = 0x1.8p23f; /* Adding it leaves the nearest integer in the low bits. */
    x = minimum(maximum(x, splat(-87.0f)), splat(87.0f));
    vec shifted = x * 1.44269504f + rounder;
    vec rest = x - (shifted - rounder) * 0.693147181f;
    vec series = 1.0f / 24 + rest * (1.0f / 120);
    series = 1.0f + rest * (1.0f + rest * (0.5f + rest * (1.0f / 6 + rest * series)));
    ivec whole = (ivec)shifted - (ivec)splat(rounder);
    return series * (vec)((whole + 127) << 23);
}

#endif
