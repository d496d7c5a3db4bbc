/* All the inputs of a window share its negatives, which turns a step into three small matrix
 * products: the scores, and the gradient of each side. Rows are updated in place, without locks. */
#include "word2vec.h"

#include <math.h>

#include "simd.h"

#if LANES == 16 || defined(__aarch64__)
#define INPUT_BLOCK 4 /* By GROUP sums, in 32 registers. */
#else
#define INPUT_BLOCK 2 /* In 16. */
#endif

/* GCC would rather load a value again for each product, and then loads set the pace. */
#if defined(__AVX512F__) || (defined(__AVX2__) && LANES == 8)
#define KEEP_IN_REGISTER(value) __asm__("" : "+v"(value))
#else
#define KEEP_IN_REGISTER(value)
#endif

enum {
    MAX_INPUTS = 16, /* Wider windows take several steps, since a large one could overshoot. */
    MAX_SCORES = GROUP * MAX_INPUTS,
    LOOK_AHEAD = 4,  /* In windows. */
    LINE_FLOATS = CACHE_LINE / sizeof(float),
    LINE_VECTORS = LINE_FLOATS / LANES,
};

/* A product of 1/P in each lane, kept as mantissa * 2^exponent: the exact loss, with no log. */
struct loss {
    vec mantissa;
    ivec exponent;
};

struct workspace {
    size_t dim;
    float rate;
    struct loss loss;
    float first_signs[MAX_SCORES], later_signs[MAX_SCORES]; /* +1 for the centre word, else -1. */
    float gradients[MAX_SCORES + LANES];
    const float *coming[3]; /* Rows to prefetch: two outputs and an input. */
};

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

INLINE float *row(const struct word2vec_batch *batch, struct word2vec_matrix matrix, size_t word) {
    float *const homes[] = {matrix.shared, matrix.own}; /* A branch would often be missed. */
    return homes[word < batch->own_rows] + word * batch->stride;
}

/* A line fetched for reading would need a second trip to its last writer's core. */
INLINE void prefetch_to_write(const float *address) {
#ifdef __AVX2__
    __asm__("prefetchw %0" : : "m"(*address));
#else
    __builtin_prefetch(address, 1);
#endif
}

INLINE void add_loss(struct loss *loss, vec inverse_probability) {
    ivec bits = (ivec)(loss->mantissa * inverse_probability);
    loss->exponent += (bits >> 23) - 127;
    loss->mantissa = (vec)((bits & 0x007FFFFF) | (ivec)splat(1.0f));
}

static double total_loss(const struct loss *loss) {
    double exponent = 0, mantissa = 1;
    for (int lane = 0; lane < LANES; lane++) {
        exponent += loss->exponent[lane];
        mantissa *= loss->mantissa[lane];
    }
    return exponent * log(2.0) + log(mantissa);
}

/* scores[i * width + k] = inputs[i] . outputs[k], with all the sums in registers. */
INLINE void score_block(float *const *inputs, int height, float *const *outputs, int width,
                        size_t dim, float *scores) {
    vec sums[INPUT_BLOCK * GROUP] = {0};
    for (size_t d = 0; d < dim; d += LANES) {
        for (int k = 0; k < width; k++) {
            vec output = load(outputs[k] + d);
            KEEP_IN_REGISTER(output);
            for (int i = 0; i < height; i++) sums[i * width + k] += load(inputs[i] + d) * output;
        }
    }
    for (int n = 0; n < height * width; n += 4) {
        vec4 four = sum_lanes_of_four(sums[n], sums[n + 1], sums[n + 2], sums[n + 3]);
        memcpy(scores + n, &four, sizeof four);
    }
}

INLINE void score(float *const *inputs, int height, float *const *outputs, int width, size_t dim,
                  float *scores) {
    int i = 0;
    for (; i + INPUT_BLOCK <= height; i += INPUT_BLOCK)
        score_block(inputs + i, INPUT_BLOCK, outputs, width, dim, scores + i * width);
    if (INPUT_BLOCK > 2 && i + 2 <= height) {
        score_block(inputs + i, 2, outputs, width, dim, scores + i * width);
        i += 2;
    }
    if (i < height) score_block(inputs + i, 1, outputs, width, dim, scores + i * width);
}

/* Turns scores into rate * d log P / d score, where P = sigmoid(sign * score). */
INLINE void differentiate(struct workspace *space, const float *signs, int count) {
    ivec lanes;
    for (int lane = 0; lane < LANES; lane++) lanes[lane] = lane;
    for (int n = 0; n < count; n += LANES) {
        vec sign = load(signs + n);
        vec odds = exponential(-sign * load(space->gradients + n));
        vec inverse_probability = 1.0f + choose(lanes < count - n, odds, splat(0.0f));
        add_loss(&space->loss, inverse_probability);
        vec step = sign * space->rate;
        store(space->gradients + n, step - step / inverse_probability);
    }
}

/* Updates both sides in one pass. The inputs' changes are added to `moved`. */
INLINE void update(const struct workspace *space, float *const *inputs, float *const *moved,
                   int height, float *const *outputs, int width) {
    const size_t dim = space->dim;
    for (size_t d = 0; d < dim; d += LANES) {
        /* Spread through the arithmetic, the misses overlap with it instead of queueing. */
        for (int k = 0; k < 3; k++) prefetch_to_write(space->coming[k] + d);

        vec output[GROUP], change[GROUP];
        for (int k = 0; k < width; k++) {
            output[k] = load(outputs[k] + d);
            change[k] = splat(-0.0f); /* Unlike adding +0, adding this can be optimised away. */
        }
        for (int i = 0; i < height; i++) {
            vec input = load(inputs[i] + d);
            vec halves[2] = {load(moved[i] + d), splat(-0.0f)}; /* Two short chains of sums. */
            for (int k = 0; k < width; k++) {
                vec gradient = splat(space->gradients[i * width + k]);
                halves[k % 2] += gradient * output[k];
                change[k] += gradient * input;
            }
            store(moved[i] + d, halves[0] + halves[1]);
        }
        /* Loaded again, because a word may have been drawn twice. */
        for (int k = 0; k < width; k++) store(outputs[k] + d, load(outputs[k] + d) + change[k]);
    }
}

INLINE void step_group(struct workspace *space, float *const *inputs, float *const *moved,
                       int height, float *const *outputs, int width, const float *signs) {
    score(inputs, height, outputs, width, space->dim, space->gradients);
    differentiate(space, signs, height * width);
    update(space, inputs, moved, height, outputs, width);
}

INLINE void look_ahead(struct workspace *space, const struct word2vec_batch *batch, size_t window,
                       size_t group, int width) {
    size_t later = smaller(window + LOOK_AHEAD, batch->window_count - 1);
    const uint32_t *samples = batch->samples + later * batch->samples_per_window + group;
    space->coming[0] = row(batch, batch->outputs, samples[0]);
    space->coming[1] = row(batch, batch->outputs, samples[width > 1]);
    later = smaller(later + batch->reach, batch->window_count - 1);
    space->coming[2] = row(batch, batch->inputs, batch->words[later]);
}

/* Makes the inputs predict one window's samples. */
INLINE void step(struct workspace *space, const struct word2vec_batch *batch, size_t window,
                 float *const *inputs, float *const *moved, int height) {
    const uint32_t *samples = batch->samples + window * batch->samples_per_window;
    for (size_t group = 0; group < batch->samples_per_window; group += GROUP) {
        int width = smaller(GROUP, batch->samples_per_window - group);
        const float *signs = group ? space->later_signs : space->first_signs;
        float *outputs[GROUP];
        for (int k = 0; k < width; k++) outputs[k] = row(batch, batch->outputs, samples[group + k]);
        look_ahead(space, batch, window, group, width);

        /* A constant width lets the compiler unroll the loops over outputs into registers. */
        switch (width) {
            case 1: step_group(space, inputs, moved, height, outputs, 1, signs); break;
            case 2: step_group(space, inputs, moved, height, outputs, 2, signs); break;
            case 3: step_group(space, inputs, moved, height, outputs, 3, signs); break;
            case 4: step_group(space, inputs, moved, height, outputs, 4, signs); break;
            case 5: step_group(space, inputs, moved, height, outputs, 5, signs); break;
            default: step_group(space, inputs, moved, height, outputs, GROUP, signs);
        }
    }
}

static struct workspace new_workspace(const struct word2vec_batch *batch) {
    struct workspace space = {.dim = batch->dim, .rate = batch->rate, .loss.mantissa = splat(1.0f)};
    size_t first_width = smaller(GROUP, batch->samples_per_window);
    for (size_t n = 0; n < MAX_SCORES; n++) {
        space.first_signs[n] = n % first_width == 0 ? 1.0f : -1.0f;
        space.later_signs[n] = -1.0f;
    }
    return space;
}

/* Lists the input rows of the words around a window's centre, and returns how many there are. */
INLINE int list_context(const struct word2vec_batch *batch, struct window window, float **rows) {
    int count = window.end - window.first - 1;
    for (int i = 0; i < count; i++) {
        int position = window.first + i + (window.first + i >= window.centre);
        rows[i] = row(batch, batch->inputs, batch->words[position]);
    }
    return count;
}

static double skipgram(const struct word2vec_batch *batch) {
    struct workspace space = new_workspace(batch);
    float *context[2 * MAX_WINDOW];
    for (size_t window = 0; window < batch->window_count; window++) {
        int count = list_context(batch, batch->windows[window], context);
        for (int i = 0; i < count; i += MAX_INPUTS)
            step(&space, batch, window, context + i, context + i, smaller(MAX_INPUTS, count - i));
    }
    return total_loss(&space.loss);
}

INLINE void average(float *const *rows, int count, size_t dim, float *mean) {
    for (size_t d = 0; d < dim; d += LINE_FLOATS) {
        vec sums[LINE_VECTORS] = {0};
        for (int i = 0; i < count; i++)
            for (int v = 0; v < LINE_VECTORS; v++) sums[v] += load(rows[i] + d + v * LANES);
        for (int v = 0; v < LINE_VECTORS; v++)
            store(mean + d + v * LANES, sums[v] * (1.0f / count));
    }
}

/* Adds `change` to each row, and clears it. */
INLINE void hand_out(float *change, size_t dim, float *const *rows, int count) {
    for (size_t d = 0; d < dim; d += LINE_FLOATS) {
        vec line[LINE_VECTORS];
        for (int v = 0; v < LINE_VECTORS; v++) {
            line[v] = load(change + d + v * LANES);
            store(change + d + v * LANES, splat(0.0f));
        }
        for (int i = 0; i < count; i++) {
            float *to = rows[i] + d;
            for (int v = 0; v < LINE_VECTORS; v++)
                store(to + v * LANES, load(to + v * LANES) + line[v]);
        }
    }
}

static double cbow(const struct word2vec_batch *batch) {
    struct workspace space = new_workspace(batch);
    float *context[2 * MAX_WINDOW];
    _Alignas(CACHE_LINE) float mean[MAX_DIM], change[MAX_DIM] = {0};
    for (size_t window = 0; window < batch->window_count; window++) {
        int count = list_context(batch, batch->windows[window], context);
        average(context, count, batch->dim, mean);
        step(&space, batch, window, (float *[]){mean}, (float *[]){change}, 1);
        /* As in word2vec, each word gets the whole change of the mean, not its share. */
        hand_out(change, batch->dim, context, count);
    }
    return total_loss(&space.loss);
}

static void merge(float *shared, float *own, float *before, size_t count) {
    for (size_t d = 0; d < count; d += LANES) {
        vec merged = load(shared + d) + (load(own + d) - load(before + d));
        store(shared + d, merged);
        store(own + d, merged);
        store(before + d, merged);
    }
}

DEFINE_KERNELS(word2vec) = {.skipgram = skipgram, .cbow = cbow, .merge = merge};
