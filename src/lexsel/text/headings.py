"""Finds the columns of a table by what people head them with."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lexsel.errors import LexselError
from lexsel.text.accents import without_accents
from lexsel.text.language_codes import base_language, language_names

ABSENT = -1

_QUALIFIER = re.compile(
    r"(-[a-z0-9]{2,4}| \([^()]*\)|"
    r"[ -](term|word|text|sentence|segment|language|translation|equivalent)s?)$"
)
_ALSO_ROW_NUMBERS = {"id", "no"}  # The codes of Indonesian and Norwegian.


@dataclass(frozen=True)
class Columns:
    """What a table must and may hold, in the order that it has without a header."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    headings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a column, the headings that it may have, surest first. By default, just its name."""
    languages: Sequence[str] = ()
    """Of the first columns."""

    @property
    def names(self) -> list[str]:
        return [*self.required, *self.optional]

    def find(self, cells: Sequence[str]) -> list[int] | None:
        """Each column's place or ABSENT, if these cells are a header."""
        matches = [_best_places(cells, self.headings.get(name, [name])) for name in self.names]
        required = matches[: len(self.required)]
        if not all(required) or len({places[0] for places in required}) < len(required):
            return None
        for name, places in zip(self.required, required, strict=True):
            if places[1:]:
                rivals = " and ".join(repr(cells[place]) for place in places)
                raise LexselError(f"{rivals} could both be the column {name}; rename one")
        return [places[0] if places else ABSENT for places in matches]

    def check_order(self, cells: Sequence[str]) -> None:
        """Refuses a first row that is no known header, yet names a language out of its place."""
        found = [_best_places(cells, language_names(language)) for language in self.languages]
        for usual_place, places in enumerate(found):
            # A language's name on both sides is an entry of a glossary, as in "English, inglés".
            if len(places) == 1 and places != [usual_place] and found.count(places) == 1:
                raise LexselError(
                    f"{cells[places[0]]!r} seems to head a column, but the other headings are "
                    f"unknown; call the columns {' and '.join(self.required)}"
                )


def bilingual(source_lang: str, target_lang: str, **optional: Sequence[str]) -> Columns:
    """The columns source and target, and others with their further headings."""
    headings = {
        "source": _headings(source_lang, ["source", "src", "original", "term", "word"]),
        "target": _headings(target_lang, ["target", "tgt", "translation"]),
    }
    headings |= {name: [name, *others] for name, others in optional.items()}
    return Columns(["source", "target"], list(optional), headings, [source_lang, target_lang])


def _headings(tag: str, general: list[str]) -> list[str]:
    """A language is surer than "source", which may be where a term comes from."""
    code = base_language(tag)
    headings = [tag, *language_names(tag), code, *general]
    return sorted(dict.fromkeys(headings), key=_ALSO_ROW_NUMBERS.__contains__)


def _best_places(cells: Sequence[str], headings: Sequence[str]) -> list[int]:
    """The cells with the surest heading that any has. A region or a word like "term" may follow."""
    exact = list(map(_plain, cells))
    bare = [_QUALIFIER.sub("", cell) for cell in exact]
    for heading in map(_plain, headings):
        for spellings in exact, bare:
            if heading in spellings:
                return [place for place, cell in enumerate(spellings) if cell == heading]
    return []


def _plain(heading: str) -> str:
    return without_accents(heading.strip().strip('"').strip().casefold()).replace("_", "-")
