"""The AdaGrad steps of `senses`. Threads share the parameters and take no locks."""

import numpy as np

cimport cython
from libc.math cimport expf, fabsf, logf, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from lexsel._simd cimport active_level, prefetch
from lexsel.context._rows cimport LearnedRows, rows_kernels, rows_kernels_at
from lexsel.context._tables cimport (
    MAX_DIM, MAX_SECTIONS, NO_ROW, Records, SparseView, Terms, WindowView, collect_terms,
    find_records, view_sparse, view_window,
)
from lexsel.lexicon._lexicon cimport (
    MAX_CHOICES, UNPAIRED, Choices, LexiconView, read_menu, view_lexicon,
)
from lexsel.text._word_index cimport Occurrence, word_at

cdef enum:
    SIDES = 2
    PARTS = 3  # A sense vector is u + a + c.
    CLASS_PART = 2
    CLASS_ROWS = 32

# Most candidates are far too unlikely for their rows to be worth a write.
cdef float LEAST_GRADIENT = 0.01

LESSON = np.dtype([("position", np.int64), ("answers", np.uint64), ("group", np.uint8)])


cdef packed struct Lesson:
    int64_t position
    uint64_t answers  # A bit for each right choice on the unit's menu.
    uint8_t group


cdef struct Rates:
    float senses
    float words
    float neighbours
    float biases
    float start
    float dropout
    float sure_prior


cdef struct Step:
    # One thread's scratch memory for one lesson.
    const rows_kernels* kernels
    uint64_t random
    Choices choices
    int[MAX_CHOICES] menu_places
    uint64_t answers
    float[MAX_CHOICES] gradients
    int[UNPAIRED + 1] choice_of_member
    Records[SIDES] records
    Terms[MAX_SECTIONS] terms
    float[MAX_SECTIONS * MAX_DIM] context
    float[MAX_SECTIONS * MAX_DIM] context_gradient
    # The distinct sense rows in play, a number for each, and where each choice finds its own.
    int row_count
    int32_t[PARTS * MAX_CHOICES] rows
    float[PARTS * MAX_CHOICES] row_values
    int[MAX_CHOICES][PARTS] places


cdef inline void _ascend(float* value, float* squares, float gradient, float rate) noexcept nogil:
    squares[0] += gradient * gradient
    value[0] += rate * gradient / sqrtf(squares[0])


cdef inline float _uniform(uint64_t* state) noexcept nogil:
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return <int32_t>(state[0] >> 40) / <float>(1 << 24)


cdef inline void _drop_words(Terms* terms, float share, uint64_t* random) noexcept nogil:
    cdef int term, kept = 0
    for term in range(terms.count):
        terms.rows[kept] = terms.rows[term]
        terms.weights[kept] = terms.weights[term] / (1 - share)
        kept += _uniform(random) >= share
    terms.count = kept


cdef void _sample_choices(Step* step, uint64_t answers, float sure_prior) noexcept nogil:
    """Keeps an unlikely wrong choice only now and then, and makes it count the more.

    The softmax keeps its expected denominator, and a lesson reads a third of the rows.
    """
    cdef Choices* choices = &step.choices
    cdef float score, sure_score = logf(sure_prior)
    cdef int choice, kept = 0
    step.answers = 0
    for choice in range(choices.count):
        score = choices.scores[choice]
        if answers >> choice & 1:
            step.answers |= <uint64_t>1 << kept
        elif score < sure_score:
            if _uniform(&step.random) >= expf(score - sure_score):
                continue
            score = sure_score
        choices.members[kept] = choices.members[choice]
        choices.scores[kept] = score
        step.menu_places[kept] = choice
        kept += 1
    choices.count = kept


cdef void _find_gradients(Step* step, float weight) noexcept nogil:
    """The gradient of log P(any right answer) with respect to each score."""
    cdef float* probabilities = step.choices.scores
    cdef uint64_t answers = step.answers
    cdef float right = 1e-30
    cdef int choice
    step.kernels.softmax(probabilities, step.choices.count)
    for choice in range(step.choices.count):
        right += probabilities[choice] if answers >> choice & 1 else 0
    for choice in range(step.choices.count):
        step.gradients[choice] = (
            weight * probabilities[choice] * ((answers >> choice & 1) / right - 1)
        )


@cython.final
cdef class Learner:
    """Changes `words`, `senses` and the sparse tables' weights in place.

    Each group of lessons also learns a bias for every menu item, which is then thrown away. It
    takes up the difference between the group's own frequencies and the prior, which would otherwise
    leak into the vectors.
    """

    cdef list owners
    cdef LexiconView lexicon
    cdef WindowView window
    cdef LearnedRows words, senses
    cdef const int32_t[:, ::1] candidate_rows
    cdef SparseView[SIDES] sparse
    cdef float* sparse_squares[SIDES]
    cdef float[:, :, ::1] biases
    cdef const int32_t[::1] tokens
    cdef const float[::1] group_weights
    cdef Rates rates

    def __init__(
        self, lexicon, window, words, senses, candidate_rows, sparse, tokens, group_weights, rates
    ):
        self.owners = [lexicon, window, sparse]
        self.lexicon = view_lexicon(lexicon)
        self.window = view_window(window)
        self.rates = vars(rates)
        self.words = LearnedRows(self._own(words), self._squares(len(words)), words.shape[1])
        self.senses = LearnedRows(self._own(senses), self._squares(len(senses)), senses.shape[1])
        self.candidate_rows = candidate_rows
        for side, table in enumerate(sparse):
            self.sparse[side] = view_sparse(table)
            self.sparse_squares[side] = self._squares(len(table.weights))
        shape = len(group_weights), len(lexicon.menu_members), 1
        self.biases = np.tile(np.array([0, rates.start], np.float32), shape)
        self.tokens = tokens
        self.group_weights = np.array(group_weights, np.float32)

    cdef float* _own(self, array) except? NULL:
        cdef float[::1] values = array.reshape(-1)
        self.owners.append(values)
        return &values[0] if values.shape[0] else NULL

    cdef float* _squares(self, Py_ssize_t count) except? NULL:
        return self._own(np.full(count, self.rates.start, np.float32))

    def learn(self, const Lesson[::1] lessons, uint64_t seed):
        """Takes one step for each of these lessons."""
        cdef Step step
        cdef Py_ssize_t number
        step.kernels = rows_kernels_at(active_level())
        step.random = seed
        with nogil:
            for number in range(lessons.shape[0]):
                if number + 2 < lessons.shape[0]:
                    prefetch(&self.tokens[lessons[number + 2].position])
                self._learn_lesson(&step, lessons[number])

    cdef void _learn_lesson(self, Step* step, Lesson lesson) noexcept nogil:
        cdef Occurrence occurrence = word_at(&self.lexicon.source, &self.tokens[lesson.position])
        cdef int32_t menu = self.lexicon.unit_menus[occurrence.unit]
        cdef float* biases = &self.biases[lesson.group, self.lexicon.menu_offsets[menu], 0]
        cdef float* bias
        cdef int choice
        read_menu(&self.lexicon, occurrence, &step.choices)
        _sample_choices(step, lesson.answers, self.rates.sure_prior)
        for choice in range(step.choices.count):
            step.choices.scores[choice] += biases[2 * step.menu_places[choice]]
        self._score_neighbours(step, occurrence)
        self._score_senses(step, occurrence)

        _find_gradients(step, self.group_weights[lesson.group])
        for choice in range(step.choices.count):
            bias = &biases[2 * step.menu_places[choice]]
            _ascend(bias, bias + 1, step.gradients[choice], self.rates.biases)
        self._update_neighbours(step)
        self._update_senses(step)

    cdef void _score_neighbours(self, Step* step, Occurrence occurrence) noexcept nogil:
        cdef int side, choice
        cdef int32_t record
        memset(step.choice_of_member, -1, sizeof(step.choice_of_member))
        for choice in range(step.choices.count):
            step.choice_of_member[step.choices.members[choice]] = choice
        for side in range(SIDES):
            step.records[side] = find_records(&self.sparse[side], &self.lexicon.source, occurrence)
            for record in range(step.records[side].start, step.records[side].stop):
                choice = step.choice_of_member[self.sparse[side].members[record]]
                if choice >= 0:
                    step.choices.scores[choice] += self.sparse[side].weights[record]

    cdef void _update_neighbours(self, Step* step) noexcept nogil:
        cdef int side, choice
        cdef int32_t record
        for side in range(SIDES):
            for record in range(step.records[side].start, step.records[side].stop):
                choice = step.choice_of_member[self.sparse[side].members[record]]
                if choice >= 0:
                    _ascend(
                        <float*>&self.sparse[side].weights[record],
                        &self.sparse_squares[side][record],
                        step.gradients[choice],
                        self.rates.neighbours,
                    )

    cdef void _list_rows(self, Step* step) noexcept nogil:
        """Lists the choices' rows, with each class's only once."""
        cdef int[CLASS_ROWS] class_places
        cdef int choice, part
        cdef int32_t row, candidate
        memset(class_places, NO_ROW, sizeof(class_places))
        step.row_count = 0
        for choice in range(step.choices.count):
            candidate = step.choices.first_candidate + step.choices.members[choice]
            for part in range(PARTS):
                row = self.candidate_rows[candidate, part]
                if row == NO_ROW:
                    step.places[choice][part] = NO_ROW
                elif part == CLASS_PART and class_places[row] != NO_ROW:
                    step.places[choice][part] = class_places[row]
                else:
                    if part == CLASS_PART:
                        class_places[row] = step.row_count
                    step.places[choice][part] = step.row_count
                    step.rows[step.row_count] = row
                    step.row_count += 1

    cdef void _score_senses(self, Step* step, Occurrence occurrence) noexcept nogil:
        cdef int section, choice, part
        cdef Terms* terms
        collect_terms(&self.window, occurrence, step.terms)
        _drop_words(&step.terms[0], self.rates.dropout, &step.random)
        for section in range(self.window.sections):
            terms = &step.terms[section]
            step.kernels.sum_learned(
                &self.words, terms.rows, terms.weights, terms.count,
                &step.context[section * self.words.width],
            )
        self._list_rows(step)
        step.kernels.dot_learned(
            &self.senses, step.rows, step.row_count, step.context, step.row_values
        )
        for choice in range(step.choices.count):
            for part in range(PARTS):
                if step.places[choice][part] != NO_ROW:
                    step.choices.scores[choice] += step.row_values[step.places[choice][part]]

    cdef void _update_senses(self, Step* step) noexcept nogil:
        cdef int section, choice, part, place, moved = 0
        cdef Terms* terms
        memset(step.row_values, 0, step.row_count * sizeof(float))
        for choice in range(step.choices.count):
            for part in range(PARTS):
                if step.places[choice][part] != NO_ROW:
                    step.row_values[step.places[choice][part]] += step.gradients[choice]
        for place in range(step.row_count):
            step.rows[moved] = step.rows[place]
            step.row_values[moved] = step.row_values[place]
            moved += fabsf(step.row_values[place]) >= LEAST_GRADIENT
        if moved == 0:
            return

        step.kernels.sum_learned(
            &self.senses, step.rows, step.row_values, moved, step.context_gradient
        )
        step.kernels.ascend(
            &self.senses, step.rows, step.row_values, moved, step.context, self.rates.senses
        )
        for section in range(self.window.sections):
            terms = &step.terms[section]
            step.kernels.ascend(
                &self.words, terms.rows, terms.weights, terms.count,
                &step.context_gradient[section * self.words.width], self.rates.words,
            )
