"""Encoded text: what every training stage reads."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.text._encoder import add_counts, renumber
from lexsel.text._tokenizer import fold
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.sentences import RARE_WORD, Sentences
from lexsel.workspace import Workspace


@dataclass(frozen=True)
class Corpus(Sentences):
    """Sentences with their words.

    Ids run from the most frequent word down, with ties in order of arrival, so the words that reach
    a given count are a prefix of the vocabulary.
    """

    vocabulary: Vocabulary
    counts: NDArray[np.int64]

    def sentence(self, index: int) -> list[str]:
        ids = self.tokens[self.offsets[index] : self.offsets[index + 1]]
        return [self.vocabulary[word] for word in ids.tolist()]

    def frequent_words(self, min_count: int) -> int:
        """How many words occur `min_count` times. It is an error if none does."""
        if not len(self.tokens):
            raise LexselError("the text is empty: it has no words")
        if self.counts[0] < min_count:
            raise LexselError(
                f"no word occurs min_count={min_count} times: the most frequent has a count of "
                f"{self.counts[0]}; lower min_count, or give more text"
            )
        return int(np.count_nonzero(self.counts >= max(min_count, 1)))

    def count_where(self, choose: Callable[[Sentences], NDArray[np.bool_]]) -> NDArray[np.int64]:
        """How often each word is among the tokens that `choose` marks in each shard."""
        chosen = (shard.tokens[choose(shard)] for shard in self.shards())
        return count_words(chosen, len(self.vocabulary))

    def folded(self, workspace: Workspace) -> "Corpus":
        """The same sentences with case and normal form folded, as queries fold them."""
        words = Vocabulary()
        return self._merged(words, words.add_all(map(fold, self.vocabulary)), workspace)

    def limited(self, is_kept: NDArray[np.bool_], workspace: Workspace) -> "Corpus":
        """The same sentences with `RARE_WORD` for the words that are not kept."""
        words = self.vocabulary.take(np.flatnonzero(is_kept))
        ids = np.where(is_kept, np.cumsum(is_kept) - 1, words.add(RARE_WORD))
        return self._merged(words, ids.astype(np.int32), workspace)

    def _merged(self, words: Vocabulary, ids: NDArray[np.int32], workspace: Workspace) -> "Corpus":
        """The corpus in which word w has become `words[ids[w]]`, with its ids put in order."""
        counts = np.zeros(len(words), np.int64)
        np.add.at(counts, ids, self.counts)
        order = np.argsort(-counts, kind="stable")
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        ids, tokens = ranks[ids], self.tokens
        if not np.array_equal(ids, np.arange(len(ids))):
            tokens = workspace.join(np.uint32, (renumber(s.tokens, ids) for s in self.shards()))
        return Corpus(tokens, self.offsets, words.take(order), counts[order])


class CorpusBuilder:
    """Joins runs of sentences that each number their words in their own way."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._words = Vocabulary()
        self._tokens = workspace.column(np.uint32)
        self._offsets = workspace.column(np.int64)
        self._offsets.extend(np.zeros(1))

    def add(self, text: Sentences, words: Vocabulary) -> None:
        """Appends sentences whose token t is the word `words[t]`."""
        ids = self._words.add_all(words)
        for shard in text.shards():
            self._offsets.extend(shard.offsets[1:] + len(self._tokens))
            self._tokens.extend(renumber(shard.tokens, ids))

    def build(self) -> Corpus:
        words, text = self._words, Sentences(self._tokens.finish(), self._offsets.finish())
        counts = count_words((shard.tokens for shard in text.shards()), len(words))
        unsorted = Corpus(text.tokens, text.offsets, words, counts)
        return unsorted._merged(words, np.arange(len(words), dtype=np.int32), self._workspace)


def count_words(runs: Iterable[NDArray[np.uint32]], words: int) -> NDArray[np.int64]:
    """How often each word id occurs in some runs of tokens."""
    counts = np.zeros(words, np.int64)
    for tokens in runs:
        add_counts(tokens, counts)
    return counts
