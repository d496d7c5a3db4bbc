"""Parallel text in which each source word has at most one partner."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment.links import Links
from lexsel.text.corpus import Corpus
from lexsel.text.sentences import Sentences
from lexsel.workspace import Workspace

# A mean posterior above one half needs both directions of the aligner to back the link.
LEAST_LINK_PROBABILITY = 0.55
NO_PARTNER = 0xFFFF


@dataclass(frozen=True)
class LinkedShard:
    source: Sentences
    target: Sentences
    partners: NDArray[np.uint16]
    corpus: int

    def framed_links(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where `frame` puts the source word and the target word of each link."""
        words = np.flatnonzero(self.partners != NO_PARTNER)
        sentences = np.repeat(np.arange(len(self.source)), self.source.lengths())[words]
        partners = self.target.offsets[sentences] + self.partners[words]
        return words + sentences + 1, partners + sentences + 1


@dataclass(frozen=True)
class LinkedText:
    """Several corpora end to end, with words as written."""

    source: Corpus
    target: Corpus
    partners: NDArray[np.uint16]  # For each source token, a position in its target sentence.
    corpus_ends: tuple[int, ...]
    corpus_weights: NDArray[np.float64]

    def shards(self) -> Iterator[LinkedShard]:
        """Each lies within one corpus."""
        cuts = {start for start, _ in self.source.shard_spans()}.union(self.corpus_ends)
        for start, stop in pairwise(sorted(cuts)):
            yield LinkedShard(
                self.source.part(start, stop),
                self.target.part(start, stop),
                self.partners[self.source.offsets[start] : self.source.offsets[stop]],
                bisect_right(self.corpus_ends, start),
            )


def surest_partners(source: Sentences, links: Links, workspace: Workspace) -> NDArray[np.uint16]:
    """For each source token, the target position of its surest link, or `NO_PARTNER`."""

    def partners_in(start: int, stop: int) -> NDArray[np.uint16]:
        shard, offsets = source.part(start, stop), links.offsets[start : stop + 1]
        own = slice(offsets[0], offsets[-1])
        words = np.repeat(shard.offsets[:-1], np.diff(offsets)) + links.source[own]
        probability = np.ascontiguousarray(links.probability[own])
        best = np.full(len(shard.tokens), LEAST_LINK_PROBABILITY, np.float32)
        np.maximum.at(best, words, probability)
        is_best = probability == best[words]
        partners = np.full(len(shard.tokens), NO_PARTNER, np.uint16)
        np.minimum.at(partners, words[is_best], links.target[own][is_best])
        return partners

    return workspace.join(np.uint16, (partners_in(*span) for span in source.shard_spans()))
