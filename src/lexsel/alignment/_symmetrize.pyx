"""Combines the links of the two directions."""

from libc.string cimport memset

from lexsel.errors import LexselError, check_choice

METHODS = ("posterior", "forward", "reverse", "intersect", "union", "grow-diag-final-and")


cdef int combine(Method method, Choices* source, Choices* target, Cell* links) noexcept nogil:
    """Lists the combined links in order, and returns how many there are."""
    _reset(source)
    _reset(target)
    _keep_agreed(source, target)
    if method == FORWARD or method == UNION:
        memset(target.is_kept, True, target.length + 1)
    if method == REVERSE or method == UNION:
        memset(source.is_kept, True, source.length + 1)
    if method == GROW_DIAG_FINAL_AND:
        while _grow(target, source) + _grow(source, target):
            pass
        _keep_isolated(target, source)
        _keep_isolated(source, target)

    cdef int i, j, count = 0
    for i in range(1, source.length + 1):
        for j in range(1, target.length + 1):
            if _has_link(source, target, i, j):
                links[count] = Cell(i, j)
                count += 1
    return count


cdef inline void _reset(Choices* own) noexcept nogil:
    memset(own.is_kept, False, own.length + 2)
    memset(own.is_linked, False, own.length + 2)
    own.partner[0] = own.partner[own.length + 1] = 0


cdef inline bint _has_link(const Choices* own, const Choices* other, int i, int j) noexcept nogil:
    return (own.partner[i] == j and own.is_kept[i]) or (other.partner[j] == i and other.is_kept[j])


cdef inline void _keep(Choices* own, Choices* other, int i) noexcept nogil:
    own.is_kept[i] = own.is_linked[i] = other.is_linked[own.partner[i]] = True


cdef void _keep_agreed(Choices* own, Choices* other) noexcept nogil:
    cdef int i
    for i in range(1, own.length + 1):
        if other.partner[own.partner[i]] == i:
            _keep(own, other, i)


cdef int _grow(Choices* own, Choices* other) noexcept nogil:
    """Keeps the links that reach an unlinked word and touch a kept link. Returns how many."""
    cdef int i, j, added = 0
    for i in range(1, own.length + 1):
        j = own.partner[i]
        if j and not (own.is_linked[i] and other.is_linked[j]) and _touches_link(own, other, i, j):
            _keep(own, other, i)
            added += 1
    return added


cdef bint _touches_link(const Choices* own, const Choices* other, int i, int j) noexcept nogil:
    cdef int near_i, near_j
    for near_i in range(i - 1, i + 2):
        for near_j in range(j - 1, j + 2):
            if _has_link(own, other, near_i, near_j):
                return True
    return False


cdef void _keep_isolated(Choices* own, Choices* other) noexcept nogil:
    cdef int i
    for i in range(1, own.length + 1):
        if own.partner[i] and not own.is_linked[i] and not other.is_linked[own.partner[i]]:
            _keep(own, other, i)


def symmetrize(forward, reverse, method):
    """Combines one pair's (source, target) links from any aligner.

    `forward` may have one link for each target word, and `reverse` one for each source word.
    """
    cdef Method chosen = METHODS.index(check_choice("method", method, METHODS[1:]))
    cdef Choices source, target
    cdef Cell links[2 * MAX_WORDS]
    memset(&source, 0, sizeof(source))
    memset(&target, 0, sizeof(target))
    for i, j in reverse:
        _choose(&source, &target, i, j)
    for i, j in forward:
        _choose(&target, &source, j, i)
    cdef int index, count = combine(chosen, &source, &target, links)
    return [(links[index].source - 1, links[index].target - 1) for index in range(count)]


cdef int _choose(Choices* own, Choices* other, position, partner) except -1:
    if not (0 <= position < MAX_WORDS and 0 <= partner < MAX_WORDS):
        raise LexselError(f"a link's positions must be from 0 to {MAX_WORDS - 1:,}")
    if own.partner[position + 1]:
        raise LexselError(f"word {position} has two links in one direction")
    own.partner[position + 1] = partner + 1
    own.length = max(own.length, position + 1)
    other.length = max(other.length, partner + 1)
    return 0
