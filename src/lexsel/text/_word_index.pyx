"""Finds the unit that a token belongs to, in the same way for training and for queries."""

import numpy as np

from libc.stdint cimport int64_t

from lexsel._views cimport int32_data, uint8_data

cdef enum:
    NO_PHRASE = -1
    LONGEST_GAP = 3  # The words that may stand between a verb and its particle.
    ANY_LENGTH = 1 << 30


cdef Index view_index(index) except *:
    """Points into a WordIndex, which must outlive the view."""
    return Index(
        int32_data(index.lemmas),
        uint8_data(index.kinds),
        int32_data(index.branch_offsets),
        int32_data(index.branch_lemmas),
        int32_data(index.phrase_entries),
        int32_data(index.determiners),
        len(index.determiners),
        len(index.forms),
        index.lemma_count,
    )


cdef inline int32_t _extend(const Index* index, int32_t node, int32_t token) noexcept nogil:
    """The phrase that is `node` and then `token`."""
    cdef int32_t lemma = lemma_of(index, token)
    cdef int32_t stop = index.branch_offsets[node + 1]
    cdef int32_t phrase = lower_bound(index.branch_lemmas, index.branch_offsets[node], stop, lemma)
    return phrase if phrase < stop and index.branch_lemmas[phrase] == lemma else NO_PHRASE


cdef inline int32_t _unit_of(const Index* index, int32_t phrase) noexcept nogil:
    return 2 * index.form_count + phrase


cdef inline bint _follows_determiner(const Index* index, const int32_t* token) noexcept nogil:
    cdef int32_t form = (token - 1)[0] >> 1
    cdef int32_t place = lower_bound(index.determiners, 0, index.determiner_count, form)
    return place < index.determiner_count and index.determiners[place] == form


cdef Occurrence _longest_phrase(
    const Index* index, const int32_t* token, Py_ssize_t limit, bint verbs_only
) noexcept nogil:
    cdef Occurrence found = Occurrence(token, token, UNKNOWN, UNKNOWN)
    cdef int32_t lemma = lemma_of(index, token[0])
    cdef int32_t phrase, entry, node = lemma
    cdef Py_ssize_t length = 1
    while node >= 0 and length < limit:
        phrase = _extend(index, node, token[length])
        if phrase == NO_PHRASE:
            break
        entry = index.phrase_entries[phrase]
        if entry == lemma and not _follows_determiner(index, token) or (
            entry != lemma and entry != UNKNOWN and not verbs_only
        ):
            found = Occurrence(token, token + length, _unit_of(index, phrase), entry)
        node = index.lemma_count + phrase
        length += 1
    return found


cdef Occurrence phrase_at(
    const Index* index, const int32_t* token, Py_ssize_t limit
) noexcept nogil:
    """The longest phrase of at most `limit` tokens that starts here; its unit may be UNKNOWN."""
    return _longest_phrase(index, token, limit, verbs_only=False)


cdef int32_t _separated_verb(const Index* index, const int32_t* verb) noexcept nogil:
    """The unit of "took it off" or "filled the form out."."""
    cdef int32_t phrase, lemma = lemma_of(index, verb[0])
    cdef int gap
    for gap in range(1, LONGEST_GAP + 1):
        if kind_of(index, verb[gap]) > FUNCTION_WORD:
            break
        if kind_of(index, verb[gap + 1]) != FUNCTION_WORD:
            continue
        # A particle that a noun phrase follows is more likely a preposition.
        if kind_of(index, verb[gap + 2]) > FUNCTION_WORD or (
            gap == 1 and kind_of(index, verb[1]) == FUNCTION_WORD
        ):
            phrase = _extend(index, lemma, verb[gap + 1])
            if phrase != NO_PHRASE and index.phrase_entries[phrase] == lemma:
                return UNKNOWN if _follows_determiner(index, verb) else _unit_of(index, phrase)
    return UNKNOWN


cdef Occurrence lone_word_at(const Index* index, const int32_t* token) noexcept nogil:
    """The word here, whatever follows it."""
    if token[0] < 0:
        return Occurrence(token, token, UNKNOWN, UNKNOWN)
    # A capital that opens a sentence or a quotation says nothing.
    cdef int32_t unit = token[0] & ~1 if kind_of(index, (token - 1)[0]) == PUNCTUATION else token[0]
    return Occurrence(token, token, unit, lemma_of(index, token[0]))


cdef Occurrence word_at(const Index* index, const int32_t* token) noexcept nogil:
    """The word here, as the head of a phrasal verb if it is one."""
    cdef Occurrence word = lone_word_at(index, token)
    if word.unit == UNKNOWN:
        return word
    cdef int32_t unit = _longest_phrase(index, token, ANY_LENGTH, verbs_only=True).unit
    if unit == UNKNOWN:
        unit = _separated_verb(index, token)
    if unit != UNKNOWN:
        word.unit = unit
    return word


def units_at(word_index, const int32_t[::1] tokens, const int64_t[::1] positions):
    """The unit of the word at each position of encoded text."""
    cdef Index index = view_index(word_index)
    cdef int32_t[::1] units = np.empty(len(positions), np.int32)
    cdef Py_ssize_t row
    with nogil:
        for row in range(positions.shape[0]):
            units[row] = word_at(&index, &tokens[positions[row]]).unit
    return units.base


def covering_phrases(word_index, const int32_t[::1] tokens):
    """For each token of encoded text, the unit of the last phrase that covers it, or UNKNOWN."""
    cdef Index index = view_index(word_index)
    cdef int32_t[::1] units = np.full(len(tokens), UNKNOWN, np.int32)
    cdef Occurrence found
    cdef Py_ssize_t start, offset
    with nogil:
        for start in range(tokens.shape[0]):
            found = phrase_at(&index, &tokens[start], ANY_LENGTH)
            if found.unit != UNKNOWN:
                for offset in range(found.last - found.first + 1):
                    units[start + offset] = found.unit
    return units.base
