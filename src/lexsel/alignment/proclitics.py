"""Finds the words that lean on the next one, as articles and prepositions do, from text alone."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexsel.text.corpus import Corpus
from lexsel.text.sentences import Sentences

LEAST_SHARE_OF_TEXT = 0.001
# A proclitic closes a clause at most this often, as a share of how often an average word does.
MOST_CLOSINGS = 0.1
PRIOR_WORDS = 5


def find_proclitics(corpus: Corpus) -> NDArray[np.bool_]:
    """Whether each word is frequent, and all but never comes before punctuation or a line's end.

    It must also open clauses more often than it closes them, which postpositions do not.
    """
    is_word = np.array([any(map(str.isalnum, word)) for word in corpus.vocabulary], bool)

    def is_beside_break(shard: Sentences, side: int) -> NDArray[np.bool_]:
        """For each token, whether a break comes just before it (0) or just after it (1)."""
        gaps = np.insert(~is_word[shard.tokens], side * len(shard.tokens), True)
        gaps[shard.offsets] = True
        return gaps[side : side + len(shard.tokens)]

    openings, closings = (corpus.count_where(partial(is_beside_break, side=n)) for n in (0, 1))
    usual = closings[is_word].sum() / max(corpus.counts[is_word].sum(), 1)
    rate = (closings + PRIOR_WORDS * usual) / (corpus.counts + PRIOR_WORDS)
    is_frequent = corpus.counts > LEAST_SHARE_OF_TEXT * len(corpus.tokens)
    found: NDArray[np.bool_] = is_word & is_frequent & (rate < MOST_CLOSINGS * usual)
    return found & (openings > closings)
