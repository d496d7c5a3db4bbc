"""Reads each link as a pair of a source unit and an *ending*, and counts those pairs.

An ending is the linked form of the target language, or the phrase around it if a dictionary lists
that for the source word. Only the distinct pairs are then turned into targets, which is slow.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon.linked_text import LinkedShard, LinkedText
from lexsel.lexicon.priors import LinkCounts
from lexsel.lexicon.targets import Targets
from lexsel.tally import Tally, count_keys
from lexsel.text._word_index import UNKNOWN, FormKind, covering_phrases, units_at
from lexsel.text.word_index import WordIndex, frame
from lexsel.workspace import Workspace


@dataclass(frozen=True)
class Lookup:
    """Maps sorted keys to numbers, and all other keys to UNKNOWN."""

    keys: NDArray[np.int64]
    values: NDArray[np.int32]

    def __getitem__(self, keys: NDArray[np.int64]) -> NDArray[np.int32]:
        if not len(self.keys):
            return np.full(len(keys), UNKNOWN, np.int32)
        distinct, inverse = np.unique(
            keys, return_inverse=True
        )  # In order, searches hit the cache.
        places = np.searchsorted(self.keys[:-1], distinct)
        return np.where(self.keys[places] == distinct, self.values[places], UNKNOWN)[inverse]


class ReadLinks(NamedTuple):
    tokens: NDArray[np.int32]  # The framed source text.
    positions: NDArray[np.int64]
    pairs: NDArray[np.int64]  # unit * ending_count + ending


@dataclass(frozen=True)
class LinkReader:
    """All that a worker needs to read links. Endings number the forms, and then the targets."""

    source: WordIndex
    target: WordIndex
    source_tokens: NDArray[np.int32]
    target_tokens: NDArray[np.int32]
    phrase_targets: Lookup  # By source entry << 32 | target phrase.
    ending_count: int
    corpus_count: int

    @classmethod
    def of(cls, text: LinkedText, source: WordIndex, targets: Targets) -> "LinkReader":
        target, phrases = targets.index_text(text.target)
        keys = np.array([entry << 32 | phrase for entry, phrase in phrases], np.int64)
        return cls(
            source,
            target,
            source.tokens_of(text.source.vocabulary),
            target.tokens_of(text.target.vocabulary),
            Lookup(keys, np.array(list(phrases.values()), np.int32)),
            len(target.forms) + len(targets.keys),
            len(text.corpus_ends),
        )

    def read(self, shard: LinkedShard) -> ReadLinks:
        """The links between known words, but for those that start at a number or a sign."""
        tokens = frame(shard.source, self.source_tokens)
        translation = frame(shard.target, self.target_tokens)
        positions, ends = shard.framed_links()
        words = tokens[positions]
        is_word = (words >= 0) & (self.source.kinds[words >> 1] <= FormKind.FUNCTION_WORD)
        kept = np.flatnonzero(is_word & (translation[ends] >= 0))
        positions, ends = positions[kept], ends[kept]
        units, endings = units_at(self.source, tokens, positions), translation[ends] >> 1

        covering = covering_phrases(self.target, translation)[ends]
        inside = np.flatnonzero(covering != UNKNOWN)
        entries = self.source.unit_entries()[units[inside]].astype(np.int64)
        listed = self.phrase_targets[entries << 32 | covering[inside]]
        endings[inside[listed >= 0]] = len(self.target.forms) + listed[listed >= 0]
        return ReadLinks(tokens, positions, units.astype(np.int64) * self.ending_count + endings)

    def count(self, shard: LinkedShard) -> tuple[int, NDArray[Any]]:
        pairs = self.read(shard).pairs
        return len(shard.source), count_keys(pairs * self.corpus_count + shard.corpus)


def count_links(
    text: LinkedText, reader: LinkReader, targets: Targets, workspace: Workspace
) -> tuple[LinkCounts, Lookup]:
    """The links by unit, target and corpus; and the target of each pair."""
    tally, stage = Tally("links", workspace), workspace.stage("Counting links", len(text.source))

    def collect(result: tuple[int, NDArray[Any]]) -> None:
        tally.add(result[1])
        stage.advance(result[0])

    workspace.reduce(LinkReader.count, reader, text.shards(), collect)
    keys, counts = tally.drain_sorted()
    workspace.stage("Choosing candidates")
    pairs, rows = np.unique(keys // reader.corpus_count, return_inverse=True)
    units, endings = np.divmod(pairs, reader.ending_count)
    linked = (endings - len(reader.target.forms)).astype(np.int32)
    lone = linked < 0
    linked[lone] = targets.resolve(
        reader.source, reader.target, units[lone], endings[lone], np.bincount(rows, counts)[lone]
    )
    links = LinkCounts.merged(units[rows], linked[rows], keys % reader.corpus_count, counts)
    return links, Lookup(pairs, linked)
