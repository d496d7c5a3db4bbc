"""Encoded text: what every training stage reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.text import _encoder
from lexsel.text._tokenizer import fold
from lexsel.text._vocabulary import Vocabulary


@dataclass(frozen=True)
class Corpus:
    """Sentences as word ids. Sentence n is `tokens[offsets[n]:offsets[n + 1]]`.

    Ids run from the most frequent word down, with ties in order of arrival, so the words that reach
    a given count are a prefix of the vocabulary.
    """

    vocabulary: Vocabulary
    counts: NDArray[np.int64]
    tokens: NDArray[np.uint32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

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

    def map_words(self, rewrite: Callable[[str], str]) -> "Corpus":
        """The same sentences with each word rewritten; words that become equal are merged."""
        builder = CorpusBuilder()
        ids = builder.vocabulary.add_all(map(rewrite, self.vocabulary))
        builder.add_part(ids, self.tokens, self.offsets[1:])
        return builder.build()

    def folded(self) -> "Corpus":
        """The same sentences with case and normal form folded, as queries fold them."""
        return self.map_words(fold)


class CorpusBuilder:
    """Joins runs of sentences that each number their words in their own way."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self._parts: list[tuple[NDArray[np.int32], NDArray[np.uint32]]] = []
        self._offsets = [np.zeros(1, np.int64)]
        self._token_count = 0

    def add_part(
        self, ids: NDArray[np.int32], tokens: NDArray[np.uint32], sentence_ends: NDArray[np.int64]
    ) -> None:
        """Appends sentences whose token t is the word `self.vocabulary[ids[t]]`."""
        self._parts.append((ids, tokens))
        self._offsets.append(sentence_ends + self._token_count)
        self._token_count += len(tokens)

    def build(self) -> Corpus:
        counts = np.zeros(len(self.vocabulary), np.int64)
        for ids, tokens in self._parts:
            np.add.at(counts, ids, _encoder.count(tokens, len(ids)))
        order = np.argsort(-counts, kind="stable")
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))

        joined = np.empty(self._token_count, np.uint32)
        end = len(joined)
        while self._parts:  # Each part is freed once copied, so the text is never held twice.
            ids, tokens = self._parts.pop()
            _encoder.renumber(tokens, rank[ids], joined[end - len(tokens) : end])
            end -= len(tokens)
        offsets = np.concatenate(self._offsets)
        return Corpus(self.vocabulary.take(order), counts[order], joined, offsets)


def concatenate(corpora: Sequence[Corpus]) -> Corpus:
    """One corpus with the sentences of all, in order."""
    builder = CorpusBuilder()
    for corpus in corpora:
        ids = builder.vocabulary.add_all(corpus.vocabulary)
        builder.add_part(ids, corpus.tokens, corpus.offsets[1:])
    return builder.build()
