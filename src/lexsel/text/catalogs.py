"""Reads gettext message catalogs."""

import re
from collections.abc import Iterator

import polib

from lexsel.errors import LexselError
from lexsel.files import StrPath, read_blocks
from lexsel.text.language_codes import pick_language

_SHORTCUT = re.compile(r"[_&](?=\w)")  # Marks a menu item's key, as in E&xit.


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
    is_forward = pick_language(target_lang, [language]) is not None
    if not is_forward and pick_language(source_lang, [language]) is None:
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
            if all(len(_SHORTCUT.findall(side)) == 1 for side in (original, translation)):
                original, translation = _SHORTCUT.sub("", original), _SHORTCUT.sub("", translation)
            yield (original, translation) if is_forward else (translation, original)
