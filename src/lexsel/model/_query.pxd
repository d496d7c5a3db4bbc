cimport cython
from cpython.object cimport PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM
from libc.stdint cimport int32_t, uint8_t

from lexsel.context._tables cimport Tables
from lexsel.lexicon._lexicon cimport Choices, LexiconView
from lexsel.model._sentence cimport Mark, Sentence
from lexsel.text._tokenizer cimport Span, Text
from lexsel.text._vocabulary cimport Vocabulary


cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject* type, Py_ssize_t items)


cdef struct Options:
    int k
    uint8_t word_class
    float min_probability


cdef struct Answer:
    int32_t target  # The complement of its id, if it is the glossary's.
    float probability


cdef struct Request:
    Text text
    Mark mark
    Options options
    bint is_required  # Whether it is an error if the word is not in the text.


cdef Options options_of(k, pos, min_probability) except *
cdef Text checked_text(sentence) except *


cdef inline object new_record(object named_tuple, int fields):
    """A named tuple whose fields are still to be set. Its own __new__ is slow Python code."""
    return PyType_GenericAlloc(<PyTypeObject*>named_tuple, fields)


cdef inline void set_field(object record, int field, object value) noexcept:
    Py_INCREF(value)
    PyTuple_SET_ITEM(record, field, value)


@cython.final
cdef class Translator:
    cdef tuple owners
    cdef LexiconView lexicon, glossary
    cdef Vocabulary forms, targets, glossary_forms, glossary_targets
    cdef list spellings  # Of the targets, each made once however many answers hold it.
    cdef bint has_glossary
    cdef Tables tables

    cdef int read(self, Sentence* sentence, const Text* text, const Mark* mark) except -1 nogil
    cdef Span find(self, Sentence* sentence, text, word) except *
    cdef void weigh(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil
    cdef list best_translations(self, const Choices* choices, Options options)

    cdef void _score(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil
    cdef void _override(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil
    cdef int _answer(
        self, Sentence* sentence, const Request* request, Answer* answers
    ) except -1 nogil
    cdef str _word(self, int32_t target)
    cdef list _translations(self, const Answer* answers, int count)
