"""Compares words whatever their accents."""

import unicodedata


def without_accents(word: str, marks: str | None = None) -> str:
    """The word decomposed, less these combining marks or else all of them."""
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word)
    is_dropped = unicodedata.combining if marks is None else marks.__contains__
    return "".join(letter for letter in letters if not is_dropped(letter))
