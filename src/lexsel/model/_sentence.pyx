"""From a caller's string to tokens, and to the occurrence that is to be translated."""

from libc.string cimport memcmp, memset

from lexsel._buffer cimport release, reserve
from lexsel.text._tokenizer cimport append_folded, char_at, looks_like_name, next_token, text_of
from lexsel.text._vocabulary cimport ABSENT, HEAD_BYTES, find, key_of, prefetch_slot
from lexsel.text._word_index cimport (
    CONTENT_WORD, EDGE, UNKNOWN, kind_of, lone_word_at, phrase_at, word_at,
)

from lexsel.errors import LexselError

cdef enum:
    USUAL_WORDS = 32


cdef Sentence empty_sentence() noexcept nogil:
    cdef Sentence sentence
    memset(&sentence, 0, sizeof(sentence))
    return sentence


cdef void free_sentence(Sentence* sentence) noexcept nogil:
    release(&sentence.word_memory)
    release(&sentence.token_memory)
    release(&sentence.folded)


cdef Mark mark_of(object word) except *:
    """Borrows the characters of `word`, if it is a string."""
    if isinstance(word, str):
        return Mark(False, Span(0, 0), text_of(<str>word))
    try:
        start, end = word
        return Mark(True, Span(start, end), Text(NULL, 0, 1))
    except (TypeError, ValueError, OverflowError):
        raise LexselError(f"word must be a string or a (start, end) span, not {word!r}") from None


cdef Py_ssize_t _add_words(Sentence* sentence, const Text* text) except -1 nogil:
    cdef Span span = Span(0, 0)
    cdef Py_ssize_t count = 0, gap = 0
    while next_token(text, &span):
        if count and _parts_paragraphs(text, Span(gap, span.start)):
            count += _add_word(sentence, text, Span(gap, gap))  # An empty word becomes an EDGE.
        count += _add_word(sentence, text, span)
        gap = span.end
    return count


cdef inline int _add_word(Sentence* sentence, const Text* text, Span span) except -1 nogil:
    cdef Word* word = <Word*>reserve(&sentence.word_memory, sizeof(Word))
    sentence.word_memory.size += sizeof(Word)
    word.span = span
    word.folded_start = sentence.folded.size
    append_folded(&sentence.folded, text, span)
    word.key.size = sentence.folded.size - word.folded_start
    return 1


cdef inline bint _parts_paragraphs(const Text* text, Span gap) noexcept nogil:
    cdef Py_ssize_t index, line_ends = 0
    for index in range(gap.start, gap.end):
        line_ends += (char_at(text, index) == "\n") + 2 * (char_at(text, index) == "\u2029")
    return line_ends > 1


cdef int _look_up(
    const Sentence* sentence, const Text* text, const WordTable* forms, int32_t* tokens
) except -1 nogil:
    cdef Py_ssize_t place
    cdef int32_t form
    for place in range(sentence.length):
        form = find(forms, &sentence.words[place].key)
        if sentence.words[place].span.start == sentence.words[place].span.end:
            tokens[place] = EDGE
        elif form == ABSENT:
            tokens[place] = UNKNOWN
        else:
            tokens[place] = 2 * form + looks_like_name(text, sentence.words[place].span)
    (tokens - 1)[0] = tokens[sentence.length] = EDGE
    return 0


cdef int read_sentence(
    Sentence* sentence, const Text* text, const Mark* mark, const WordTable* forms,
    const WordTable* glossary_forms,
) except -1 nogil:
    """Reads `text`, and the word of `mark`. `mark` and `glossary_forms` may be NULL."""
    sentence.word_memory.size = sentence.folded.size = 0
    reserve(&sentence.word_memory, USUAL_WORDS * sizeof(Word))
    reserve(&sentence.folded, text.length + USUAL_WORDS)
    sentence.wanted_length = _add_words(sentence, &mark.word) if mark else 0
    sentence.length = _add_words(sentence, text)
    reserve(&sentence.folded, HEAD_BYTES)
    sentence.words = <Word*>sentence.word_memory.data + sentence.wanted_length

    # Hashing all the words before any is looked up lets the cache misses overlap.
    cdef Word* word
    cdef Py_ssize_t place
    for place in range(-sentence.wanted_length, sentence.length):
        word = &sentence.words[place]
        word.key = key_of(sentence.folded.data + word.folded_start, word.key.size)
        prefetch_slot(forms, &word.key)

    cdef Py_ssize_t padded = sentence.length + 2
    sentence.tokens = <int32_t*>reserve(&sentence.token_memory, 2 * padded * sizeof(int32_t)) + 1
    sentence.glossary_tokens = sentence.tokens + padded
    if glossary_forms:
        _look_up(sentence, text, glossary_forms, sentence.glossary_tokens)
    return _look_up(sentence, text, forms, sentence.tokens)


cdef inline bint _same_words(const Word* left, const Word* right, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t place
    for place in range(count):
        if left[place].key.hash != right[place].key.hash:
            return False
        if left[place].key.size != right[place].key.size:
            return False
        if memcmp(left[place].key.text, right[place].key.text, left[place].key.size):
            return False
    return True


cdef Span locate(const Sentence* sentence, const Text* text, const Mark* mark) noexcept nogil:
    """The range of words that the mark means, which is empty if it means none."""
    cdef Py_ssize_t start = 0, end, wanted = sentence.wanted_length
    if not mark.is_span:
        for start in range(sentence.length - wanted + 1):
            if _same_words(sentence.words + start, sentence.words - wanted, wanted):
                return Span(start, start + wanted)
        return Span(0, 0)
    if not 0 <= mark.span.start < mark.span.end <= text.length:
        return Span(0, 0)
    while start < sentence.length and sentence.words[start].span.end <= mark.span.start:
        start += 1
    end = start
    while end < sentence.length and sentence.words[end].span.start < mark.span.end:
        end += 1
    return Span(start, end)


cdef Occurrence occurrence_of(
    const Index* index, const int32_t* tokens, Span words, bint may_be_verb
) noexcept nogil:
    """A range of words as one phrase, or else as its only content word, as in "the bank's"."""
    cdef const int32_t* first = tokens + words.start
    cdef const int32_t* last = tokens + words.end - 1
    cdef Occurrence phrase
    while first < last:
        phrase = phrase_at(index, first, last - first + 1)
        if phrase.last == last:
            if phrase.entry < index.lemma_count:  # A phrasal verb's context is that of its verb.
                phrase.last = first
            return phrase
        if kind_of(index, first[0]) == CONTENT_WORD:
            break
        first += 1

    while first < last and kind_of(index, last[0]) != CONTENT_WORD:
        last -= 1
    if first < last or words.end - words.start > 1 and kind_of(index, first[0]) != CONTENT_WORD:
        return Occurrence(first, last, UNKNOWN, UNKNOWN)
    return word_at(index, first) if may_be_verb else lone_word_at(index, first)
