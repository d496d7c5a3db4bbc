"""Cuts a text into content words and phrases, and translates each."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t

from lexsel.lexicon._lexicon cimport (
    UNPAIRED_LOG_PRIOR, Choices, LexiconView, class_of, read_menu, score_of, top_choice,
)
from lexsel.model._query cimport (
    Options, Translator, checked_text, new_record, options_of, set_field,
)
from lexsel.model._sentence cimport Sentence, empty_sentence, free_sentence
from lexsel.text._tokenizer cimport Span, Text, spells_word
from lexsel.text._word_index cimport CONTENT_WORD, Occurrence, kind_of, phrase_at

from lexsel.model.results import Gloss
from lexsel.text.parts_of_speech import ADVERB, OTHER

# Phrases that start with a function word are idioms in "at least", but chance in "the bank".
cdef int IDIOM_CLASSES = ADVERB | OTHER
cdef float PHRASE_MARGIN = 0.7  # A particle that doubles an answer's prior is part of the word.


def gloss_text(Translator translator not None, text, k, min_probability):
    cdef Options options = options_of(k, None, min_probability)
    cdef Text characters = checked_text(text)
    cdef Sentence sentence = empty_sentence()
    cdef Choices choices
    cdef Span words = Span(0, 0)
    glosses = []
    try:
        translator.read(&sentence, &characters, NULL)
        while words.end < sentence.length:
            PyErr_CheckSignals()
            words = _weigh_term(translator, &sentence, &characters, words.end, &choices)
            if words.start < words.end:
                translations = translator.best_translations(&choices, options)
                glosses.append(_gloss(<str>text, &sentence, words, translations))
    finally:
        free_sentence(&sentence)
    return glosses


cdef object _gloss(str text, const Sentence* sentence, Span words, list translations):
    cdef Py_ssize_t start = sentence.words[words.start].span.start
    cdef Py_ssize_t end = sentence.words[words.end - 1].span.end
    gloss = new_record(Gloss, 4)
    set_field(gloss, 0, text[start:end])
    set_field(gloss, 1, start)
    set_field(gloss, 2, end)
    set_field(gloss, 3, translations)
    return gloss


cdef Span _weigh_term(
    Translator translator, const Sentence* sentence, const Text* text, Py_ssize_t start,
    Choices* choices,
) except *:
    """Takes the glossary's term that starts here, or else the content word or phrase, if any."""
    cdef const LexiconView* lexicon = &translator.lexicon
    cdef Py_ssize_t end = _glossary_term_end(translator, sentence, start, choices)
    if end > start:
        return Span(start, end)
    cdef Occurrence found = phrase_at(&lexicon.source, &sentence.tokens[start], sentence.length)
    end = start + 1
    while end <= start + (found.last - found.first):  # No phrase may swallow a glossary's term.
        if _glossary_term_end(translator, sentence, end, choices) > end:
            found = phrase_at(&lexicon.source, &sentence.tokens[start], end - start)
        end += 1
    cdef Span words = Span(start, start + 1 + found.last - found.first)
    cdef Span nothing = Span(start + 1, start + 1)

    if kind_of(&lexicon.source, sentence.tokens[start]) != CONTENT_WORD:
        if not _has_content_word(lexicon, found):
            return nothing
        translator.weigh(sentence, words, 0, choices)
        if choices.count and class_of(lexicon, choices, top_choice(choices)) & IDIOM_CLASSES:
            return words
        return nothing
    if not spells_word(text, sentence.words[start].span):
        return nothing
    translator.weigh(sentence, words, 0, choices)
    if choices.count and 0 <= found.entry < lexicon.source.lemma_count:
        if not _needs_particle(lexicon, found, choices.targets[top_choice(choices)]):
            words.end = start + 1
    return words


cdef Py_ssize_t _glossary_term_end(
    Translator translator, const Sentence* sentence, Py_ssize_t start, Choices* choices
) noexcept:
    """Weighs the longest term that starts here and fits, and gives its end; or else `start`."""
    if not translator.has_glossary or sentence.glossary_tokens[start] < 0:
        return start
    cdef Occurrence found = phrase_at(
        &translator.glossary.source, &sentence.glossary_tokens[start], sentence.length
    )
    cdef Py_ssize_t end = start + 1 + found.last - found.first
    translator.weigh(sentence, Span(start, end), 0, choices)
    return end if choices.count and choices.targets[0] < 0 else start


cdef bint _has_content_word(const LexiconView* lexicon, Occurrence phrase) noexcept:
    cdef Py_ssize_t place
    for place in range(phrase.last - phrase.first + 1):
        if kind_of(&lexicon.source, phrase.first[place]) == CONTENT_WORD:
            return True
    return False


cdef bint _needs_particle(const LexiconView* lexicon, Occurrence verb, int32_t target) noexcept:
    """Tells "take off" from "the bank on the corner"."""
    cdef Choices menu
    read_menu(lexicon, verb, &menu)
    cdef float with_particle = score_of(&menu, target, UNPAIRED_LOG_PRIOR)
    verb.unit = verb.first[0]
    read_menu(lexicon, verb, &menu)
    return with_particle > score_of(&menu, target, UNPAIRED_LOG_PRIOR) + PHRASE_MARGIN
