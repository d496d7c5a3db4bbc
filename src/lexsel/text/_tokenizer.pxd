from lexsel._buffer cimport Buffer


cdef struct Text:
    # The characters of a Python string, readable without the GIL while the string lives.
    const void* data
    Py_ssize_t length
    int width


cdef struct Span:
    Py_ssize_t start
    Py_ssize_t end


cdef Text text_of(str string) except *
cdef int next_token(const Text* text, Span* token) except -1 nogil
cdef int next_field(const Text* text, Span* field) noexcept nogil
cdef int append_verbatim(Buffer* out, const Text* text, Span span) except -1 nogil
cdef int append_folded(Buffer* out, const Text* text, Span span) except -1 nogil
cdef int spells_word(const Text* text, Span token) except -1 nogil
cdef int looks_like_name(const Text* text, Span token) except -1 nogil


cdef inline Py_UCS4 char_at(const Text* text, Py_ssize_t index) noexcept nogil:
    if text.width == 1:
        return (<const unsigned char*>text.data)[index]
    if text.width == 2:
        return (<const unsigned short*>text.data)[index]
    return (<const Py_UCS4*>text.data)[index]
