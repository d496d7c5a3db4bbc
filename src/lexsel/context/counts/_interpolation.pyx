"""The query kernel of count tables."""

from libc.math cimport expf, logf
from libc.string cimport memset

from lexsel._views cimport float_data, int32_data, uint8_data
from lexsel.lexicon._lexicon cimport UNPAIRED
from lexsel.text._word_index cimport EDGE, UNKNOWN, lemma_of, lower_bound

# Stands for zero without smoothing, so that every score stays finite.
cdef float LEAST_PROBABILITY = 1e-12


cdef struct Items:
    int32_t start
    int32_t stop


cdef struct Evidence:
    float[UNPAIRED + 1] counts  # By the candidate's number within its entry.


cdef ListsView _view_lists(lists) except *:
    return ListsView(
        len(lists.group_offsets) - 1,
        int32_data(lists.group_offsets),
        int32_data(lists.contexts),
        int32_data(lists.item_offsets),
    )


cdef SubstitutesView _view_substitutes(substitutes) except *:
    return SubstitutesView(
        len(substitutes.entry_groups),
        int32_data(substitutes.entry_groups),
        _view_lists(substitutes.lists),
        int32_data(substitutes.contexts),
        float_data(substitutes.weights),
        substitutes.replace_own,
        substitutes.enough,
    )


cdef CountView view_counts(table) except *:
    """Points into a CountTable, which must outlive the view."""
    return CountView(
        _view_lists(table.counts.pairs),
        uint8_data(table.counts.members),
        int32_data(table.counts.counts),
        _view_substitutes(table.substitutes),
        table.smoothing,
    )


cdef inline Items _find(const ListsView* lists, int32_t group, int32_t context) noexcept nogil:
    if group >= lists.group_count:
        return Items(0, 0)
    cdef int32_t stop = lists.group_offsets[group + 1]
    cdef int32_t found = lower_bound(lists.contexts, lists.group_offsets[group], stop, context)
    if found == stop or lists.contexts[found] != context:
        return Items(0, 0)
    return Items(lists.item_offsets[found], lists.item_offsets[found + 1])


cdef inline float _total(const CountView* table, Items pair) noexcept nogil:
    cdef float total = 0
    cdef int32_t item
    for item in range(pair.start, pair.stop):
        total += table.counts[item]
    return total


cdef inline void _add(
    const CountView* table, Items pair, float weight, Evidence* evidence
) noexcept nogil:
    cdef int32_t item
    for item in range(pair.start, pair.stop):
        evidence.counts[table.members[item]] += weight * table.counts[item]


cdef float _borrow(
    const CountView* table, int32_t entry, int32_t context, Evidence* evidence
) noexcept nogil:
    """Adds up the substitutes' weighted distributions, and returns the samples in a unit of weight.

    That is zero if no substitute was seen with the entry.
    """
    cdef const SubstitutesView* substitutes = &table.substitutes
    cdef Items pair, listed = _find(&substitutes.lists, substitutes.entry_groups[entry], context)
    cdef float total, samples = 0, weights = 0
    cdef int32_t item
    memset(evidence, 0, sizeof(Evidence))
    for item in range(listed.start, listed.stop):
        pair = _find(&table.pairs, entry, substitutes.contexts[item])
        if pair.start < pair.stop:
            total = _total(table, pair)
            _add(table, pair, substitutes.weights[item] / total, evidence)
            samples += total
            weights += substitutes.weights[item]
    if samples == 0:
        return 0
    return samples / weights if substitutes.replace_own else 1


cdef void _interpolate(
    const Evidence* evidence, float scale, float smoothing, Choices* choices
) noexcept nogil:
    """Shifts probability among the choices, and keeps its sum. Other words' counts play no part."""
    cdef float count, samples = 0, mass = 0
    cdef int choice, kinds = 0
    for choice in range(choices.count):
        count = evidence.counts[choices.members[choice]]
        samples += scale * count
        kinds += count > 0
        mass += choices.scores[choice]
    if samples == 0:
        return
    cdef float reserve = smoothing * kinds
    for choice in range(choices.count):
        count = mass * scale * evidence.counts[choices.members[choice]]
        choices.scores[choice] = (count + reserve * choices.scores[choice]) / (samples + reserve)


cdef void interpolate_counts(
    const CountView* table, const Index* index, Occurrence occurrence, Choices* choices
) noexcept nogil:
    """Turns the choices' log priors into log probabilities after the word before."""
    if occurrence.entry == UNKNOWN:
        return
    cdef const int32_t* before = occurrence.first - 1
    cdef int32_t context = lemma_of(index, before[0]) - EDGE
    cdef Items own = _find(&table.pairs, occurrence.entry, context)
    cdef Evidence evidence
    cdef float scale = 0
    if occurrence.entry < table.substitutes.entry_count:
        if _total(table, own) < table.substitutes.enough:
            scale = _borrow(table, occurrence.entry, context, &evidence)
    if scale == 0 and own.start == own.stop:
        return

    cdef int choice
    for choice in range(choices.count):
        choices.scores[choice] = expf(choices.scores[choice])
    if scale > 0:
        _interpolate(&evidence, scale, table.smoothing, choices)
    if scale == 0 or not table.substitutes.replace_own:
        memset(&evidence, 0, sizeof(Evidence))
        _add(table, own, 1, &evidence)
        _interpolate(&evidence, 1, table.smoothing, choices)
    for choice in range(choices.count):
        choices.scores[choice] = logf(max(choices.scores[choice], LEAST_PROBABILITY))
