from libc.stdint cimport int32_t

from lexsel._buffer cimport Buffer
from lexsel.text._tokenizer cimport Span, Text
from lexsel.text._vocabulary cimport Key, WordTable
from lexsel.text._word_index cimport Index, Occurrence


cdef struct Word:
    Span span
    size_t folded_start
    Key key


cdef struct Sentence:
    # A caller's string, tokenized and looked up. It can be read into again, and must be freed.
    Py_ssize_t length
    Word* words
    # The words in the model's index and in the glossary's, each with an EDGE before and after.
    int32_t* tokens
    int32_t* glossary_tokens
    Py_ssize_t wanted_length  # The words to search for, which stand before `words`.
    Buffer word_memory
    Buffer token_memory
    Buffer folded


cdef struct Mark:
    # What the caller wants translated: a span of characters, or else the first match of a word.
    bint is_span
    Span span
    Text word


cdef Sentence empty_sentence() noexcept nogil
cdef void free_sentence(Sentence* sentence) noexcept nogil
cdef Mark mark_of(object word) except *
cdef int read_sentence(
    Sentence* sentence, const Text* text, const Mark* mark, const WordTable* forms,
    const WordTable* glossary_forms,
) except -1 nogil
cdef Span locate(const Sentence* sentence, const Text* text, const Mark* mark) noexcept nogil
cdef Occurrence occurrence_of(
    const Index* index, const int32_t* tokens, Span words, bint may_be_verb
) noexcept nogil
