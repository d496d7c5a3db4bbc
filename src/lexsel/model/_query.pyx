"""The query path: from the caller's string to result objects, with no Python object between."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_SET_ITEM
from libc.stdint cimport int32_t, uint8_t

from lexsel._simd cimport active_level
from lexsel.context._rows cimport rows_kernels_at
from lexsel.context._tables cimport MAX_REACH, Tables
from lexsel.lexicon._lexicon cimport (
    MAX_CHOICES, UNPAIRED, Choices, LexiconView, class_of, keep_class, read_menu, view_lexicon,
)
from lexsel.model._sentence cimport (
    Mark, Sentence, empty_sentence, free_sentence, locate, mark_of, occurrence_of, read_sentence,
)
from lexsel.text._tokenizer cimport Span, Text, spells_word, text_of
from lexsel.text._vocabulary cimport ABSENT, Vocabulary
from lexsel.text._word_index cimport (
    CONTENT_WORD, UNKNOWN, Occurrence, kind_of, phrase_at,
)

from lexsel.errors import LexselError, check_choice, check_integer, check_number
from lexsel.model.results import Gloss, Influence, Translation
from lexsel.text.parts_of_speech import OPEN_CLASSES


cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject* type, Py_ssize_t items)
    void PyObject_GC_UnTrack(void* tracked)


cdef PyTypeObject* TRANSLATION = <PyTypeObject*>Translation
cdef PyTypeObject* GLOSS = <PyTypeObject*>Gloss

cdef float UNPAIRED_LOG_PRIOR = -8
cdef float GLOSSARY_MARGIN = 30  # No word that the model scores comes near.
cdef float PHRASE_MARGIN = 0.7  # A particle that doubles an answer's prior is part of the word.
cdef float LEAST_SHIFT = 1e-4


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
    int answer_count  # Or NOT_FOUND.


cdef enum:
    NOT_FOUND = -1


cdef Options _options(k, pos, min_probability) except *:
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


cdef Text _text(sentence) except *:
    if not isinstance(sentence, str):
        raise LexselError(f"a sentence must be a string, not {sentence!r}")
    return text_of(<str>sentence)


cdef object _not_found(sentence, word):
    shown = sentence if len(sentence) <= 80 else sentence[:77] + "..."
    if isinstance(word, str):
        return LexselError(f"{word!r} is not a whole word of the sentence {shown!r}")
    return LexselError(
        f"the span {word!r} marks no word among the {len(sentence)} characters of {shown!r}"
    )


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


cdef inline void _set_field(object record, int field, object value) noexcept:
    Py_INCREF(value)
    PyTuple_SET_ITEM(record, field, value)


cdef inline object _translation(str word, object probability):
    translation = PyType_GenericAlloc(TRANSLATION, 2)  # A named tuple's own __new__ is Python code.
    PyObject_GC_UnTrack(<void*>translation)  # It can be in no cycle, and a batch makes millions.
    _set_field(translation, 0, word)
    _set_field(translation, 1, probability)
    return translation


cdef inline object _gloss(str text, Span span, list translations):
    gloss = PyType_GenericAlloc(GLOSS, 4)
    _set_field(gloss, 0, text[span.start:span.end])
    _set_field(gloss, 1, span.start)
    _set_field(gloss, 2, span.end)
    _set_field(gloss, 3, translations)
    return gloss


cdef inline float _score_of(const Choices* choices, int32_t target, float otherwise) noexcept nogil:
    cdef int choice
    for choice in range(choices.count):
        if choices.targets[choice] == target:
            return choices.scores[choice]
    return otherwise


cdef inline int _top(const Choices* choices) noexcept nogil:
    cdef int choice, top = 0
    for choice in range(choices.count):
        if choices.scores[choice] > choices.scores[top]:
            top = choice
    return top


@cython.final
cdef class Translator:
    """Answers queries with one method. It never changes, so threads may share it."""

    cdef tuple owners
    cdef LexiconView lexicon, glossary
    cdef Vocabulary forms, targets, glossary_forms, glossary_targets
    cdef bint has_glossary
    cdef Tables tables

    def __cinit__(self, lexicon, scorer, glossary):
        self.owners = lexicon, glossary
        self.lexicon = view_lexicon(lexicon)
        self.forms, self.targets = lexicon.source.forms, lexicon.targets
        self.tables = Tables(scorer)
        self.has_glossary = glossary is not None
        if self.has_glossary:
            self.glossary = view_lexicon(glossary)
            self.glossary_forms, self.glossary_targets = glossary.source.forms, glossary.targets

    cdef inline int _read(self, Sentence* sentence, const Text* text, const Mark* mark) except -1 nogil:
        return read_sentence(
            sentence, text, mark, &self.forms.table,
            &self.glossary_forms.table if self.has_glossary else NULL,
        )

    cdef Span _find(self, Sentence* sentence, text, word) except *:
        """Reads the caller's sentence, and gives the words that are to be translated."""
        cdef Text characters = _text(text)
        cdef Mark mark = mark_of(word)
        self._read(sentence, &characters, &mark)
        cdef Span words = locate(sentence, &characters, &mark)
        if words.start == words.end:
            raise _not_found(text, word)
        return words

    cdef void _score(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil:
        """Fills `choices` with the words' translations and their scores."""
        cdef Occurrence occurrence = occurrence_of(&self.lexicon.source, sentence.tokens, words)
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
        """Puts the glossary's translations in place of the model's, if they fit the word's class."""
        cdef Choices terms
        cdef int term
        read_menu(
            &self.glossary, occurrence_of(&self.glossary.source, sentence.glossary_tokens, words),
            &terms,
        )
        if choices.count and not word_class:
            word_class = class_of(&self.lexicon, choices, _top(choices))
        if word_class and not keep_class(&self.glossary, word_class, &terms):
            return
        if terms.count:
            choices.count = terms.count
        for term in range(terms.count):
            choices.targets[term] = ~terms.targets[term]
            choices.scores[term] = terms.scores[term] + GLOSSARY_MARGIN

    cdef inline void _weigh(
        self, const Sentence* sentence, Span words, uint8_t word_class, Choices* choices
    ) noexcept nogil:
        """As `_score`, with probabilities for scores."""
        self._score(sentence, words, word_class, choices)
        rows_kernels_at(active_level()).softmax(choices.scores, choices.count)

    cdef inline str _word(self, int32_t target):
        return self.targets.word(target) if target >= 0 else self.glossary_targets.word(~target)

    cdef list _translations(self, const Answer* answers, int count):
        cdef int rank
        return [
            _translation(self._word(answers[rank].target), answers[rank].probability)
            for rank in range(count)
        ]

    def translate(self, text, word, k, pos, min_probability):
        cdef Options options = _options(k, pos, min_probability)
        cdef Choices choices
        cdef Answer[MAX_CHOICES] answers
        cdef Sentence sentence = empty_sentence()
        try:
            self._weigh(&sentence, self._find(&sentence, text, word), options.word_class, &choices)
        finally:
            free_sentence(&sentence)
        return self._translations(answers, _best(&choices, options, answers))

    cdef int _answer(
        self, Sentence* sentence, Request* request, Options options, Answer* answers
    ) except -1 nogil:
        cdef Choices choices
        self._read(sentence, &request.text, &request.mark)
        cdef Span words = locate(sentence, &request.text, &request.mark)
        request.answer_count = NOT_FOUND
        if words.start < words.end:
            self._weigh(sentence, words, options.word_class, &choices)
            request.answer_count = _best(&choices, options, answers)
        return 0

    def translate_many(
        self, tuple texts, tuple words, tuple classes, Py_ssize_t start, Py_ssize_t stop, k,
        min_probability,
    ):
        """Answers the requests from `start` to `stop`, without the GIL for most of the time."""
        cdef Py_ssize_t row = 0, count = stop - start, stride = _options(k, None, min_probability).k
        cdef Request* requests = <Request*>PyMem_Malloc(count * sizeof(Request))
        cdef Options* options = <Options*>PyMem_Malloc(count * sizeof(Options))
        cdef Answer* answers = <Answer*>PyMem_Malloc(count * stride * sizeof(Answer))
        cdef Sentence sentence = empty_sentence()
        try:
            if requests == NULL or options == NULL or answers == NULL:
                raise MemoryError()
            for row in range(count):
                options[row] = _options(k, classes[start + row], min_probability)
                requests[row] = Request(_text(texts[start + row]), mark_of(words[start + row]), 0)
            with nogil:
                for row in range(count):
                    self._answer(&sentence, &requests[row], options[row], &answers[row * stride])
            results = []
            for row in range(count):
                if requests[row].answer_count == NOT_FOUND:
                    raise _not_found(texts[start + row], words[start + row])
                results.append(self._translations(&answers[row * stride], requests[row].answer_count))
            return results
        except LexselError as error:
            raise LexselError(f"item {start + row}: {error}") from None
        finally:
            free_sentence(&sentence)
            PyMem_Free(requests)
            PyMem_Free(options)
            PyMem_Free(answers)

    def scores(self, text, word, pos, list proposals):
        """The score of each of the word's own translations, and of each proposal as a stranger."""
        cdef Choices own, stranger
        cdef Sentence sentence = empty_sentence()
        cdef Span words
        cdef Occurrence occurrence
        cdef int choice
        scores = []
        try:
            words = self._find(&sentence, text, word)
            self._score(&sentence, words, _options(1, pos, 0.0).word_class, &own)
            occurrence = occurrence_of(&self.lexicon.source, sentence.tokens, words)
            stranger.count, stranger.first_candidate, stranger.members[0] = 1, 0, UNPAIRED
            for proposal in proposals:
                stranger.targets[0] = self.targets.find(proposal)
                stranger.scores[0] = UNPAIRED_LOG_PRIOR
                if stranger.targets[0] != ABSENT:
                    self.tables.score(&self.lexicon.source, occurrence, &stranger)
                scores.append(stranger.scores[0])
        finally:
            free_sentence(&sentence)
        known = {self._word(own.targets[choice]): own.scores[choice] for choice in range(own.count)}
        return known, scores

    def influences(self, text, word, pos):
        """Hides each context word in turn, and measures the best answer's probability again."""
        cdef uint8_t word_class = _options(1, pos, 0.0).word_class
        cdef Choices seen, hidden
        cdef Sentence sentence = empty_sentence()
        cdef Span words, span
        cdef Py_ssize_t place
        cdef int32_t token
        cdef float shift
        influences = []
        try:
            words = self._find(&sentence, text, word)
            self._weigh(&sentence, words, word_class, &seen)
            for place in range(
                max(0, words.start - MAX_REACH), min(sentence.length, words.end + MAX_REACH)
            ):
                if seen.count == 0 or words.start <= place < words.end:
                    continue
                token, sentence.tokens[place] = sentence.tokens[place], UNKNOWN
                self._weigh(&sentence, words, word_class, &hidden)
                sentence.tokens[place] = token
                shift = seen.scores[_top(&seen)] - _score_of(&hidden, seen.targets[_top(&seen)], 0)
                span = sentence.words[place].span
                if abs(shift) >= LEAST_SHIFT:
                    influences.append(Influence(text[span.start:span.end], span.start, span.end, shift))
        finally:
            free_sentence(&sentence)
        return influences

    def gloss(self, text, k, min_probability):
        cdef Options options = _options(k, None, min_probability)
        cdef Text characters = _text(text)
        cdef Choices choices
        cdef Answer[MAX_CHOICES] answers
        cdef Sentence sentence = empty_sentence()
        cdef Span words = Span(0, 0), span
        glosses = []
        try:
            self._read(&sentence, &characters, NULL)
            while words.end < sentence.length:
                PyErr_CheckSignals()
                words = self._next_term(&sentence, &characters, words.end, &choices)
                if words.start < words.end:
                    span = Span(
                        sentence.words[words.start].span.start, sentence.words[words.end - 1].span.end
                    )
                    translations = self._translations(answers, _best(&choices, options, answers))
                    glosses.append(_gloss(<str>text, span, translations))
        finally:
            free_sentence(&sentence)
        return glosses

    cdef Span _next_term(
        self, const Sentence* sentence, const Text* text, Py_ssize_t start, Choices* choices
    ) except *:
        """Weighs the glossary's term, or else the content word or phrase, that starts here if any."""
        cdef Occurrence found
        cdef Span words
        if self.has_glossary:
            found = phrase_at(&self.glossary.source, &sentence.glossary_tokens[start], sentence.length)
            words = Span(start, start + 1 + found.last - found.first)
            self._weigh(sentence, words, 0, choices)
            if choices.count and choices.targets[0] < 0:
                return words
        if kind_of(&self.lexicon.source, sentence.tokens[start]) != CONTENT_WORD or not spells_word(
            text, sentence.words[start].span
        ):
            return Span(start + 1, start + 1)

        found = phrase_at(&self.lexicon.source, &sentence.tokens[start], sentence.length)
        words = Span(start, start + 1 + found.last - found.first)
        self._weigh(sentence, words, 0, choices)
        if choices.count and 0 <= found.entry < self.lexicon.source.lemma_count:
            if not self._needs_particle(found, choices.targets[_top(choices)]):
                words.end = start + 1
        return words

    cdef bint _needs_particle(self, Occurrence phrasal_verb, int32_t target) noexcept:
        """Tells "take off" from "the bank on the corner"."""
        cdef Choices menu
        read_menu(&self.lexicon, phrasal_verb, &menu)
        cdef float with_particle = _score_of(&menu, target, UNPAIRED_LOG_PRIOR)
        phrasal_verb.unit = phrasal_verb.first[0]
        read_menu(&self.lexicon, phrasal_verb, &menu)
        return with_particle > _score_of(&menu, target, UNPAIRED_LOG_PRIOR) + PHRASE_MARGIN
