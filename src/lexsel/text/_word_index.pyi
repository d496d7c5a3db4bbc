from typing import Final

import numpy as np
from numpy.typing import NDArray

from lexsel.text.word_index import WordIndex

UNKNOWN: Final[int]
EDGE: Final[int]

class FormKind:
    CONTENT_WORD: Final[int]
    FUNCTION_WORD: Final[int]
    NUMBER_OR_COMMA: Final[int]
    PUNCTUATION: Final[int]

def units_at(
    word_index: WordIndex, tokens: NDArray[np.int32], positions: NDArray[np.int64]
) -> NDArray[np.int32]: ...
def covering_phrases(word_index: WordIndex, tokens: NDArray[np.int32]) -> NDArray[np.int32]: ...
