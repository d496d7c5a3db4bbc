"""Reads the zip files in which OPUS distributes plain parallel text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from lexsel.errors import LexselError
from lexsel.files import StrPath, decode_blocks, explaining_damage
from lexsel.text.language_codes import pick_language


@contextmanager
def open_archive(
    path: StrPath, source_lang: str, target_lang: str, encoding: str
) -> Iterator[list[tuple[str, Iterator[str]]]]:
    """Yields the name and the blocks of lines of each side. Nothing is unpacked to disk."""
    try:
        with ZipFile(path) as archive:
            members = [_member(path, archive, lang) for lang in (source_lang, target_lang)]
            if members[0] == members[1]:
                raise LexselError(f"{path} holds only {members[0]} for both languages")
            yield [(f"{path}:{name}", _blocks(path, archive, name, encoding)) for name in members]
    except (BadZipFile, NotImplementedError, RuntimeError) as error:  # Or it needs a password.
        raise LexselError(f"{path} cannot be read as a zip file: {error}") from None


def _member(path: StrPath, archive: ZipFile, language: str) -> str:
    """The file whose name ends in the language, as in Books.en-es.es."""
    by_suffix: dict[str, list[str]] = {}
    for name in archive.namelist():
        if not PurePosixPath(name).name.startswith("."):  # macOS adds a hidden twin of each file.
            by_suffix.setdefault(PurePosixPath(name).suffix[1:], []).append(name)
    matches = by_suffix.get(pick_language(language, by_suffix) or "?", [])
    if len(matches) != 1:
        raise LexselError(
            f"{path} should hold one file whose name ends in .{language}, as OPUS's Moses format "
            f"does, but holds {len(matches)} among: {', '.join(archive.namelist()[:10])}"
        )
    return matches[0]


def _blocks(path: StrPath, archive: ZipFile, member: str, encoding: str) -> Iterator[str]:
    with archive.open(member) as stream, explaining_damage(path):
        yield from decode_blocks(stream.read, f"{path}:{member}", encoding)
