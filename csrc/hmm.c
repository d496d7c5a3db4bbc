#include "hmm.h"

#include "simd.h"

static const float COLUMN_NUMBERS[PADDING] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

static void fill_row(float *row, int stride, const float *floors, const int32_t *spellings,
                     int32_t spelling, float boost) {
    for (int i = 0; i < stride; i += LANES) {
        ivec others;
        memcpy(&others, spellings + i, sizeof others);
        store(row + i, load(floors + i) * choose(others == spelling, splat(boost), splat(1)));
    }
}

static void model1(const struct trellis *trellis, float tension) {
    const int columns = trellis->columns;
    const float slope = tension / (columns - 1);
    for (int j = 1; j < trellis->rows - 1; j++) {
        float *row = trellis->cells + (size_t)j * trellis->stride;
        const float diagonal = tension * j / (trellis->rows - 1);
        vec priors = {0}, weights = {0};
        for (int i = 0; i < columns; i += LANES) {
            vec column = load(COLUMN_NUMBERS) + (float)i;
            vec offset = column * slope - diagonal;
            ivec is_word = (column > 0) & (column < (float)(columns - 1));
            vec prior = choose(is_word, exponential(minimum(offset, -offset)), splat(0));
            vec weight = prior * load(row + i);
            store(row + i, weight);
            priors += prior;
            weights += weight;
        }
        const float scale = 1 / (sum_lanes(weights) + trellis->nulls[j] * sum_lanes(priors));
        for (int i = 0; i < columns; i += LANES) store(row + i, load(row + i) * scale);
    }
}

/* The sum over near jumps d of jumps[d] * at[direction * d]. Three partial sums shorten the chain
 * of dependent additions, which is what bounds short sentences. */
INLINE vec convolve(const float *at, const float *jumps, int direction) {
    vec sums[3] = {{0}};
#pragma GCC unroll 16
    for (int kind = 0; kind < FAR; kind++)
        sums[kind % 3] += jumps[kind] * load(at + direction * (kind - REACH));
    return sums[0] + sums[1] + sums[2];
}

/* The working rows of one trellis. Those that are convolved have zeros on both sides. */
struct sweep {
    int width;        /* The columns, padded to whole vectors. */
    size_t pitch;     /* From one row of `alphas` or `arrivals` to the next. */
    float *alphas;    /* The weight of the paths whose last link, up to a row, is to a column. */
    float *arrivals;  /* The weight of the paths that jump to a cell, before its emission. */
    float *beta;      /* The weight of the ways to finish from each column of the current row. */
    float *onward;    /* `beta` times the current row's emissions. */
    float *totals;    /* The sum of each row of `alphas`, by which the next row is divided. */
};

INLINE void clear(float *floats, int count) { memset(floats, 0, count * sizeof(float)); }

INLINE struct sweep lay_out(const struct trellis *trellis, float *scratch) {
    struct sweep sweep = {.width = (trellis->columns + LANES - 1) / LANES * LANES};
    sweep.pitch = sweep.width + PADDING;
    sweep.onward = scratch + PADDING;
    sweep.alphas = sweep.onward + sweep.pitch;
    sweep.arrivals = sweep.alphas + trellis->rows * sweep.pitch;
    sweep.beta = sweep.arrivals + trellis->rows * sweep.pitch;
    sweep.totals = sweep.beta + sweep.width;
    clear(scratch, PADDING + 2 * sweep.pitch);
    return sweep;
}

/* A word left unexplained keeps the column of the last link, so that the next jump starts there. */
INLINE void forward(const struct trellis *trellis, const struct sweep *sweep) {
    float total = sweep->totals[0] = sweep->alphas[0] = 1;
    for (int j = 1; j < trellis->rows; j++) {
        const float *emissions = trellis->cells + (size_t)j * trellis->stride;
        const float *jumps = trellis->jumps + j * JUMP_KINDS;
        float *alpha = sweep->alphas + j * sweep->pitch;
        float *arrivals = sweep->arrivals + j * sweep->pitch;
        const float *before = alpha - sweep->pitch;
        const float far = jumps[FAR] / trellis->columns * total;
        const float null = trellis->nulls[j], scale = 1 / total;
        vec sum = {0};
        for (int i = 0; i < sweep->width; i += LANES) {
            vec arrival = convolve(before + i, jumps, -1) + far;
            vec weight = (arrival * load(emissions + i) + null * load(before + i)) * scale;
            store(arrivals + i, arrival);
            store(alpha + i, weight);
            sum += weight;
        }
        clear(alpha + sweep->width, PADDING);
        total = sweep->totals[j] = sum_lanes(sum);
    }
}

/* Turns the weights of the near jumps into their expected counts. The vectors run over the kinds
 * of jump, so that no lanes need adding up. */
INLINE void count_near_jumps(float *jumps, const float *before, const float *onward, int columns) {
    vec even[JUMP_KINDS / LANES] = {{0}}, odd[JUMP_KINDS / LANES] = {{0}};
    for (int i = 0; i < columns; i += 2)
        for (int part = 0; part < JUMP_KINDS / LANES; part++) {
            const float *landings = onward + i - REACH + part * LANES;
            even[part] += before[i] * load(landings);
            odd[part] += before[i + 1] * load(landings + 1);
        }
    for (int part = 0; part < JUMP_KINDS / LANES; part++)
        store(jumps + part * LANES, load(jumps + part * LANES) * (even[part] + odd[part]));
}

INLINE void backward(const struct trellis *trellis, const struct sweep *sweep, int count_jumps) {
    float *beta = sweep->beta, *onward = sweep->onward;
    for (int i = 0; i < sweep->width; i += LANES)
        store(beta + i, splat(1 / sweep->totals[trellis->rows - 1]));
    for (int j = trellis->rows - 1; j > 0; j--) {
        float *cells = trellis->cells + (size_t)j * trellis->stride;
        float *jumps = trellis->jumps + j * JUMP_KINDS;
        const float *arrivals = sweep->arrivals + j * sweep->pitch;
        const float scale = 1 / sweep->totals[j - 1];
        vec sum = {0};
        for (int i = 0; i < sweep->width; i += LANES) {
            vec weight = load(cells + i) * scale * load(beta + i);
            store(onward + i, weight);
            store(cells + i, weight * load(arrivals + i));
            sum += weight;
        }
        const float far = jumps[FAR] / trellis->columns * sum_lanes(sum);
        const float null = trellis->nulls[j] * scale;
        for (int i = 0; i < sweep->width; i += LANES)
            store(beta + i, convolve(onward + i, jumps, 1) + (far + null * load(beta + i)));
        if (count_jumps) {
            const float *before = sweep->alphas + (j - 1) * sweep->pitch;
            count_near_jumps(jumps, before, onward, trellis->columns);
            jumps[FAR] = far * sweep->totals[j - 1];
        }
    }
}

static void forward_backward(const struct trellis *trellis, float *scratch, int count_jumps) {
    const struct trellis own = *trellis; /* A copy that no store can alias stays in registers. */
    const struct sweep sweep = lay_out(&own, scratch);
    forward(&own, &sweep);
    backward(&own, &sweep, count_jumps);
}

DEFINE_KERNELS(hmm) = {fill_row, model1, forward_backward};
