"""Finds the words that lean on the next one, as articles and prepositions do, from text alone."""

import numpy as np
from numpy.typing import NDArray

from lexsel.text._encoder import count
from lexsel.text.corpus import Corpus

LEAST_SHARE_OF_TEXT = 0.001
# A proclitic closes a clause at most this often, as a share of how often an average word does.
MOST_CLOSINGS = 0.1
PRIOR_WORDS = 5


def find_proclitics(corpus: Corpus) -> NDArray[np.bool_]:
    """Whether each word is frequent, and all but never comes before punctuation or a line's end.

    It must also open clauses more often than it closes them, which postpositions do not.
    """
    is_word = np.array([any(map(str.isalnum, word)) for word in corpus.vocabulary], bool)
    is_break = ~is_word[corpus.tokens]
    opens, closes = np.append(True, is_break), np.append(is_break, True)
    opens[corpus.offsets] = closes[corpus.offsets] = True
    openings = count(corpus.tokens[opens[:-1]], len(is_word))
    closings = count(corpus.tokens[closes[1:]], len(is_word))

    usual = closings[is_word].sum() / max(corpus.counts[is_word].sum(), 1)
    rate = (closings + PRIOR_WORDS * usual) / (corpus.counts + PRIOR_WORDS)
    is_frequent = corpus.counts > LEAST_SHARE_OF_TEXT * len(corpus.tokens)
    found: NDArray[np.bool_] = is_word & is_frequent & (rate < MOST_CLOSINGS * usual)
    return found & (openings > closings)
