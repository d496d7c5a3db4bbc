"""Makes word2vec's random choices for a piece of text, and hands the piece to the kernel."""

import numpy as np

cimport cython
from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t

from lexsel._simd cimport active_level
from lexsel.vectors._random cimport below, next_random

from lexsel.memory import aligned_zeros


cdef extern from "word2vec.h" nogil:
    struct Window "window":
        int32_t first, centre, end

    struct Matrix "word2vec_matrix":
        float* shared
        float* own

    struct Batch "word2vec_batch":
        Matrix inputs, outputs
        size_t own_rows, stride, dim
        uint32_t* words
        Window* windows
        size_t window_count, reach
        uint32_t* samples
        size_t samples_per_window
        float rate

    struct word2vec_kernels:
        double (*skipgram)(const Batch*) noexcept nogil
        double (*cbow)(const Batch*) noexcept nogil
        void (*merge)(float*, float*, float*, size_t) noexcept nogil

    const word2vec_kernels* word2vec_kernels_at(int level)

    enum:
        GROUP
        KERNEL_MAX_DIM "MAX_DIM"
        KERNEL_MAX_WINDOW "MAX_WINDOW"


MAX_DIM = KERNEL_MAX_DIM
MAX_WINDOW = KERNEL_MAX_WINDOW

cdef enum:
    REUSE_GAP = 6
    MERGED_ROWS = 16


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


@cython.final
cdef class Sampler:
    """Draws the words to keep, their windows and their negatives.

    `keep` has the first words' chances out of 2^32, and its last holds for the rest. Words beyond
    the alias table `noise` have no vectors.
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
        batch.window_count, batch.reach = first, self.window
        self.draw_samples(batch, random)
        return context_words

    cdef inline int32_t subsample(
        self, int64_t start, int64_t stop, uint32_t* words, uint64_t* random
    ) noexcept nogil:
        cdef uint32_t word, chance, last = self.keep.shape[0] - 1, known = self.noise.shape[0]
        cdef int32_t kept = 0
        cdef int64_t position
        for position in range(start, stop):
            word = words[kept] = self.tokens[position]
            chance = self.keep[min(word, last)]
            kept += (<uint32_t>next_random(random) <= chance) & (word < known)  # No branch to miss.
        return kept

    cdef inline size_t draw_windows(
        self, Window* windows, int32_t first, int32_t end, uint64_t* random
    ) noexcept nogil:
        cdef int32_t centre, reach
        cdef size_t context_words = 0
        for centre in range(first, end):
            reach = 1 + below(next_random(random), self.window)
            windows[centre] = Window(
                max(centre - reach, first), centre, min(centre + reach + 1, end)
            )
            context_words += windows[centre].end - windows[centre].first - 1
        return context_words

    cdef inline void draw_samples(self, Batch* batch, uint64_t random) noexcept nogil:
        """Each negative serves several windows, so that its row comes from memory only once.

        Those windows are far enough apart to share no word of the text: neighbours that shared
        their negatives would repeat one gradient, and learn less.
        """
        cdef size_t count = batch.window_count, width = batch.samples_per_window
        cdef size_t lag = 2 * self.window + REUSE_GAP, window, k, fresh
        cdef uint32_t* samples = batch.samples
        for window in range(count):
            samples[window * width] = batch.words[window]
        for k in range(1, width):
            fresh = count if k % GROUP == 1 else min(lag, count)
            for window in range(fresh):
                samples[window * width + k] = self.draw_negative(next_random(&random))
            for window in range(fresh, count):
                samples[window * width + k] = samples[(window - lag) * width + k - 1]

    cdef inline uint32_t draw_negative(self, uint64_t bits) noexcept nogil:
        cdef uint32_t word = below(bits >> 32, self.noise.shape[0])
        cdef uint32_t[2] choices = [word, self.noise[word, 1]]
        return choices[<uint32_t>bits >= self.noise[word, 0]]  # A branch would often be missed.


@cython.final
cdef class Worker:
    """One thread's access to the input and output `weights`.

    It trains its own copy of the first `own_rows` of both, and every few uses of such a row it
    merges the change into the weights. They have all changes only after `merge_all`.
    """

    cdef Sampler sampler
    cdef float[:, :, ::1] weights, own, before
    cdef size_t dim, turn
    cdef bint cbow

    def __init__(self, Sampler sampler not None, weights, dim, cbow, own_rows):
        self.sampler, self.weights, self.dim, self.cbow = sampler, weights, dim, cbow
        self.own, self.before = aligned_zeros((2, 2, own_rows, weights.shape[2]), np.float32)
        self.merge_all()

    def train(
        self, const int64_t[:, ::1] pieces, const uint64_t[::1] seeds, const double[::1] rates
    ):
        """Returns the summed loss on these pieces, and the number of predictions."""
        cdef const word2vec_kernels* kernels = word2vec_kernels_at(active_level())
        cdef Batch batch
        batch.inputs = Matrix(&self.weights[0, 0, 0], &self.own[0, 0, 0])
        batch.outputs = Matrix(&self.weights[1, 0, 0], &self.own[1, 0, 0])
        batch.own_rows, batch.stride, batch.dim = self.own.shape[1], self.own.shape[2], self.dim
        arrays = self.sampler.allocate(&batch, np.max(np.subtract(pieces[:, 1], pieces[:, 0])))

        cdef double loss = 0
        cdef size_t predictions = 0, context_words
        cdef Py_ssize_t n
        with nogil:
            for n in range(pieces.shape[0]):
                context_words = self.sampler.fill(&batch, &pieces[n, 0], seeds[n])
                batch.rate = rates[n]
                loss += kernels.cbow(&batch) if self.cbow else kernels.skipgram(&batch)
                predictions += batch.window_count if self.cbow else context_words
                self.merge_in_turn(kernels, self.turn)
                self.turn += 1
        del arrays
        return loss, predictions

    def merge_all(self):
        """Hands in all changes so far, and takes up those of the other threads."""
        cdef const word2vec_kernels* kernels = word2vec_kernels_at(active_level())
        with nogil:
            self.merge(kernels, 0, self.own.shape[1])

    cdef void merge_in_turn(self, const word2vec_kernels* kernels, size_t turn) noexcept nogil:
        """A word of twice the rank is half as frequent, so its turn comes half as often."""
        cdef size_t tier = MERGED_ROWS, first
        self.merge(kernels, 0, MERGED_ROWS)
        while tier < <size_t>self.own.shape[1]:
            first = tier + turn * MERGED_ROWS % tier
            self.merge(kernels, first, first + MERGED_ROWS)
            tier *= 2

    cdef void merge(self, const word2vec_kernels* kernels, size_t first, size_t end) noexcept nogil:
        end = min(end, <size_t>self.own.shape[1])
        cdef int side
        for side in range(2 if first < end else 0):
            kernels.merge(
                &self.weights[side, first, 0],
                &self.own[side, first, 0],
                &self.before[side, first, 0],
                (end - first) * self.own.shape[2],
            )
