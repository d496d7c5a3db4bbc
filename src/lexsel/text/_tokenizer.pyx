"""The one tokenizer, for training and for queries. docs/formats.md gives its rules.

It reads a Python string in place, so spans index the caller's own characters.
"""

import unicodedata

from cpython.unicode cimport (
    PyUnicode_DATA, PyUnicode_DecodeUTF8, PyUnicode_FromKindAndData, PyUnicode_GET_LENGTH,
    PyUnicode_KIND,
)
from libc.stdint cimport uint32_t

from lexsel._buffer cimport append, release, reserve

from lexsel.errors import LexselError

# What is known of a character: its folded form in the low bits, and flags above.
cdef enum:
    FOLDED = (1 << 21) - 1
    LETTER = 1 << 21
    DIGIT = 1 << 22
    MARK = 1 << 23  # Belongs to the character before it.
    INVISIBLE = 1 << 24  # A soft hyphen, joiner or the like: it neither starts nor ends a token.
    SYMBOL = 1 << 25
    SPACE = 1 << 26
    VOWEL = 1 << 27  # A word may be elided before it, as in l'homme.
    COMPLEX = 1 << 28  # It folds to several characters, or depending on its neighbours.
    CAPITAL = 1 << 29
    WORD = LETTER | DIGIT | MARK | INVISIBLE

# Normalizing takes quadratic time at worst, so a longer token that needs it stays as written.
cdef Py_ssize_t LONGEST_NORMALIZED = 1000

# Filled as characters are met, since describing all of Unicode would take a second.
cdef uint32_t[0x110000] _traits

cdef dict _PLAIN_PUNCTUATION = str.maketrans("‘’ʼ“”„‐‑", "'''\"\"\"--")


cdef str _fold_slowly(str token):
    """The definition of folding, which the table of traits only speeds up."""
    visible = "".join([character for character in token if not _is_invisible(character)])
    visible = visible.replace("´", "'")  # Typed for an apostrophe, which NFKC would not leave it.
    lower = unicodedata.normalize("NFKC", visible).lower().replace(" ", "")
    return unicodedata.normalize("NFC", lower).translate(_PLAIN_PUNCTUATION)


cdef bint _is_invisible(str character) except -1:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return is_variation_selector or unicodedata.category(character) == "Cf"


cdef uint32_t _kind_of(str character) except 0:
    category = unicodedata.category(character)
    if category[0] == "Z" or category == "Cc" or character == "\u200b":
        return SPACE
    if _is_invisible(character):
        return INVISIBLE
    if category[0] == "M" or "\U0001f3fb" <= character <= "\U0001f3ff":  # Skin tones of emoji.
        return MARK
    if category[0] == "N" and character not in "⁰¹²³⁴⁵⁶⁷⁸⁹":  # Footnotes end their word.
        return DIGIT
    if category[0] != "L" or character == "ʼ":
        return SYMBOL
    is_vowel = unicodedata.normalize("NFD", character)[0] in "aeiouyhæœAEIOUYHÆŒ"
    return LETTER | (VOWEL if is_vowel else 0) | (CAPITAL if character.istitle() else 0)


cdef uint32_t _describe(Py_UCS4 code) except 0 with gil:
    cdef str character = chr(code)
    cdef str folded = _fold_slowly(character)
    cdef uint32_t traits = _kind_of(character)
    # Hangul jamo compose with each other, and a capital sigma has two lower-case forms.
    is_contextual = "\u1100" <= folded <= "\u11ff" or folded == "σ" != character
    if len(folded) != 1 or is_contextual or unicodedata.category(folded)[0] == "M":
        traits |= COMPLEX
    else:
        traits |= ord(folded)
    _traits[<uint32_t>code] = traits
    return traits


cdef inline uint32_t _traits_at(const Text* text, Py_ssize_t index) except 0 nogil:
    if index >= text.length:
        return SPACE
    cdef Py_UCS4 code = char_at(text, index)
    cdef uint32_t traits = _traits[<uint32_t>code]
    return traits if traits else _describe(code)


cdef Text text_of(str string) except *:
    if string is None:
        raise TypeError("expected a string, not None")
    return Text(PyUnicode_DATA(string), PyUnicode_GET_LENGTH(string), PyUnicode_KIND(string))


cdef inline Py_ssize_t _skip(const Text* text, Py_ssize_t index, uint32_t kinds) except -1 nogil:
    while index < text.length and _traits_at(text, index) & kinds:
        index += 1
    return index


cdef int _is_clitic(const Text* text, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
    """Whether these letters after an apostrophe are English 's, 'd, 'm, 're, 've or 'll."""
    cdef uint32_t first = _traits_at(text, start) & FOLDED
    if end - start == 1:
        return first in b"sdm"
    cdef uint32_t second = _traits_at(text, start + 1) & FOLDED
    return end - start == 2 and (first in b"rv" and second == c"e" or first == second == c"l")


cdef inline bint _continues(const Text* text, Py_ssize_t index, const char* ascii) noexcept nogil:
    while ascii[0] and index < text.length and <uint32_t>char_at(text, index) == <uint32_t>ascii[0]:
        index += 1
        ascii += 1
    return ascii[0] == 0


cdef Py_ssize_t _url_end(const Text* text, Py_ssize_t start) except -1 nogil:
    """A web address runs to the next space, less the punctuation that closes it."""
    cdef Py_ssize_t end = _skip(text, start, WORD | SYMBOL)
    while _traits_at(text, end - 1) & SYMBOL and char_at(text, end - 1) != "/":
        end -= 1
    return end


cdef inline int _is_lone_o(const Text* text, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
    """The O of O'Hara is not an elided word."""
    return end == start + 1 and _traits_at(text, start) & FOLDED == c"o"


cdef inline Py_ssize_t _word_end(const Text* text, Py_ssize_t start) except -1 nogil:
    cdef Py_ssize_t end = _skip(text, start, WORD)
    cdef uint32_t joint, following
    if _continues(text, end, "://") or end == start + 3 and _continues(text, start, "www."):
        return _url_end(text, start)
    while True:
        joint = _traits_at(text, end) & FOLDED
        if joint not in b"'.,":
            return end
        following = _traits_at(text, end + 1)
        if joint != c"'":
            if not following & _traits_at(text, end - 1) & DIGIT:
                return end
        elif not following & LETTER or _is_clitic(text, end + 1, _skip(text, end + 1, WORD)):
            return end
        elif following & VOWEL and not _is_lone_o(text, start, end):
            return end + 1
        end = _skip(text, end + 1, WORD)


cdef inline Py_ssize_t _symbol_end(const Text* text, Py_ssize_t start) except -1 nogil:
    cdef Py_ssize_t end
    if _traits_at(text, start) & FOLDED == c"'" and start and _traits_at(text, start - 1) & WORD:
        end = _skip(text, start + 1, WORD)
        if _is_clitic(text, start + 1, end):
            return end
    return _skip(text, start + 1, MARK | INVISIBLE)


cdef int next_token(const Text* text, Span* token) except -1 nogil:
    """Moves `token` to the first token from its end on; false if there is none."""
    token.start = _skip(text, token.end, SPACE | INVISIBLE)
    if token.start == text.length:
        return False
    if _traits_at(text, token.start) & WORD:
        token.end = _word_end(text, token.start)
    else:
        token.end = _symbol_end(text, token.start)
    return True


cdef inline bint _is_ascii_space(Py_UCS4 code) noexcept nogil:
    return <uint32_t>code <= 32 and code in " \t\n\r\v\f"


cdef int next_field(const Text* text, Span* field) noexcept nogil:
    """As `next_token`, for tokenized text, which only ASCII white space separates."""
    cdef Py_ssize_t index = field.end
    while index < text.length and _is_ascii_space(char_at(text, index)):
        index += 1
    field.start = index
    while index < text.length and not _is_ascii_space(char_at(text, index)):
        index += 1
    field.end = index
    return field.start < index


cdef int spells_word(const Text* text, Span token) except -1 nogil:
    """Whether a token is a word, and not a number, a web address or punctuation."""
    cdef Py_ssize_t index
    for index in range(token.start, token.end):
        if char_at(text, index) in ".:":
            return False
    return _traits_at(text, token.start) & LETTER != 0


cdef int looks_like_name(const Text* text, Span token) except -1 nogil:
    """Whether a token starts with a capital and is not a long word in capitals throughout."""
    if not _traits_at(text, token.start) & CAPITAL:
        return False
    return token.end - token.start <= 3 or _skip(text, token.start, CAPITAL) < token.end


cdef inline char* _put_utf8(char* out, uint32_t code) noexcept nogil:
    if code < 0x80:
        out[0] = code
        return out + 1
    cdef int trailing = 1 + (code >= 0x800) + (code >= 0x10000)
    cdef int position
    out[0] = (0xFF80 >> trailing) | (code >> 6 * trailing)
    for position in range(trailing):
        out[trailing - position] = 0x80 | (code >> 6 * position) & 0x3F
    return out + 1 + trailing


cdef int append_verbatim(Buffer* out, const Text* text, Span span) except -1 nogil:
    """Appends the span as UTF-8."""
    cdef char* end = reserve(out, 4 * (span.end - span.start))
    cdef Py_ssize_t index
    for index in range(span.start, span.end):
        end = _put_utf8(end, char_at(text, index))
    out.size = end - out.data
    return 0


cdef int append_folded(Buffer* out, const Text* text, Span span) except -1 nogil:
    """Appends the span as UTF-8, with case and normal form folded."""
    cdef char* end = reserve(out, 4 * (span.end - span.start))
    cdef Py_ssize_t index
    cdef uint32_t traits
    for index in range(span.start, span.end):
        traits = _traits_at(text, index)
        if traits & COMPLEX:
            return _append_folded_slowly(out, text, span)
        end = _put_utf8(end, traits & FOLDED)
    out.size = end - out.data
    return 0


cdef int _append_folded_slowly(Buffer* out, const Text* text, Span span) except -1 with gil:
    if span.end - span.start > LONGEST_NORMALIZED:
        return append_verbatim(out, text, span)
    token = PyUnicode_FromKindAndData(
        text.width, <const char*>text.data + span.start * text.width, span.end - span.start
    )
    cdef bytes folded = _fold_slowly(token).encode("utf-8", "surrogatepass")
    return append(out, <const char*>folded, len(folded))


cdef inline str _folded(Buffer* scratch, const Text* text, Span span):
    scratch.size = 0
    append_folded(scratch, text, span)
    return PyUnicode_DecodeUTF8(scratch.data, scratch.size, "surrogatepass")


def token_spans(str sentence):
    """The (start, end) of each token."""
    cdef Text text = text_of(sentence)
    cdef Span token = Span(0, 0)
    spans = []
    while next_token(&text, &token):
        spans.append((token.start, token.end))
    return spans


def is_word(str token):
    """Whether a token is a word, and not a number or punctuation."""
    cdef Text text = text_of(token)
    return bool(spells_word(&text, Span(0, text.length)))


def is_capitalized(str token):
    """Whether a token is written as names are."""
    cdef Text text = text_of(token)
    return bool(looks_like_name(&text, Span(0, text.length)))


def fold(str token):
    """The form under which a token is looked up: lower case, NFKC, and plain quotes."""
    cdef Text text = text_of(token)
    cdef Buffer scratch = Buffer(NULL, 0, 0)
    try:
        return _folded(&scratch, &text, Span(0, text.length))
    finally:
        release(&scratch)


def fold_phrase(str words):
    """`fold` for each of the words between spaces."""
    return " ".join(map(fold, words.split(" "))) if " " in words else fold(words)


def tokenize(sentence):
    """The folded tokens of a sentence."""
    if not isinstance(sentence, str):
        raise LexselError(f"a sentence must be a string, not {sentence!r:.80}")
    cdef Text text = text_of(<str>sentence)
    cdef Span token = Span(0, 0)
    cdef Buffer scratch = Buffer(NULL, 0, 0)
    tokens = []
    try:
        while next_token(&text, &token):
            tokens.append(_folded(&scratch, &text, token))
    finally:
        release(&scratch)
    return tokens


def normalize(str phrase):
    """The folded tokens of a phrase, joined by spaces."""
    return " ".join(tokenize(phrase))
