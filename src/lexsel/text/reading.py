"""Reads running text and two-file parallel text into corpora."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import TypeAlias

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, check_readable, read_blocks
from lexsel.parallel import for_each, thread_count
from lexsel.progress import Progress, Stage
from lexsel.text._encoder import Encoder
from lexsel.text.corpus import Corpus, CorpusBuilder

Sentence: TypeAlias = str | Iterable[str]
"""A string to tokenize, or tokens to take as they are."""

TextSource: TypeAlias = StrPath | Iterable[Sentence | os.PathLike[str]]
"""A file with a sentence a line, or an iterable of sentences and of `Path`s of such files."""

Block: TypeAlias = str | list[Sentence]
"""Lines that each end in a line feed, or a list of sentences."""

SENTENCES_PER_BLOCK = 10_000


def read_corpus(
    source: TextSource,
    *,
    tokenized: bool = False,
    encoding: str = ENCODING,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Corpus:
    """Encodes text in one pass, keeping words as written; see `Corpus.folded`.

    With `tokenized`, strings are split at ASCII white space and nowhere else.
    """
    blocks = _blocks(source, encoding)
    return encode_blocks(blocks, tokenized=tokenized, threads=threads, progress=progress)


def read_words(
    text: TextSource, tokenized: bool, encoding: str, threads: int | None, progress: Progress | None
) -> Corpus:
    """`read_corpus`, with case folded unless the text comes as tokens."""
    is_raw = not tokenized
    if not isinstance(text, str | os.PathLike):
        rest = iter(text)
        first = list(islice(rest, 1))
        is_raw &= all(isinstance(item, str | os.PathLike) for item in first)
        text = chain(first, rest)
    corpus = read_corpus(
        text, tokenized=tokenized, encoding=encoding, threads=threads, progress=progress
    )
    return corpus.folded() if is_raw else corpus


def encode_blocks(
    blocks: Iterable[Block],
    *,
    tokenized: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Corpus:
    """Encodes blocks on threads, with the same result for any number of them."""
    return _encode_sides(([block] for block in blocks), 1, tokenized, threads, progress)[0]


def encode_pairs(
    pairs: Iterable[Sequence[Sentence]],
    *,
    tokenized: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> tuple[Corpus, Corpus]:
    """Encodes both sides of sentence pairs in one pass."""

    def blocks() -> Iterator[list[Block]]:
        rest = iter(pairs)
        while batch := list(islice(rest, SENTENCES_PER_BLOCK)):
            for pair in batch:
                if not isinstance(pair, tuple | list) or len(pair) != 2:
                    raise LexselError(f"expected a (source, target) pair, not {pair!r:.80}")
            yield [list(side) for side in zip(*batch, strict=True)]

    source, target = _encode_sides(blocks(), 2, tokenized, threads, progress)
    return source, target


def _encode_sides(
    blocks: Iterable[list[Block]],
    sides: int,
    tokenized: bool,
    threads: int | None,
    progress: Progress | None,
) -> list[Corpus]:
    builders = [CorpusBuilder() for _ in range(sides)]
    stage = Stage(progress, "Reading")

    def encode(side_blocks: list[Block]) -> list[Encoder]:
        return [_encode_block(block, tokenized) for block in side_blocks]

    def collect(encoders: list[Encoder]) -> None:
        for builder, encoder in zip(builders, encoders, strict=True):
            tokens = encoder.tokens()
            ids = builder.vocabulary.add_all(encoder.vocabulary)
            builder.add_part(ids, tokens, encoder.sentence_ends())
            stage.advance(len(tokens))

    for_each(encode, blocks, thread_count(threads), collect)
    return [builder.build() for builder in builders]


def _encode_block(block: Block, tokenized: bool) -> Encoder:
    encoder = Encoder(tokenized)
    if isinstance(block, str):
        encoder.add_lines(block)
        return encoder
    try:
        encoder.add_sentences(block)
    except TypeError as error:
        raise LexselError(f"a sentence must be a string or a list of them: {error}") from error
    return encoder


def _blocks(source: TextSource, encoding: str) -> Iterator[Block]:
    if isinstance(source, str | os.PathLike):
        yield from read_blocks(source, encoding)
        return
    items = iter(source)
    while batch := list(islice(items, SENTENCES_PER_BLOCK)):
        sentences: list[Sentence] = []
        for item in batch:
            if isinstance(item, str | list) or not isinstance(item, os.PathLike):
                sentences.append(item)
            else:
                yield sentences
                yield from read_blocks(item, encoding)
                sentences = []
        yield sentences


def read_bitext(
    source: TextSource,
    target: TextSource,
    *,
    tokenized: bool = False,
    encoding: str = ENCODING,
    threads: int | None = None,
    progress: Progress | None = None,
) -> tuple[Corpus, Corpus]:
    """Encodes two texts whose sentences translate each other, one for one."""
    names = ["the source text", "the target text"]
    for number, side in enumerate([source, target]):
        if isinstance(side, str | os.PathLike):
            check_readable(side)
            names[number] = os.fspath(side)
    read = partial(
        read_corpus, tokenized=tokenized, encoding=encoding, threads=threads, progress=progress
    )
    return check_parallel((read(source), read(target)), names)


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
