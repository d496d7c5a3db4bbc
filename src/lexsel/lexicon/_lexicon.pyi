from typing import Final

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon.lexicon import Lexicon

MAX_CANDIDATES: Final[int]
MAX_CHOICES: Final[int]
COST_STEPS_PER_NAT: Final[int]

def find_choices(
    lexicon: Lexicon, units: NDArray[np.int32], targets: NDArray[np.int32]
) -> NDArray[np.int32]: ...
