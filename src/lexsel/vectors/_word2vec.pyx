"""Makes word2vec's random choices for a piece of text, and hands the piece to the kernel."""

import numpy as np

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t

from lexsel._simd cimport active_level
from lexsel.vectors._random cimport below, next_random


cdef extern from "word2vec.h" nogil:
    struct Window "window":
        int32_t first, centre, end

    struct Batch "word2vec_batch":
        float* inputs
        float* outputs
        size_t stride, dim
        uint32_t* words
        Window* windows
        size_t window_count
        uint32_t* samples
        size_t samples_per_window
        float rate

    struct word2vec_kernels:
        double (*skipgram)(const Batch*) noexcept nogil
        double (*cbow)(const Batch*) noexcept nogil

    const word2vec_kernels* word2vec_kernels_at(int level)

    enum:
        KERNEL_MAX_DIM "MAX_DIM"
        KERNEL_MAX_WINDOW "MAX_WINDOW"


MAX_DIM = KERNEL_MAX_DIM
MAX_WINDOW = KERNEL_MAX_WINDOW


def alias_table(weights):
    """Walker's table: draw a row, then take its own word below the threshold, else its alias."""
    cdef double[::1] mass = weights * (len(weights) / weights.sum())
    cdef uint32_t[:, ::1] table = np.empty((len(mass), 2), np.uint32)
    cdef Py_ssize_t word, donor
    light, heavy = [], []
    for word in range(len(mass)):
        table[word, 0], table[word, 1] = UINT32_MAX, word
        (light if mass[word] < 1 else heavy).append(word)
    while light and heavy:
        word, donor = light.pop(), heavy.pop()
        table[word, 0], table[word, 1] = <uint32_t>(mass[word] * UINT32_MAX), donor
        mass[donor] -= 1 - mass[word]
        (light if mass[donor] < 1 else heavy).append(donor)
    return table.base


cdef class Sampler:
    """Draws the words to keep, their windows and their negatives.

    `keep` has a chance out of 2^32 for each word that has a vector, and a last zero for the rest.
    """

    cdef const uint32_t[::1] tokens, keep
    cdef const int64_t[::1] offsets
    cdef const uint32_t[:, ::1] noise
    cdef int32_t window
    cdef size_t samples_per_window

    def __init__(self, tokens, offsets, keep, noise, window, negatives):
        self.tokens, self.offsets, self.keep, self.noise = tokens, offsets, keep, noise
        self.window = window
        self.samples_per_window = 1 + negatives

    def draw(self, const int64_t[::1] piece, uint64_t seed):
        """The words, windows and samples that training would use for this piece and seed."""
        cdef Batch batch
        words, windows, samples = self.allocate(&batch, piece[1] - piece[0])
        self.fill(&batch, &piece[0], seed)
        return words, windows[:batch.window_count], samples[:batch.window_count]

    cdef tuple allocate(self, Batch* batch, size_t tokens):
        """Points a batch at new arrays, which the caller must keep alive."""
        cdef uint32_t[::1] words = np.empty(tokens, np.uint32)
        cdef int32_t[:, ::1] windows = np.empty((tokens, 3), np.int32)
        cdef uint32_t[:, ::1] samples = np.empty((tokens, self.samples_per_window), np.uint32)
        batch.words, batch.windows = &words[0], <Window*>&windows[0, 0]
        batch.samples, batch.samples_per_window = &samples[0, 0], self.samples_per_window
        return words.base, windows.base, samples.base

    cdef size_t fill(self, Batch* batch, const int64_t* piece, uint64_t random) noexcept nogil:
        """Prepares a piece (start, stop, first sentence), and counts its context words."""
        cdef int64_t start = piece[0], stop = piece[1], sentence = piece[2], end
        cdef int32_t first = 0, kept
        cdef size_t context_words = 0
        while start < stop:
            sentence += 1
            end = min(self.offsets[sentence], stop)
            kept = self.subsample(start, end, batch.words + first, &random)
            if kept > 1:
                context_words += self.draw_windows(batch.windows, first, first + kept, &random)
                first += kept
            start = end
        batch.window_count = first
        self.draw_samples(batch, random)
        return context_words

    cdef inline int32_t subsample(
        self, int64_t start, int64_t stop, uint32_t* words, uint64_t* random
    ) noexcept nogil:
        cdef uint32_t word, rare = self.keep.shape[0] - 1
        cdef int32_t kept = 0
        cdef int64_t position
        for position in range(start, stop):
            word = words[kept] = self.tokens[position]
            kept += <uint32_t>next_random(random) < self.keep[min(word, rare)]  # No branch to miss.
        return kept

    cdef inline size_t draw_windows(
        self, Window* windows, int32_t first, int32_t end, uint64_t* random
    ) noexcept nogil:
        cdef int32_t centre, reach
        cdef size_t context_words = 0
        for centre in range(first, end):
            reach = 1 + below(next_random(random), self.window)
            windows[centre] = Window(max(centre - reach, first), centre, min(centre + reach + 1, end))
            context_words += windows[centre].end - windows[centre].first - 1
        return context_words

    cdef inline void draw_samples(self, Batch* batch, uint64_t random) noexcept nogil:
        cdef const uint32_t* noise = &self.noise[0, 0]
        cdef uint32_t* samples = batch.samples
        cdef uint64_t bits, words = self.noise.shape[0]
        cdef size_t window, k, word
        cdef uint32_t alias
        for window in range(batch.window_count):
            samples[0] = batch.words[window]
            for k in range(1, batch.samples_per_window):
                bits = next_random(&random)
                word = below(bits >> 32, words)
                alias = noise[2 * word + 1]
                samples[k] = word if <uint32_t>bits < noise[2 * word] else alias
            samples += batch.samples_per_window


def train(
    Sampler sampler not None,
    float[:, :, ::1] weights,
    size_t dim,
    bint cbow,
    const int64_t[:, ::1] pieces,
    const uint64_t[::1] seeds,
    const double[::1] rates,
):
    """Trains input and output `weights` on pieces, and returns the loss and the predictions made."""
    cdef const word2vec_kernels* kernels = word2vec_kernels_at(active_level())
    cdef Batch batch
    batch.inputs, batch.outputs = &weights[0, 0, 0], &weights[1, 0, 0]
    batch.stride, batch.dim = weights.shape[2], dim
    arrays = sampler.allocate(&batch, np.max(np.subtract(pieces[:, 1], pieces[:, 0])))

    cdef double loss = 0
    cdef size_t predictions = 0, context_words
    cdef Py_ssize_t n
    with nogil:
        for n in range(pieces.shape[0]):
            context_words = sampler.fill(&batch, &pieces[n, 0], seeds[n])
            batch.rate = rates[n]
            loss += kernels.cbow(&batch) if cbow else kernels.skipgram(&batch)
            predictions += batch.window_count if cbow else context_words
    del arrays
    return loss, predictions
