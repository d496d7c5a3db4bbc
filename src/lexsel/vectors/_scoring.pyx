"""From a caller's words or ids to scores, with no Python object between."""

import numpy as np

cimport cython
cimport numpy
from cpython.number cimport PyIndex_Check
from cpython.sequence cimport PySequence_Fast_ITEMS, PySequence_GetItem

from lexsel._buffer cimport Buffer, append, release, reserve
from lexsel.text._vocabulary cimport ABSENT, Vocabulary
from lexsel.vectors._formula cimport (
    CUSTOM, CustomFunction, Formula, Matrix, Rows, Similarity, Workspace, add_phrase, score_rows,
)
from lexsel.vectors._lookup cimport find_latin_words

from lexsel.errors import LexselError, check_choice, check_integer
from lexsel.text._tokenizer import fold_phrase, tokenize
from lexsel.vectors._formula import prepare_matrix

numpy.import_array()

SCORINGS = ("h1", "h2")
SIMILARITIES = ("cosine", "euclidean", "manhattan")

cdef tuple _scorings = SCORINGS, _similarities = SIMILARITIES


cdef inline int _choice(str name, value, tuple choices) except -1:
    cdef int index
    for index in range(len(choices)):
        if value is choices[index]:  # Literals are interned, and the full check is slow.
            return index
    return choices.index(check_choice(name, value, choices))


cdef object _read_options(Formula* formula, scoring, similarity, bint normalize, bint average):
    """Fills in `formula`, and returns the owner of any code that it points to."""
    formula.sums_context = _choice("scoring", scoring, _scorings)
    formula.normalizes, formula.averages = normalize, average
    if type(similarity) is str or not callable(similarity):
        formula.similarity = <Similarity>_choice("similarity", similarity, _similarities)
        return None
    from lexsel.vectors.custom_similarity import compile_similarity  # Numba is slow to import.

    compiled = compile_similarity(similarity)
    formula.similarity, formula.custom = CUSTOM, <CustomFunction><size_t>compiled.address
    return compiled


@cython.final
cdef class Recipe:
    """Checked options."""

    cdef Formula formula
    cdef object compiled

    def __cinit__(self, scoring, similarity, normalize, average):
        self.compiled = _read_options(&self.formula, scoring, similarity, normalize, average)


@cython.final
cdef class _Lists:
    """Lists of checked ids, and the memory for scoring them."""

    cdef Buffer ids
    cdef Buffer ends
    cdef Workspace workspace

    def __dealloc__(self):
        release(&self.ids)
        release(&self.ends)
        release(&self.workspace.phrases)
        release(&self.workspace.scratch)

    cdef inline int close_list(self) except -1:
        cdef Py_ssize_t end = self.ids.size // sizeof(Py_ssize_t)
        return append(&self.ends, &end, sizeof(end))

    cdef inline Rows rows(self, Py_ssize_t number) noexcept nogil:
        cdef const Py_ssize_t* ends = <const Py_ssize_t*>self.ends.data
        cdef Py_ssize_t start = ends[number - 1] if number else 0
        return Rows(<const Py_ssize_t*>self.ids.data + start, ends[number] - start)


@cython.final
cdef class SenseScorer:
    """Scores senses against contexts with one set of vectors. Threads may share it."""

    cdef Vocabulary vocabulary
    cdef object original
    cdef const float[:, ::1] values
    cdef const float[::1] inverse_lengths
    cdef Matrix matrix
    cdef _Lists spare  # Saves a small call its allocations. A call takes it while it runs.

    def __cinit__(self, Vocabulary vocabulary not None, matrix):
        self.vocabulary, self.original = vocabulary, matrix

    def __reduce__(self):
        return SenseScorer, (self.vocabulary, self.original)

    cdef int _prepare(self) except -1:
        """Measures the rows, which only those who score should pay for."""
        values, inverse_lengths = prepare_matrix(self.original)
        if self.matrix.width == 0:  # Another thread may have been quicker, and be using its own.
            self.values, self.inverse_lengths = values, inverse_lengths
            count, dim = self.original.shape
            self.matrix = Matrix(NULL, NULL, count, dim, self.values.shape[1])
            if count:
                self.matrix.values = &self.values[0, 0]
                self.matrix.inverse_lengths = &self.inverse_lengths[0]
        return 0

    cdef Py_ssize_t _row(self, _Lists lists, item, const Formula* for_senses) except -2:
        """The row of any item, by the rules of `Vectors.find`."""
        if not isinstance(item, str):
            return self._checked_id(item)
        cdef str word = str(item)
        cdef Py_ssize_t row = self.vocabulary.find(word)
        if row == ABSENT:
            row = self.vocabulary.find(fold_phrase(word))
        if 0 <= row < self.matrix.count:
            return row
        return self._phrase(lists, word, for_senses) if for_senses else ABSENT

    cdef Py_ssize_t _checked_id(self, item) except -2:
        if not PyIndex_Check(item) or isinstance(item, (bool, np.ndarray)):
            raise LexselError(f"a sense or a context word must be a string or an id, not {item!r}")
        if not -1 <= item < self.matrix.count:
            check_integer("an id", item, -1, self.matrix.count - 1)
        return item

    cdef Py_ssize_t _phrase(self, _Lists lists, phrase, const Formula* formula) except -2:
        words = phrase.split()
        if words == [phrase]:
            return ABSENT
        cdef _Lists parts = _Lists()
        self._add_list(parts, words, NULL)
        return add_phrase(&self.matrix, formula, parts.rows(0), &lists.workspace)

    cdef int _add_list(self, _Lists lists, items, const Formula* for_senses) except -1:
        """Adds a context, or senses if their formula is given."""
        if type(items) is not list:
            items = as_senses(items) if for_senses else as_context(items)
        cdef Py_ssize_t index, count = len(<list>items)
        cdef Py_ssize_t* ids = <Py_ssize_t*>reserve(&lists.ids, count * sizeof(Py_ssize_t))
        lists.ids.size += count * sizeof(Py_ssize_t)
        find_latin_words(&self.vocabulary.table, PySequence_Fast_ITEMS(items), count, ids)
        for index in range(count):
            if not 0 <= ids[index] < self.matrix.count:
                ids[index] = self._row(lists, PySequence_GetItem(items, index), for_senses)
        return lists.close_list()

    cdef int _add_lists(self, _Lists lists, table, const Formula* for_senses) except -1:
        if not isinstance(table, np.ndarray):
            for items in table:
                self._add_list(lists, items, for_senses)
            return 0
        cdef const Py_ssize_t[:, ::1] ids = table
        cdef Py_ssize_t row, column, id
        for row in range(ids.shape[0]):
            for column in range(ids.shape[1]):
                id = ids[row, column]
                if not -1 <= id < self.matrix.count:
                    self._checked_id(id)
                append(&lists.ids, &id, sizeof(id))
            lists.close_list()
        return 0

    @cython.binding(False)  # A plain method is quicker to call.
    def score(self, senses, context, scoring, similarity, normalize, average):
        if self.matrix.width == 0:
            self._prepare()
        cdef Formula formula
        compiled = _read_options(&formula, scoring, similarity, normalize, average)
        cdef _Lists lists = _Lists() if self.spare is None else self.spare
        self.spare = None
        lists.ids.size = lists.ends.size = lists.workspace.phrases.size = 0
        self._add_list(lists, senses, &formula)
        self._add_list(lists, context, NULL)
        cdef numpy.npy_intp count = lists.rows(0).count
        cdef numpy.ndarray scores = numpy.PyArray_SimpleNew(1, &count, numpy.NPY_FLOAT32)
        score_rows(
            &self.matrix, &formula, lists.rows(0), lists.rows(1), &lists.workspace,
            <float*>numpy.PyArray_DATA(scores),
        )
        self.spare = lists
        return scores

    def score_many(self, senses, contexts, Recipe recipe not None, float[:, ::1] scores not None):
        """Fills a row of `scores` for each context. `senses` has a list for each, or just one."""
        if self.matrix.width == 0:
            self._prepare()
        cdef _Lists lists = _Lists()
        cdef Py_ssize_t row, count = len(contexts), sense_lists = len(senses)
        cdef Rows own_senses
        self._add_lists(lists, senses, &recipe.formula)
        self._add_lists(lists, contexts, NULL)
        with nogil:
            for row in range(count if scores.shape[1] else 0):
                own_senses = lists.rows(row if sense_lists > 1 else 0)
                own_senses.count = min(own_senses.count, scores.shape[1])
                score_rows(
                    &self.matrix, &recipe.formula, own_senses, lists.rows(sense_lists + row),
                    &lists.workspace, &scores[row, 0],
                )


cpdef list as_senses(senses):
    """A string is one sense, never a list of letters."""
    return [senses] if isinstance(senses, str) else _as_list("senses", senses)


cpdef list as_context(context):
    """A string is a sentence to tokenize."""
    return tokenize(str(context)) if isinstance(context, str) else _as_list("a context", context)


cdef list _as_list(str name, items):
    if isinstance(items, np.ndarray) and items.ndim:
        return items.tolist()
    if isinstance(items, (bytes, np.ndarray)) or not hasattr(items, "__iter__"):
        raise LexselError(f"{name} must be a list of words or ids, not {items!r}")
    return list(items)
