from libc.stdint cimport int32_t, uint8_t

from lexsel.text._word_index cimport Index, Occurrence

cpdef enum:
    MAX_CANDIDATES = 255  # Of an entry.
    MAX_CHOICES = 64  # Of a unit.
    COST_STEPS_PER_NAT = 20

cdef enum:
    UNPAIRED = MAX_CANDIDATES  # The member number of a word that is not among the candidates.
    UNPAIRED_LOG_PRIOR = -8


cdef struct LexiconView:
    Index source
    const int32_t* candidate_offsets
    const int32_t* candidate_targets
    const uint8_t* candidate_classes
    const int32_t* unit_menus
    const int32_t* menu_offsets
    const uint8_t* menu_members
    const uint8_t* menu_costs


cdef struct Choices:
    # The translations in question for one occurrence, each with a score on the scale of log P.
    int count
    int32_t first_candidate
    uint8_t[MAX_CHOICES] members
    int32_t[MAX_CHOICES] targets
    float[MAX_CHOICES] scores


cdef LexiconView view_lexicon(lexicon) except *
cdef void read_menu(const LexiconView* lexicon, Occurrence occurrence, Choices* out) noexcept nogil
cdef bint keep_class(
    const LexiconView* lexicon, uint8_t word_class, Choices* choices
) noexcept nogil


cdef inline uint8_t class_of(
    const LexiconView* lexicon, const Choices* choices, int choice
) noexcept nogil:
    return lexicon.candidate_classes[choices.first_candidate + choices.members[choice]]


cdef inline int top_choice(const Choices* choices) noexcept nogil:
    cdef int choice, top = 0
    for choice in range(choices.count):
        if choices.scores[choice] > choices.scores[top]:
            top = choice
    return top


cdef inline float score_of(const Choices* choices, int32_t target, float otherwise) noexcept nogil:
    cdef int choice
    for choice in range(choices.count):
        if choices.targets[choice] == target:
            return choices.scores[choice]
    return otherwise
