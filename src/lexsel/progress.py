"""How long jobs report where they are."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called on the caller's thread with a stage's name, the work done, and the total if known."""


class Stage:
    """Adds up the work of one stage and reports it, if anyone listens."""

    def __init__(self, progress: Progress | None, name: str, total: int | None = None) -> None:
        self._progress = progress
        self._name = name
        self._total = total
        self._done = 0
        self.advance(0)

    def advance(self, amount: int = 1) -> None:
        self._done += amount
        if self._progress is not None:
            self._progress(self._name, self._done, self._total)
