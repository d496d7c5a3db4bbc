from libc.stdint cimport int32_t, uint8_t

# A token is twice its form's id, plus one if it is written like a name; or one of these.
cpdef enum:
    UNKNOWN = -1
    EDGE = -2  # Stands before and after every sentence, so that no loop needs its length.

cpdef enum FormKind:
    CONTENT_WORD
    FUNCTION_WORD
    NUMBER_OR_COMMA
    PUNCTUATION


cdef struct Index:
    const int32_t* lemmas
    const uint8_t* kinds
    const int32_t* branch_offsets
    const int32_t* branch_lemmas
    const int32_t* phrase_entries
    const int32_t* determiners
    int32_t determiner_count
    int32_t form_count
    int32_t lemma_count


cdef struct Occurrence:
    # The tokens from `first` to `last` are being translated; those around them are the context.
    const int32_t* first
    const int32_t* last
    int32_t unit
    int32_t entry


cdef Index view_index(index) except *
cdef Occurrence lone_word_at(const Index* index, const int32_t* token) noexcept nogil
cdef Occurrence word_at(const Index* index, const int32_t* token) noexcept nogil
cdef Occurrence phrase_at(const Index* index, const int32_t* token, Py_ssize_t limit) noexcept nogil


cdef inline int32_t lemma_of(const Index* index, int32_t token) noexcept nogil:
    """The token's lemma; UNKNOWN and EDGE stand for themselves."""
    return index.lemmas[token >> 1] if token >= 0 else token


cdef inline FormKind kind_of(const Index* index, int32_t token) noexcept nogil:
    if token < 0:
        return PUNCTUATION if token == EDGE else CONTENT_WORD
    return <FormKind>index.kinds[token >> 1]


cdef inline int32_t lower_bound(
    const int32_t* keys, int32_t start, int32_t stop, int32_t key
) noexcept nogil:
    """The first index from `start` whose key is not less than `key`, or `stop`."""
    cdef int32_t half, size = stop - start
    while size > 1:  # No branch depends on the keys, so none is mispredicted.
        half = size >> 1
        start += half if keys[start + half - 1] < key else 0
        size -= half
    return start + (size == 1 and keys[start] < key)
