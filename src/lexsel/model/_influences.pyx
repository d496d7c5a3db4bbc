"""Explains an answer by hiding each context word in turn, which works for every method."""

from libc.stdint cimport int32_t, uint8_t

from lexsel.context._tables cimport MAX_REACH
from lexsel.lexicon._lexicon cimport Choices, score_of, top_choice
from lexsel.model._query cimport Translator, options_of
from lexsel.model._sentence cimport Sentence, empty_sentence, free_sentence
from lexsel.text._tokenizer cimport Span
from lexsel.text._word_index cimport EDGE, UNKNOWN

from lexsel.model.results import Influence

cdef float LEAST_SHIFT = 1e-4


def find_influences(Translator translator not None, text, word, pos):
    cdef uint8_t word_class = options_of(1, pos, 0.0).word_class
    cdef Sentence sentence = empty_sentence()
    try:
        return _influences(
            translator, text, &sentence, translator.find(&sentence, text, word), word_class
        )
    finally:
        free_sentence(&sentence)


cdef list _influences(
    Translator translator, text, Sentence* sentence, Span words, uint8_t word_class
):
    cdef Choices seen, hidden
    translator.weigh(sentence, words, word_class, &seen)
    if seen.count == 0:
        return []
    cdef int best = top_choice(&seen)
    cdef Py_ssize_t place, stop = min(sentence.length, words.end + MAX_REACH)
    cdef int32_t token
    cdef float shift
    cdef Span span
    influences = []
    for place in range(max(0, words.start - MAX_REACH), stop):
        if words.start <= place < words.end or sentence.tokens[place] == EDGE:
            continue
        token, sentence.tokens[place] = sentence.tokens[place], UNKNOWN
        translator.weigh(sentence, words, word_class, &hidden)
        sentence.tokens[place] = token
        shift = seen.scores[best] - score_of(&hidden, seen.targets[best], 0)
        if abs(shift) >= LEAST_SHIFT:
            span = sentence.words[place].span
            influences.append(Influence(text[span.start:span.end], span.start, span.end, shift))
    return influences
