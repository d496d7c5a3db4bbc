"""Reads a unit's candidates and priors without the GIL."""

import numpy as np

from lexsel._views cimport int32_data, uint8_data
from lexsel.text._word_index cimport UNKNOWN, view_index

# What it costs a word, in nats, that its part of speech is not known to be the one asked for.
cdef float UNKNOWN_CLASS_COST = 1.5


cdef LexiconView view_lexicon(lexicon) except *:
    """Points into a Lexicon, which must outlive the view."""
    return LexiconView(
        view_index(lexicon.source),
        int32_data(lexicon.candidate_offsets),
        int32_data(lexicon.candidate_targets),
        uint8_data(lexicon.candidate_classes),
        int32_data(lexicon.unit_menus),
        int32_data(lexicon.menu_offsets),
        uint8_data(lexicon.menu_members),
        uint8_data(lexicon.menu_costs),
    )


cdef void read_menu(const LexiconView* lexicon, Occurrence occurrence, Choices* out) noexcept nogil:
    """Fills `out` with the unit's candidates, scored by their log priors."""
    out.count = out.first_candidate = 0
    if occurrence.unit == UNKNOWN:
        return
    cdef int32_t menu = lexicon.unit_menus[occurrence.unit]
    cdef int32_t start = lexicon.menu_offsets[menu]
    cdef int choice
    out.count = lexicon.menu_offsets[menu + 1] - start
    out.first_candidate = lexicon.candidate_offsets[occurrence.entry]
    for choice in range(out.count):
        out.members[choice] = lexicon.menu_members[start + choice]
        out.targets[choice] = lexicon.candidate_targets[out.first_candidate + out.members[choice]]
        out.scores[choice] = lexicon.menu_costs[start + choice] * <float>(-1.0 / COST_STEPS_PER_NAT)


cdef bint keep_class(
    const LexiconView* lexicon, uint8_t word_class, Choices* choices
) noexcept nogil:
    """Drops the choices known to be another part of speech, or is false if none would stay."""
    cdef uint8_t classes
    cdef int choice, kept = 0
    for choice in range(choices.count):
        classes = class_of(lexicon, choices, choice)
        if classes & word_class or classes == 0:
            choices.members[kept] = choices.members[choice]
            choices.targets[kept] = choices.targets[choice]
            choices.scores[kept] = choices.scores[choice] - (0 if classes else UNKNOWN_CLASS_COST)
            kept += 1
    if kept:
        choices.count = kept
    return kept


def find_choices(lexicon, const int32_t[::1] units, const int32_t[::1] targets):
    """For each unit, the place of the target on its menu, or -1."""
    cdef LexiconView view = view_lexicon(lexicon)
    cdef const int32_t[::1] entries = lexicon.source.unit_entries()
    cdef int32_t[::1] places = np.full(len(units), -1, np.int32)
    cdef Choices choices
    cdef Py_ssize_t row
    cdef int choice
    with nogil:
        for row in range(units.shape[0]):
            read_menu(&view, Occurrence(NULL, NULL, units[row], entries[units[row]]), &choices)
            for choice in range(choices.count):
                if choices.targets[choice] == targets[row]:
                    places[row] = choice
                    break
    return places.base
