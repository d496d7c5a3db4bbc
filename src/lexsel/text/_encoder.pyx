"""Turns sentences into word ids."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from lexsel._buffer cimport Buffer, append, contents, release, reserve
from lexsel.text._tokenizer cimport (
    Span, Text, append_verbatim, char_at, next_field, next_token, text_of,
)
from lexsel.text._vocabulary cimport HEAD_BYTES, Key, Vocabulary, intern, key_of


@cython.final
cdef class Encoder:
    """Encodes one block of a corpus, with a vocabulary of its own that stays in cache.

    Words are kept as written: folding each distinct one later is cheaper than folding each token.
    """

    cdef readonly Vocabulary vocabulary
    cdef bint tokenized
    cdef Buffer word, ids, ends

    def __cinit__(self, bint tokenized):
        self.vocabulary = Vocabulary()
        self.tokenized = tokenized
        self._end_sentence()  # The first offset.

    def __dealloc__(self):
        release(&self.word)
        release(&self.ids)
        release(&self.ends)

    def add_lines(self, str lines):
        """Adds a sentence for each line that a line feed closes."""
        cdef Text text = text_of(lines)
        with nogil:
            self._add_text(&text, split_lines=True)

    def add_sentences(self, list sentences):
        """Adds sentences, each a string or an iterable of tokens."""
        cdef Text text
        for sentence in sentences:
            if isinstance(sentence, str):
                text = text_of(<str>sentence)
                self._add_text(&text, split_lines=False)
            else:
                for token in sentence:
                    text = text_of(<str>token if isinstance(token, str) else token)  # np.str_ too.
                    self._add_word(&text, Span(0, text.length))
            self._end_sentence()

    def tokens(self):
        """The word id of each token."""
        return np.frombuffer(contents(&self.ids), np.uint32)

    def offsets(self):
        """Where each sentence starts among the tokens, and where the last one ends."""
        return np.frombuffer(contents(&self.ends), np.int64)

    cdef int _add_text(self, const Text* text, bint split_lines) except -1 nogil:
        cdef Span token = Span(0, 0)
        cdef Py_ssize_t gap, index
        cdef bint found = True
        while found:
            gap = token.end
            found = next_field(text, &token) if self.tokenized else next_token(text, &token)
            if split_lines:
                for index in range(gap, token.start):
                    if char_at(text, index) == "\n":
                        self._end_sentence()
            if found:
                self._add_word(text, token)
        return 0

    cdef inline int _add_word(self, const Text* text, Span span) except -1 nogil:
        self.word.size = 0
        append_verbatim(&self.word, text, span)
        reserve(&self.word, HEAD_BYTES)
        cdef Key key = key_of(self.word.data, self.word.size)
        cdef uint32_t id = intern(&self.vocabulary.table, &key)
        return append(&self.ids, &id, sizeof(id))

    cdef inline int _end_sentence(self) except -1 nogil:
        cdef int64_t end = self.ids.size // sizeof(uint32_t)
        return append(&self.ends, &end, sizeof(end))


def renumber(const uint32_t[::1] tokens, const int32_t[::1] new_ids):
    """`new_ids[tokens]`, without NumPy's 64-bit copy of the indices."""
    cdef uint32_t[::1] renumbered = np.empty(tokens.shape[0], np.uint32)
    cdef Py_ssize_t index
    with nogil:
        for index in range(tokens.shape[0]):
            renumbered[index] = new_ids[tokens[index]]
    return renumbered.base


def add_counts(const uint32_t[::1] tokens, int64_t[::1] counts):
    """Adds one to `counts` for each token."""
    cdef Py_ssize_t index
    with nogil:
        for index in range(tokens.shape[0]):
            counts[tokens[index]] += 1
