"""What a user may set about the counting methods."""

from dataclasses import dataclass

from lexsel.context.counts.tables import MAX_SMOOTHING, NEVER_ENOUGH
from lexsel.errors import check_integer, check_number


@dataclass(frozen=True)
class CountOptions:
    """`smoothing` is the prior's weight for each translation seen; 0 gives the bare estimates.

    For `transfer`, two contexts are good substitutes if each was seen `substitute_count` times and
    their translations differ by a total variation of at most `substitute_distance`.
    """

    smoothing: float = 8.0
    substitute_count: int = 20
    substitute_distance: float = 0.1

    def __post_init__(self) -> None:
        check_number("smoothing", self.smoothing, 0, MAX_SMOOTHING)
        check_integer("substitute_count", self.substitute_count, 1, NEVER_ENOUGH)
        check_number("substitute_distance", self.substitute_distance, 0, 1)
