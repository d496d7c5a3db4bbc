"""Reads gettext message catalogs."""

import re
from collections.abc import Iterator

import polib

from lexsel.errors import LexselError
from lexsel.files import StrPath, read_blocks
from lexsel.text.language_codes import pick_language

_SHORTCUT = re.compile(r"(?<!\w)([^\W_]*+)[_&](\w+)")  # Marks a menu item's key, as in E&xit.


def read_catalog(
    path: StrPath, source_lang: str, target_lang: str, encoding: str
) -> Iterator[tuple[str, str]]:
    """Yields a pair for each message, with an empty side if it is untranslated or fuzzy.

    If the catalog's own language is the source language, its translations are the source side.
    """
    # polib would end a line at any of these too.
    text = re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", "".join(read_blocks(path, encoding)))
    try:
        catalog = polib.pofile(text)
    except (OSError, ValueError) as error:
        raise LexselError(f"{path} is not a valid PO file: {error}") from None
    language = catalog.metadata.get("Language") or target_lang
    own_lang = pick_language(language, [target_lang, source_lang])
    if own_lang is None:
        raise LexselError(f"{path} holds translations into {language}, not {target_lang}")

    for entry in catalog:
        if entry.obsolete:
            continue
        pairs = [(entry.msgid, entry.msgstr)]
        if entry.msgid_plural:
            originals = entry.msgid, entry.msgid_plural
            pairs = [(text, entry.msgstr_plural.get(n, "")) for n, text in enumerate(originals)]
        for original, translation in pairs:
            translation = "" if entry.fuzzy else translation
            pair = _without_shortcuts(original, translation)
            yield pair if own_lang == target_lang else (pair[1], pair[0])


def _without_shortcuts(original: str, translation: str) -> tuple[str, str]:
    """A word that is the same on both sides, such as AT&T, has no shortcut."""
    ours, theirs = _SHORTCUT.findall(original), _SHORTCUT.findall(translation)
    if len(ours) == len(theirs) == 1 and ours != theirs:
        return _SHORTCUT.sub(r"\1\2", original), _SHORTCUT.sub(r"\1\2", translation)
    return original, translation
