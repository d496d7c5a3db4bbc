"""What differs between the two tasks."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from lexsel.evaluation.semeval.items import Key
from lexsel.text.accents import without_accents


@dataclass(frozen=True)
class Task:
    """`Task()` is the task of 2010. That of 2013 names a language, as in `Task("es")`."""

    language: str | None = None

    def __str__(self) -> str:
        return f"2013 ({self.language})" if self.language else "2010"

    @property
    def max_answers(self) -> int:
        """How many answers the second measure takes."""
        return 5 if self.language else 10

    def identity(self, key: Key) -> Key:
        """What matches an answer to its gold. In 2013 the ids restart for each headword."""
        return key if self.language else Key("", key.id)

    def spell(self, words: Iterable[str]) -> list[str]:
        """The first `max_answers` words that are distinct once they are written like the gold."""
        spelled = (" ".join(word.replace(";", " ").split()) for word in words)
        distinct = dict.fromkeys(spelled if self.language else map(_fold, spelled))
        return list(islice(filter(None, distinct), self.max_answers))


def _fold(word: str) -> str:
    return without_accents(unicodedata.normalize("NFKD", word).lower())
