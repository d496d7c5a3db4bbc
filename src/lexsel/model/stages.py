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
        if workspace.folder:
            remove_unfinished(workspace.folder, SUFFIX)

    def key(self, *inputs: object) -> str:
        """Stands for the content of some inputs, whatever their files' names and dates."""
        return _digest((__version__, *inputs)) if self.workspace.folder else ""

    def run(self, name: str, key: str, kind: type[Result], make: Callable[[], Result]) -> Result:
        """What an earlier run made from inputs with this key, or else what `make` gives now."""
        if not self.workspace.folder:
            return make()
        path = self.workspace.folder / f"lexsel-{name}{SUFFIX}"
        if path.exists() and (kept := self._reuse(name, path, key, kind)) is not None:
            return kept
        result = make()
        tree, arrays = flatten(result, name)
        budget = {"memory": self.workspace.memory, "losses": self.workspace.losses}
        FORMAT.save(path, arrays, {"key": key, "result": tree, **budget})
        return result

    def _reuse(self, name: str, path: Path, key: str, kind: type[Result]) -> Result | None:
        try:
            with FORMAT.open(path) as (arrays, stage):
                if stage["key"] != key:
                    reason = "its inputs or settings have changed"
                elif stage["losses"] and stage["memory"] < self.workspace.memory:
                    reason = "there is more memory now"
                else:
                    result: Result = rebuild(kind, stage["result"], arrays)
                    _log.info("reusing the stage '%s' of an earlier run", name)
                    for loss in stage["losses"]:
                        self.workspace.report_loss(loss)
                    return result
        except LexselError as error:
            reason = str(error)
        _log.info("repeating the stage '%s': %s", name, reason)
        return None


def _digest(value: Any) -> str:
    if isinstance(value, Vocabulary):
        value = value.to_array()
    if isinstance(value, np.ndarray):
        return fingerprint(value)
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    text = repr([_digest(item) for item in value] if isinstance(value, tuple) else value)
    return xxh3_128_hexdigest(text.encode())
