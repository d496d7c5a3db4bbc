from typing import Final

from lexsel.context.tables import Scorer

NO_ROW: Final[int]
MAX_DIM: Final[int]
MAX_REACH: Final[int]

class Tables:
    def __init__(self, scorer: Scorer) -> None: ...
