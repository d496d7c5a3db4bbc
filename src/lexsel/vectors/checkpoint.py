"""Saves training after each epoch, and takes it up again."""

from dataclasses import asdict
from pathlib import Path

from xxhash import xxh3_64

from lexsel.errors import LexselError
from lexsel.files import StrPath
from lexsel.storage import Format, require
from lexsel.text.corpus import Corpus
from lexsel.vectors.settings import Settings
from lexsel.vectors.trainer import Trainer

FORMAT = Format("checkpoint", 1)


class Checkpoint:
    """A file that belongs to one corpus and one set of settings."""

    def __init__(self, path: StrPath, corpus: Corpus, settings: Settings) -> None:
        digest = xxh3_64()
        for array in (corpus.vocabulary.to_array(), corpus.tokens, corpus.offsets):
            digest.update(array.data)
        self._path = path
        self._run = asdict(settings) | {"corpus": digest.hexdigest()}

    def save(self, trainer: Trainer, losses: list[float]) -> None:
        FORMAT.save(self._path, trainer.state, {"run": self._run, "losses": losses})

    def restore(self, trainer: Trainer) -> list[float]:
        """Puts the trainer where the saved run was, if any, and returns the losses until then."""
        if not Path(self._path).exists():
            return []
        with FORMAT.open(self._path) as (arrays, metadata):
            run = metadata["run"]
            changed = [name for name, value in self._run.items() if run[name] != value]
            if not changed:
                for name, array in trainer.state.items():
                    require(arrays[name].shape == array.shape, f"its {name} have the wrong shape")
                    array[...] = arrays[name]
                return [float(loss) for loss in metadata["losses"]]
        changes = ", ".join(f"{name} {run[name]}, not {self._run[name]}" for name in changed)
        raise LexselError(
            f"{self._path} is the checkpoint of another run ({changes}); "
            "repeat that run's input and settings, or name another checkpoint"
        )
