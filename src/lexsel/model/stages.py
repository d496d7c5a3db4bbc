"""Keeps the result of each stage of training in the work folder, for a later run to take up."""

import logging
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from xxhash import xxh3_128_hexdigest

from lexsel import __version__
from lexsel.errors import LexselError
from lexsel.files import remove_unfinished
from lexsel.model.trees import flatten, rebuild
from lexsel.storage import Format, fingerprint
from lexsel.text._vocabulary import Vocabulary
from lexsel.workspace import Workspace

FORMAT = Format("stage", version=1)
SUFFIX = ".stage"

Result = TypeVar("Result")

_log = logging.getLogger("lexsel")


class Stages:
    """Without a work folder, nothing is kept and nothing is hashed."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._checksums: dict[str, str] = {}
        if workspace.folder:
            remove_unfinished(workspace.folder, SUFFIX)

    def key(self, *inputs: object) -> str:
        """Stands for the content of some inputs, whatever their files' names and dates."""
        return _digest((__version__, *inputs)) if self.workspace.folder else ""

    def checksum(self, name: str) -> str:
        """Stands for a finished stage, in the key of one that builds on it."""
        return self._checksums.get(name, "")

    def run(self, name: str, key: str, kind: type[Result], make: Callable[[], Result]) -> Result:
        """What an earlier run made from inputs with this key, or else what `make` gives now."""
        if not self.workspace.folder:
            return make()
        path = self.workspace.folder / f"lexsel-{name}{SUFFIX}"
        if path.exists():
            try:
                result = self._load(name, path, key, kind)
            except LexselError as error:
                _log.info("repeating the stage '%s': %s", name, error)
            else:
                _log.info("reusing the stage '%s' of an earlier run", name)
                return result
        self._save(name, path, key, make())
        return self._load(name, path, key, kind)  # Mapped, which frees memory and spilled arrays.

    def _save(self, name: str, path: Path, key: str, result: object) -> None:
        tree, arrays = flatten(result, name)
        budget = {"memory": self.workspace.memory, "losses": self.workspace.losses}
        FORMAT.save(path, arrays, {"key": key, "result": tree, **budget})

    def _load(self, name: str, path: Path, key: str, kind: type[Result]) -> Result:
        with FORMAT.open(path) as (arrays, stage):
            is_changed = stage["key"] != key
            has_more_room = stage["losses"] and stage["memory"] < self.workspace.memory
            if not is_changed and not has_more_room:
                result: Result = rebuild(kind, stage["result"], arrays)
                self._checksums[name] = arrays.origin.checksum
                for loss in stage["losses"]:
                    self.workspace.report_loss(loss)
                return result
        raise LexselError(
            "its inputs or settings have changed" if is_changed else "there is more memory now"
        )


def _digest(value: Any) -> str:
    if isinstance(value, Vocabulary):
        value = value.to_array()
    if isinstance(value, np.ndarray):
        return fingerprint(value)
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    text = repr([_digest(item) for item in value] if isinstance(value, tuple) else value)
    return xxh3_128_hexdigest(text.encode())
