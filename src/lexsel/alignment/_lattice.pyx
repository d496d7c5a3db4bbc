"""The posteriors of every link of one sentence pair, in both directions."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.string cimport memset

from lexsel._simd cimport CACHE_LINE, active_level, prefetch

JUMPS = JUMP_KINDS
MAX_LENGTH = MAX_WORDS

# How strongly model 1 prefers the diagonal.
cdef float TENSION = 4
# The chance that a word without counts is translated by one that starts with the same letters.
cdef float COGNATE_CHANCE = 0.1
# Not zero, or the weight of staying at the start would decay through the slow subnormal numbers.
cdef float BOUNDARY_EMISSION = 1e-10


@cython.final
cdef class Tables:
    """The arrays of a `Parameters`, ready for code that holds no GIL."""

    def __init__(self, parameters):
        self.units = parameters.units
        self.row_starts = parameters.row_starts
        self.partners = parameters.partners
        self.counts = parameters.counts
        with cython.boundscheck(False):  # They may be empty.
            self.first_partner, self.first_count = &self.partners[0], &self.counts[0]
        self.jumps_after = parameters.jumps_after
        self.jumps_into = parameters.jumps_into


@cython.final
cdef class Text:
    """One side of a bitext, whose token t is the word that `words[t]` describes."""

    def __init__(self, words, tokens, offsets):
        self.words = words
        self.tokens = tokens
        self.offsets = offsets


@cython.final
cdef class Lattice:
    """One thread's working memory, for sentences of up to `longest` words."""

    def __init__(
        self, Tables tables not None, Text source not None, Text target not None, int longest
    ):
        self.tables, self.source, self.target = tables, source, target
        self.kernels = hmm_kernels_at(active_level())
        self.memory = []
        cdef size_t size = padded(longest + 2)
        cdef Sentence* sentence
        for side in range(2):
            sentence = &self.sentences[side]
            sentence.tokens = <Token*>self._allocate(size * sizeof(Token))
            sentence.floors = <float*>self._allocate(size * sizeof(float))
            sentence.spellings = <int32_t*>self._allocate(size * sizeof(int32_t))
            sentence.trellis.cells = <float*>self._allocate(size * size * sizeof(float))
            sentence.trellis.nulls = <float*>self._allocate(size * sizeof(float))
            sentence.trellis.jumps = <float*>self._allocate(size * JUMP_KINDS * sizeof(float))
        self.scratch = <float*>self._allocate(scratch_size(size, size) * sizeof(float))
        self.cells = <Cell*>self._allocate(size * size * sizeof(Cell))
        # A token has a row for each level, and each row may match any unit of the other sentence.
        self.matches = <Match*>self._allocate(LEVELS * LEVELS * size * sizeof(Match))
        self.last_position = <uint16_t*>self._allocate(len(tables.units) * sizeof(uint16_t))
        memset(self.last_position, 0, len(tables.units) * sizeof(uint16_t))

    cdef void* _allocate(self, size_t size) except NULL:
        cdef bytearray block = PyByteArray_FromStringAndSize(NULL, size + CACHE_LINE)
        self.memory.append(block)
        cdef char* start = PyByteArray_AS_STRING(block)
        return start + (-<size_t>start) % CACHE_LINE

    cdef void load(self, int64_t pair) noexcept nogil:
        """Fills both trellises with the emission weights of a pair."""
        cdef Sentence* source = &self.sentences[<int>SOURCE]
        cdef Sentence* target = &self.sentences[<int>TARGET]
        _read(self, source, self.source, pair, SOURCE)
        _read(self, target, self.target, pair, TARGET)
        _fill_floors(self, source, target)
        _fill_floors(self, target, source)
        _add_counts(self, source, target)
        _add_counts(self, target, source)
        _forget_positions(self, source)
        _forget_positions(self, target)

    cdef void run_model1(self) noexcept nogil:
        cdef int side
        for side in range(2):
            self.kernels.model1(&self.sentences[side].trellis, TENSION)

    cdef void run_hmm(self, bint count_jumps) noexcept nogil:
        cdef int side
        for side in range(2):
            _weigh_jumps(self.tables, &self.sentences[side])
            self.kernels.forward_backward(&self.sentences[side].trellis, self.scratch, count_jumps)

    cdef int select_cells(self, float least) noexcept nogil:
        """Lists in `cells` those whose two posteriors add up to more than `least`."""
        cdef const Sentence* source = &self.sentences[<int>SOURCE]
        cdef const Sentence* target = &self.sentences[<int>TARGET]
        cdef Cell* cells = self.cells
        cdef int i, j, count = 0
        for i in range(1, source.length + 1):
            for j in range(1, target.length + 1):
                cells[count] = Cell(i, j)  # Always written, to spare an unpredictable branch.
                count += both_posteriors(source, target, i, j) > least
        return count


cdef void _read(
    Lattice lattice, Sentence* sentence, Text text, int64_t pair, int side
) noexcept nogil:
    """Looks up a sentence's words, in two loops so that their cache misses overlap."""
    cdef int64_t start = text.offsets[pair]
    cdef int length = text.offsets[pair + 1] - start
    cdef const Word* word
    cdef int position, level
    sentence.length = length
    for position in range(1, length + 1):
        word = &text.words[text.tokens[start + position - 1]]
        sentence.spellings[position] = word.spelling
        for level in range(LEVELS):
            sentence.tokens[position].units[level] = word.units[level]
            prefetch(&lattice.tables.units[word.units[level]])
            prefetch(&lattice.tables.row_starts[word.units[level]])
            prefetch(&lattice.last_position[word.units[level]])
    for position in range(1, length + 1):
        _look_up(lattice.tables, sentence, position)
        _note_position(lattice, &sentence.tokens[position], position)

    for position in range(length + 1, padded(length + 2)):
        sentence.floors[position] = sentence.spellings[position] = 0
    sentence.floors[0] = BOUNDARY_EMISSION
    sentence.spellings[0] = 0
    sentence.trellis.nulls[length + 1] = 0
    sentence.tokens[0].jump_class = sentence.tokens[length + 1].jump_class = side


cdef inline void _look_up(Tables tables, Sentence* sentence, int position) noexcept nogil:
    cdef Token* token = &sentence.tokens[position]
    cdef float share = 1
    cdef int64_t start
    cdef uint32_t unit
    cdef int level
    for level in range(LEVELS):
        unit = token.units[level]
        token.weights[level] = share * tables.units[unit].weight
        token.rarities[level] = tables.units[unit].rarity
        share *= tables.units[unit].backoff
        start = tables.row_starts[unit]
        token.row_lengths[level] = tables.row_starts[unit + 1] - start
        token.partners[level] = tables.first_partner + start
        token.counts[level] = tables.first_count + start
        prefetch(token.partners[level])
        prefetch(token.counts[level])
    sentence.floors[position] = share

    unit = token.units[0]
    sentence.trellis.nulls[position] = tables.units[unit].null
    token.is_proclitic = tables.units[unit].lean != 0
    cdef uint32_t other_words = tables.jumps_after.shape[0] - 2 + unit % 2
    token.jump_class = min(unit, other_words) if unit >= 2 else other_words


cdef inline void _note_position(Lattice lattice, Token* token, int position) noexcept nogil:
    cdef int level
    for level in range(LEVELS):
        token.earlier[level] = lattice.last_position[token.units[level]]
        if token.earlier[level] == position:  # Unknown at two levels: no chain may loop.
            token.earlier[level] = 0
        lattice.last_position[token.units[level]] = position


cdef void _fill_floors(Lattice lattice, Sentence* own, const Sentence* other) noexcept nogil:
    """Starts each cell at the weight that a pair of words has without any counts."""
    cdef Trellis* trellis = &own.trellis
    trellis.rows = own.length + 2
    trellis.columns = other.length + 2
    trellis.stride = padded(trellis.columns)
    cdef float* row = trellis.cells
    cdef float boost
    cdef int position
    for position in range(1, own.length + 1):
        row += trellis.stride
        boost = 1 + COGNATE_CHANCE * own.tokens[position].rarities[LEVELS - 1]
        lattice.kernels.fill_row(
            row, trellis.stride, other.floors, other.spellings, own.spellings[position], boost
        )
    row += trellis.stride
    memset(row, 0, trellis.stride * sizeof(float))
    row[trellis.columns - 1] = 1


cdef void _add_counts(Lattice lattice, Sentence* own, Sentence* other) noexcept nogil:
    """Adds to both trellises the pairs that are filed under the units of `own`.

    A pair is filed under its rarer unit, which keeps every row short. Streaming through those rows
    costs time in proportion to the words, where hashing would take a cache miss for every cell.
    """
    cdef const uint16_t* last_position = lattice.last_position
    cdef Match* matches = lattice.matches
    cdef const Token* token
    cdef Py_ssize_t i, j, level, entry, found
    for i in range(1, own.length + 1):
        token = &own.tokens[i]
        found = 0
        for level in range(LEVELS):
            for entry in range(token.row_lengths[level]):
                j = last_position[token.partners[level][entry]]
                matches[found] = Match(token.counts[level][entry], j, level)
                found += j != 0
        for entry in range(found):
            _add_match(own, other, i, matches[entry])


cdef inline void _add_match(
    Sentence* own, Sentence* other, Py_ssize_t i, Match match
) noexcept nogil:
    """Adds a count to the cells of word i with each occurrence of the partner."""
    cdef const Token* token = &own.tokens[i]
    cdef const Token* partner
    cdef Py_ssize_t j = match.position
    while j:
        partner = &other.tokens[j]
        own.trellis.cells[i * own.trellis.stride + j] += (
            match.count * partner.weights[match.level] * token.rarities[match.level]
        )
        other.trellis.cells[j * other.trellis.stride + i] += (
            match.count * token.weights[match.level] * partner.rarities[match.level]
        )
        j = partner.earlier[match.level]


cdef void _forget_positions(Lattice lattice, const Sentence* sentence) noexcept nogil:
    cdef int position, level
    for position in range(1, sentence.length + 1):
        for level in range(LEVELS):
            lattice.last_position[sentence.tokens[position].units[level]] = 0


cdef void _weigh_jumps(Tables tables, Sentence* sentence) noexcept nogil:
    """A jump's weight depends on the word before it and on the word that it explains."""
    cdef const float* after
    cdef const float* into
    cdef float* jumps
    cdef int position, kind
    for position in range(1, sentence.length + 2):
        after = &tables.jumps_after[sentence.tokens[position - 1].jump_class, 0]
        into = &tables.jumps_into[sentence.tokens[position].jump_class, 0]
        jumps = sentence.trellis.jumps + position * JUMP_KINDS
        for kind in range(JUMP_KINDS):
            jumps[kind] = after[kind] * into[kind]
