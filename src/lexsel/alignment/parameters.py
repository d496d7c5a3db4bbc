"""Everything that the aligner learns, as flat arrays."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import JUMPS
from lexsel.storage import Arrays, require, require_indices, require_offsets

UNIT = np.dtype([(name, np.float32) for name in ("weight", "backoff", "rarity", "null", "lean")])


@dataclass(frozen=True)
class Parameters:
    """Both directions' translation and jump probabilities.

    At each level, P(f | e) = count(e, f) * weight(e) + backoff(e) * P(f | e at the next level).
    The trellis holds P(f | e) / P(f), which leaves the posteriors alone and lets levels add up.
    """

    units: NDArray[Any]
    """A `UNIT` for each. `rarity` is 1 / P(unit), `null` is the weight of having no partner, and
    `lean` is 1 for a proclitic."""

    row_starts: NDArray[np.int64]
    partners: NDArray[np.uint32]
    counts: NDArray[np.float32]
    """A sparse matrix of discounted counts, each filed once: in the row of its rarer unit."""

    jumps_after: NDArray[np.float32]
    """P(jump | the word before). A frequent word's row is its unit, rows 0 and 1 are the
    boundaries', and the last two serve all other words."""

    jumps_into: NDArray[np.float32]
    """P(jump | the word that it explains) / P(jump), in the same rows."""

    def owners(self) -> NDArray[np.int64]:
        """The row of each count."""
        return np.repeat(np.arange(len(self.units)), np.diff(self.row_starts))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return vars(self) | {"units": self.units.view(np.float32)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, unit_limit: int) -> "Parameters":
        stored = {field.name: arrays[field.name] for field in fields(cls)}
        stored["units"] = stored["units"].view(UNIT)
        parameters = cls(**stored)
        parameters._check(unit_limit)
        return parameters

    def _check(self, unit_limit: int) -> None:
        """Rejects stored arrays that native code could not safely read."""
        require(self.units.shape == (unit_limit,), "its units do not fit its words")
        require(self.partners.shape == self.counts.shape, "its counts do not fit its pairs")
        require_offsets("rows", self.row_starts, unit_limit, len(self.partners))
        require_indices("partners", self.partners, unit_limit)
        owners = self.owners()
        require(np.all((owners ^ self.partners) & 1), "a pair has both words on one side")
        require(np.all(np.diff(owners * unit_limit + self.partners) > 0), "a pair is out of order")

        classes, kinds = self.jumps_after.shape
        is_whole = classes >= 2 and classes % 2 == 0 and kinds == JUMPS
        require(is_whole and self.jumps_into.shape == (classes, kinds), "its jumps are misshapen")
        for weights in (
            self.units.view(np.float32),
            self.counts,
            self.jumps_after,
            self.jumps_into,
        ):
            require(np.all((weights >= 0) & np.isfinite(weights)), "a weight is out of range")
