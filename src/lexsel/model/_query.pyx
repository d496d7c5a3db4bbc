"""The query path: from the caller's string to result objects, with no Python object between."""

import numpy as np

cimport cython
from cpython.list cimport PyList_GET_ITEM
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport INT32_MIN

from lexsel._simd cimport active_level, prefetch
from lexsel.context._rows cimport rows_kernels_at
from lexsel.lexicon._lexicon cimport (
    MAX_CHOICES, UNPAIRED, UNPAIRED_LOG_PRIOR, class_of, keep_class, read_menu, top_choice,
    view_lexicon,
)
from lexsel.model._sentence cimport (
    empty_sentence, free_sentence, locate, mark_of, occurrence_of, read_sentence,
)
from lexsel.text._tokenizer cimport text_of
from lexsel.text._vocabulary cimport ABSENT
from lexsel.text._word_index cimport Occurrence

from lexsel.errors import LexselError, check_choice, check_integer, check_number
from lexsel.model.results import Translation
from lexsel.text.parts_of_speech import OPEN_CLASSES, VERB


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* tracked)
    bint PyGC_Disable()
    bint PyGC_Enable()


cdef uint8_t VERB_CLASS = VERB
cdef float GLOSSARY_MARGIN = 30  # No word that the model scores comes near.
cdef int32_t NO_TARGET = INT32_MIN

ANSWER = np.dtype([("target", np.int32), ("probability", np.float32)])


cdef Options options_of(k, pos, min_probability) except *:
    # The general checks are slower than a whole query, so usual values pass them by.
    if type(k) is not int or not 1 <= k <= MAX_CHOICES:
        k = min(check_integer("k", k, 1, 2**63), MAX_CHOICES)
    if type(min_probability) is not float or not 0 <= <double>min_probability <= 1:
        min_probability = check_number("min_probability", min_probability, 0, 1)
    if pos is None:
        return Options(k, 0, min_probability)
    if type(pos) is not str or pos not in OPEN_CLASSES:
        check_choice("pos", pos, OPEN_CLASSES)
    return Options(k, OPEN_CLASSES[pos], min_probability)


cdef Text checked_text(sentence) except *:
    if not isinstance(sentence, str):
        raise LexselError(f"a sentence must be a string, not {sentence!r}")
    return text_of(<str>sentence)


cdef inline bint _is_missing(cell):
    return cell is None or isinstance(cell, float) and cell != cell


cdef object _not_found(sentence, word):
    shown = sentence if len(sentence) <= 80 else sentence[:77] + "..."
    if isinstance(word, str):
        return LexselError(f"{word!r} is not a whole word of the sentence {shown!r}")
    return LexselError(
        f"the span {word!r} marks no word among the {len(sentence)} characters of {shown!r}"
    )


cdef inline bint _admits_verbs(uint8_t word_class) noexcept nogil:
    return word_class == 0 or word_class & VERB_CLASS


cdef int _best(const Choices* choices, Options options, Answer* answers) noexcept nogil:
    """Keeps the k likeliest by insertion, which is quick because menus are sorted by prior."""
    cdef int choice, place, count = 0
    cdef float probability
    for choice in range(choices.count):
        probability = choices.scores[choice]
        if probability < options.min_probability:
            continue
        if count == options.k and probability <= answers[count - 1].probability:
            continue
        count += count < options.k
        place = count - 1
        while place and answers[place - 1].probability < probability:
            answers[place] = answers[place - 1]
            place -= 1
        answers[place] = Answer(choices.targets[choice], probability)
    return count


cdef inline object _translation(str word, object probability):
    translation = new_record(Translation, 2)
    PyObject_GC_UnTrack(<void*>translation)  # It can be in no cycle, and a batch makes millions.
    set_field(translation, 0, word)
    set_field(translation, 1, probability)
    return translation


@cython.final
cdef class Translator:
    """Answers queries with one method. Its answers never change, so threads may share it."""

    def __cinit__(self, lexicon, scorer, glossary):
        self.owners = lexicon, glossary
        self.lexicon = view_lexicon(lexicon)
        self.forms, self.targets = lexicon.source.forms, lexicon.targets
        self.spellings = [None] * len(self.targets)
        self.tables = Tables(scorer)
        self.has_glossary = glossary is not None
        if self.has_glossary:
            self.glossary = view_lexicon(glossary)
            self.glossary_forms, self.glossary_targets = glossary.source.forms, glossary.targets

    cdef int read(self, Sentence* sentence, const Text* text, const Mark* mark) except -1 nogil:
        return read_sentence(
            sentence, text, mark, &self.forms.table,
            &self.glossary_forms.table if self.has_glossary else NULL,
        )

    cdef Span find(self, Sentence* sentence, text, word) except *:
        """Reads the caller's sentence, and gives the words that are to be translated."""
        cdef Text characters = checked_text(text)
        cdef Mark mark = mark_of(word)
        self.read(sentence, &characters, &mark)
        cdef Span words = locate(sentence, &characters, &mark)
        if words.start == words.end:
            raise _not_found(text, word)
        return words

    cdef void _score(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil:
        """Fills `choices` with the words' translations and their scores."""
        cdef Occurrence occurrence = occurrence_of(
            &self.lexicon.source, sentence.tokens, words, _admits_verbs(word_class)
        )
        read_menu(&self.lexicon, occurrence, choices)
        if word_class:
            keep_class(&self.lexicon, word_class, choices)
        if choices.count:
            self.tables.score(&self.lexicon.source, occurrence, choices)
        if self.has_glossary:
            self._override(sentence, words, word_class, choices)

    cdef void _override(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil:
        """Puts the glossary's translations in place of the model's, if their class fits."""
        cdef Choices terms
        cdef int term
        if choices.count and not word_class:
            word_class = class_of(&self.lexicon, choices, top_choice(choices))
        cdef Occurrence occurrence = occurrence_of(
            &self.glossary.source, sentence.glossary_tokens, words, _admits_verbs(word_class)
        )
        read_menu(&self.glossary, occurrence, &terms)
        if word_class and not keep_class(&self.glossary, word_class, &terms):
            return
        if terms.count:
            choices.count = terms.count
        for term in range(terms.count):
            choices.targets[term] = ~terms.targets[term]
            choices.scores[term] = terms.scores[term] + GLOSSARY_MARGIN

    cdef void weigh(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil:
        """As `_score`, with probabilities for scores."""
        self._score(sentence, words, word_class, choices)
        rows_kernels_at(active_level()).softmax(choices.scores, choices.count)

    cdef str _word(self, int32_t target):
        if target < 0:
            return self.glossary_targets.word(~target)
        if self.spellings[target] is None:
            self.spellings[target] = self.targets.word(target)
        return <str>self.spellings[target]

    cdef list _translations(self, const Answer* answers, int count):
        cdef int rank
        for rank in range(count):
            if answers[rank].target >= 0:
                prefetch(PyList_GET_ITEM(self.spellings, answers[rank].target))
        return [
            _translation(self._word(answers[rank].target), answers[rank].probability)
            for rank in range(count)
        ]

    cdef list best_translations(self, const Choices* choices, Options options):
        cdef Answer[MAX_CHOICES] answers
        return self._translations(answers, _best(choices, options, answers))

    def translate(self, text, word, k, pos, min_probability):
        cdef Options options = options_of(k, pos, min_probability)
        cdef Choices choices
        cdef Sentence sentence = empty_sentence()
        try:
            self.weigh(&sentence, self.find(&sentence, text, word), options.word_class, &choices)
        finally:
            free_sentence(&sentence)
        return self.best_translations(&choices, options)

    cdef int _answer(
        self, Sentence* sentence, const Request* request, Answer* answers
    ) except -1 nogil:
        """Whether the word is in the sentence."""
        cdef Choices choices
        cdef int rank, count = 0
        self.read(sentence, &request.text, &request.mark)
        cdef Span words = locate(sentence, &request.text, &request.mark)
        if words.start < words.end:
            self.weigh(sentence, words, request.options.word_class, &choices)
            count = _best(&choices, request.options, answers)
        for rank in range(count, request.options.k):
            answers[rank] = Answer(NO_TARGET, 0)
        return words.start < words.end

    def answer_many(
        self,
        tuple texts,
        tuple words,
        tuple classes,
        Py_ssize_t start,
        Answer[:, ::1] answers,
        min_probability,
        bint allows_none,
        bint is_strict,
    ):
        """Fills a row of `answers` for each request from `start` on, mostly without the GIL."""
        cdef Py_ssize_t row = 0, count = answers.shape[0]
        cdef Request* requests = <Request*>PyMem_Malloc(count * sizeof(Request))
        cdef Sentence sentence = empty_sentence()
        k = answers.shape[1]
        try:
            if requests == NULL:
                raise MemoryError()
            for row in range(count):
                text, word = texts[start + row], words[start + row]
                requests[row].is_required = is_strict
                if allows_none and (_is_missing(text) or _is_missing(word)):
                    text, word, requests[row].is_required = "", "", False
                requests[row].options = options_of(k, classes[start + row], min_probability)
                requests[row].text, requests[row].mark = checked_text(text), mark_of(word)
            with nogil:
                for row in range(count):
                    if row + 1 < count:
                        prefetch(requests[row + 1].text.data)
                    if not self._answer(&sentence, &requests[row], &answers[row, 0]):
                        if requests[row].is_required:
                            with gil:
                                raise _not_found(texts[start + row], words[start + row])
        except LexselError as error:
            raise LexselError(f"item {start + row}: {error}") from None
        finally:
            free_sentence(&sentence)
            PyMem_Free(requests)

    def to_lists(self, const Answer[:, ::1] answers):
        """A list of `Translation` for each row that `answer_many` filled."""
        cdef Py_ssize_t row
        cdef int count
        # Otherwise the new lists set off collections that walk the whole batch many times.
        cdef bint was_collecting = PyGC_Disable()
        try:
            results = []
            for row in range(answers.shape[0]):
                count = answers.shape[1]
                while count and answers[row, count - 1].target == NO_TARGET:
                    count -= 1
                results.append(self._translations(&answers[row, 0], count))
            return results
        finally:
            if was_collecting:
                PyGC_Enable()

    def to_words(self, const Answer[:, ::1] answers):
        """The word of each answer, or None, in an array of objects."""
        cdef object[:, ::1] words = np.full((answers.shape[0], answers.shape[1]), None)
        cdef Py_ssize_t row, rank
        cdef int32_t target
        for row in range(answers.shape[0]):
            for rank in range(answers.shape[1]):
                target = answers[row, rank].target
                if target != NO_TARGET:
                    words[row, rank] = self._word(target)
        return words.base

    def scores(self, text, word, pos, list proposals):
        """The score of each of the word's own translations, and of each proposal as a stranger."""
        cdef Choices own, stranger
        cdef Sentence sentence = empty_sentence()
        cdef Span words
        cdef Occurrence occurrence
        cdef int choice
        scores = []
        try:
            words = self.find(&sentence, text, word)
            self._score(&sentence, words, options_of(1, pos, 0.0).word_class, &own)
            occurrence = occurrence_of(&self.lexicon.source, sentence.tokens, words, True)
            stranger.count, stranger.first_candidate, stranger.members[0] = 1, 0, UNPAIRED
            for proposal in proposals:
                stranger.targets[0] = self.targets.find(proposal)
                if stranger.targets[0] == ABSENT:
                    stranger.targets[0] = self.targets.find(proposal.title())
                stranger.scores[0] = UNPAIRED_LOG_PRIOR
                if stranger.targets[0] != ABSENT:
                    self.tables.score(&self.lexicon.source, occurrence, &stranger)
                scores.append(stranger.scores[0])
        finally:
            free_sentence(&sentence)
        known = {self._word(own.targets[choice]): own.scores[choice] for choice in range(own.count)}
        return known, scores
