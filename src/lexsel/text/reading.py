"""Reads running text and two-file parallel text into corpora."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TypeAlias

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, check_readable, read_blocks
from lexsel.parallel import Item
from lexsel.text._encoder import Encoder
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.corpus import Corpus, CorpusBuilder
from lexsel.text.sentences import Sentences
from lexsel.workspace import Workspace

Sentence: TypeAlias = str | Iterable[str]
"""A string to tokenize, or tokens to take as they are."""

TextSource: TypeAlias = StrPath | Iterable[Sentence | os.PathLike[str]]
"""A file with a sentence a line, or an iterable of sentences and of `Path`s of such files."""

Block: TypeAlias = str | list[Sentence]
"""Lines that each end in a line feed, or a list of sentences."""

SENTENCES_PER_BLOCK = 10_000


@dataclass(frozen=True)
class TextReader:
    """Encodes text in one pass, with the same result on any number of threads or workers.

    With `tokenized`, strings are split at ASCII white space and nowhere else.
    """

    workspace: Workspace = field(default_factory=Workspace)
    encoding: str = ENCODING
    tokenized: bool = False

    def corpus(self, source: TextSource) -> Corpus:
        """The text with its words as written; see `Corpus.folded`."""
        return self.blocks(_blocks(source, self.encoding))

    def words(self, text: TextSource) -> Corpus:
        """The text with its case folded, unless it comes as tokens."""
        is_raw = not self.tokenized
        if not isinstance(text, str | os.PathLike):
            rest = _items(text)
            first = list(islice(rest, 1))
            is_raw &= all(isinstance(item, str | os.PathLike) for item in first)
            text = chain(first, rest)
        corpus = self.corpus(text)
        return corpus.folded(self.workspace) if is_raw else corpus

    def blocks(self, blocks: Iterable[Block]) -> Corpus:
        return self._encode(([block] for block in blocks), sides=1)[0]

    def bitext(self, source: TextSource, target: TextSource) -> tuple[Corpus, Corpus]:
        """Two texts whose sentences translate each other, one for one."""
        names = ["the source text", "the target text"]
        for number, side in enumerate([source, target]):
            if isinstance(side, str | os.PathLike):
                check_readable(side)
                names[number] = os.fspath(side)
        return check_parallel((self.corpus(source), self.corpus(target)), names)

    def pairs(self, pairs: Iterable[Sequence[Sentence]]) -> tuple[Corpus, Corpus]:
        source, target = self._encode(_blocks_of_pairs(pairs), sides=2)
        return source, target

    def _encode(self, blocks: Iterable[list[Block]], sides: int) -> list[Corpus]:
        builders = [CorpusBuilder(self.workspace) for _ in range(sides)]
        stage = self.workspace.stage("Reading")

        def collect(encoded: list[tuple[Sentences, Vocabulary]]) -> None:
            for builder, (text, words) in zip(builders, encoded, strict=True):
                builder.add(text, words)
                stage.advance(len(text.tokens))

        self.workspace.reduce(_encode_sides, self.tokenized, blocks, collect)
        return [builder.build() for builder in builders]


def encode_block(block: Block, tokenized: bool) -> tuple[Sentences, Vocabulary]:
    """The block's sentences, and the words that their ids stand for."""
    encoder = Encoder(tokenized)
    try:
        if isinstance(block, str):
            encoder.add_lines(block)
        else:
            encoder.add_sentences(block)
    except TypeError as error:
        raise LexselError(f"a sentence must be a string or a list of them: {error}") from error
    return Sentences(encoder.tokens(), encoder.offsets()), encoder.vocabulary


def _encode_sides(tokenized: bool, blocks: list[Block]) -> list[tuple[Sentences, Vocabulary]]:
    return [encode_block(block, tokenized) for block in blocks]


def _blocks_of_pairs(pairs: Iterable[Sequence[Sentence]]) -> Iterator[list[Block]]:
    sources: list[Sentence] = []
    targets: list[Sentence] = []
    for number, pair in enumerate(pairs):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise LexselError(f"item {number}: expected a (source, target) pair, not {pair!r:.80}")
        sources.append(_held(pair[0], number))
        targets.append(_held(pair[1], number))
        if len(sources) == SENTENCES_PER_BLOCK:
            yield [sources, targets]
            sources, targets = [], []
    yield [sources, targets]


def _blocks(source: TextSource, encoding: str) -> Iterator[Block]:
    if isinstance(source, str | os.PathLike):
        yield from read_blocks(source, encoding)
        return
    sentences: list[Sentence] = []
    for number, item in enumerate(_items(source)):
        if not isinstance(item, str | list) and isinstance(item, os.PathLike):
            yield from [sentences] if sentences else []
            yield from read_blocks(item, encoding)
            sentences = []
        else:
            sentences.append(_held(item, number))
        if len(sentences) == SENTENCES_PER_BLOCK:
            yield sentences
            sentences = []
    yield sentences


def _items(source: Iterable[Item]) -> Iterator[Item]:
    if not isinstance(source, Iterable):
        raise LexselError(f"text must be a file or an iterable of sentences, not {source!r:.80}")
    is_named = (isinstance(x, str) and "." in x and os.path.isfile(x) for x in source)  # noqa: PTH113
    if isinstance(source, list | tuple) and source and all(is_named):
        raise LexselError(
            f"in a list, a str such as {source[0]!r} is a sentence; give a file as a Path"
        )
    return iter(source)


def _held(sentence: object, number: int) -> Sentence:
    """A copy of tokens, since their iterator may reuse them or move on before they are encoded."""
    if isinstance(sentence, str):
        return sentence
    if type(sentence) is list or (
        isinstance(sentence, Iterable) and not isinstance(sentence, Mapping)
    ):
        return list(sentence)
    raise LexselError(
        f"item {number}: a sentence must be a string or a list of them, not {sentence!r:.80}"
    )


def check_parallel(sides: tuple[Corpus, Corpus], names: Sequence[str]) -> tuple[Corpus, Corpus]:
    """Returns the sides if both have words, in equally many sentences."""
    for name, side in zip(names, sides, strict=True):
        if not len(side.tokens):
            raise LexselError(f"{name} is empty: it has no words")
    if len(sides[0]) != len(sides[1]):
        raise LexselError(
            f"{names[0]} has {len(sides[0]):,} lines but {names[1]} has {len(sides[1]):,}; "
            "parallel text needs one translation for each line"
        )
    return sides
