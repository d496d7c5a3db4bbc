"""Chooses links from the posteriors, and spells them out."""

import numpy as np

from libc.stdint cimport int64_t, uint16_t

from lexsel._buffer cimport Buffer, append, contents, release, reserve
from lexsel.alignment._lattice cimport (
    SOURCE, TARGET, Cell, Lattice, Sentence, both_posteriors, posterior,
)
from lexsel.alignment._symmetrize cimport POSTERIOR, Choices, Method, combine

LINK = np.dtype([("source", np.uint16), ("target", np.uint16), ("probability", np.float32)])

cdef size_t LONGEST_LINK = len("65535-65535:1.000 ")


cdef struct Link:
    uint16_t source, target
    float probability


def find_links(
    Lattice lattice not None, const int64_t[::1] pairs, Method method, float threshold, bint attach
):
    """The `LINK`s of some sentence pairs, and how many each pair has."""
    cdef int64_t[::1] sizes = np.empty(pairs.shape[0], np.int64)
    cdef Buffer links = Buffer(NULL, 0, 0)
    cdef Py_ssize_t index, cell
    try:
        with nogil:
            for index in range(pairs.shape[0]):
                lattice.load(pairs[index])
                lattice.run_hmm(count_jumps=False)
                if attach:
                    _attach(&lattice.sentences[<int>SOURCE], &lattice.sentences[<int>TARGET])
                    _attach(&lattice.sentences[<int>TARGET], &lattice.sentences[<int>SOURCE])
                sizes[index] = _select(lattice, method, threshold)
                for cell in range(sizes[index]):
                    _append_link(&links, lattice, lattice.cells[cell])
        return np.frombuffer(contents(&links), LINK), sizes.base
    finally:
        release(&links)


cdef void _attach(Sentence* own, const Sentence* other) noexcept nogil:
    """Gives a proclitic the next word's links, in so far as it has none of its own."""
    cdef int row, column
    cdef float unlinked
    for row in range(own.length - 1, 0, -1):
        if not own.tokens[row].is_proclitic:
            continue
        unlinked = 1
        for column in range(1, other.length + 1):
            unlinked -= both_posteriors(own, other, row, column) / 2
        if unlinked > 0:
            for column in range(1, other.length + 1):
                own.trellis.cells[row * own.trellis.stride + column] += (
                    unlinked * both_posteriors(own, other, row + 1, column)
                )


cdef int _select(Lattice lattice, Method method, float threshold) noexcept nogil:
    if method == POSTERIOR:
        return lattice.select_cells(2 * threshold)
    cdef Choices source, target
    _choose_partners(&lattice.sentences[<int>SOURCE], &source)
    _choose_partners(&lattice.sentences[<int>TARGET], &target)
    return combine(method, &source, &target, lattice.cells)


cdef void _choose_partners(const Sentence* sentence, Choices* choices) noexcept nogil:
    """Gives each word its likeliest partner, unless having none is likelier."""
    cdef int row, column, best
    cdef float chance, best_chance, unlinked
    choices.length = sentence.length
    for row in range(1, sentence.length + 1):
        best, best_chance, unlinked = 0, 0, 1
        for column in range(1, sentence.trellis.columns - 1):
            chance = posterior(sentence, row, column)
            unlinked -= chance
            if chance > best_chance:
                best, best_chance = column, chance
        choices.partner[row] = best if best_chance > unlinked else 0


cdef inline int _append_link(Buffer* links, Lattice lattice, Cell cell) except -1 nogil:
    cdef float both = both_posteriors(
        &lattice.sentences[<int>SOURCE], &lattice.sentences[<int>TARGET], cell.source, cell.target
    )
    # Absurd weights in a stored aligner may overflow to NaN.
    cdef Link link = Link(cell.source - 1, cell.target - 1, min(both / 2, 1) if both > 0 else 0)
    return append(links, &link, sizeof(link))


def format_links(
    const int64_t[:] offsets,
    const uint16_t[:] source,
    const uint16_t[:] target,
    const float[:] probability,
):
    """A line of `i-j` for each pair, or of `i-j:probability` unless that array is None."""
    cdef Buffer text = Buffer(NULL, 0, 0)
    cdef Py_ssize_t pair, link
    cdef char* end
    try:
        for pair in range(offsets.shape[0] - 1):
            end = reserve(&text, (offsets[pair + 1] - offsets[pair]) * LONGEST_LINK + 1)
            for link in range(offsets[pair], offsets[pair + 1]):
                if link > offsets[pair]:
                    end = _put(end, b" ")
                end = _put_number(end, source[link])
                end = _put_number(_put(end, b"-"), target[link])
                if probability is not None:
                    end = _put_probability(_put(end, b":"), probability[link])
            text.size = _put(end, b"\n") - text.data
        return contents(&text)
    finally:
        release(&text)


cdef inline char* _put(char* end, char character) noexcept nogil:
    end[0] = character
    return end + 1


cdef inline char* _put_digit(char* end, unsigned number) noexcept nogil:
    return _put(end, c"0" + number % 10)


cdef char* _put_number(char* end, unsigned number) noexcept nogil:
    return _put_digit(_put_number(end, number // 10) if number >= 10 else end, number)


cdef char* _put_probability(char* end, double probability) noexcept nogil:
    cdef unsigned thousandths = <unsigned>(1000 * probability + 0.5)
    end = _put(_put_digit(end, thousandths // 1000), b".")
    end = _put_digit(_put_digit(end, thousandths // 100), thousandths // 10)
    return _put_digit(end, thousandths)
