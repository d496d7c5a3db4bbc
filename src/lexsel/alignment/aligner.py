"""The aligner's public face: `align` and `Aligner`."""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from lexsel.alignment._lattice import MAX_LENGTH, Lattice, Tables, Text
from lexsel.alignment.bitext import Bitext
from lexsel.alignment.decoding import METHOD, THRESHOLD, LinkRule, decode
from lexsel.alignment.export import write_word_pairs
from lexsel.alignment.forms import Forms, as_words
from lexsel.alignment.links import Links
from lexsel.alignment.parameters import Parameters
from lexsel.alignment.training import align_corpora, fit
from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath
from lexsel.progress import Progress
from lexsel.storage import Format, Origin, reopen
from lexsel.text._tokenizer import fold
from lexsel.text.corpus import Corpus
from lexsel.text.joined import read_joined
from lexsel.text.reading import Sentence, TextReader, TextSource, encode_block
from lexsel.workspace import Workspace

if TYPE_CHECKING:
    from distributed import Client

FORMAT = Format("aligner", 1)
REMEMBERED_WORDS = 50_000

_FIRST_PAIR = np.zeros(1, np.int64)


def align(
    source: TextSource,
    target: TextSource | None = None,
    *,
    tokenized: bool = True,
    method: str = METHOD,
    threshold: float = THRESHOLD,
    attach: bool = True,
    encoding: str = ENCODING,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: StrPath | None = None,
    client: "Client | None" = None,
    progress: Progress | None = None,
) -> Links:
    """Trains on parallel text and returns its links: `links[n]` is `[(i, j), ...]`.

    Give two files or iterables of sentences, or one file of `source ||| target`. Positions count
    the words between white space, or with `tokenized=False` the tokens of lexsel's tokenizer.
    With `attach`, an article or preposition that has no counterpart shares the next word's links.
    """
    rule = LinkRule(method, threshold, attach)
    workspace = Workspace(threads, memory, work_dir, client, progress)
    sides = _read_folded(source, target, TextReader(workspace, encoding, tokenized))
    return align_corpora(*sides, workspace, rule)


class Aligner:
    """A trained aligner, from `train` or `load`. Threads may share one."""

    origin: Origin | None = None

    def __init__(self, forms: tuple[Forms, Forms], parameters: Parameters, tokenized: bool) -> None:
        self.tokenized = tokenized
        self._forms = forms
        self._parameters = parameters
        self._tables = Tables(parameters)
        self._describers = [_remembering(side.describer()) for side in forms]

    @classmethod
    def train(
        cls,
        source: TextSource,
        target: TextSource | None = None,
        *,
        tokenized: bool = True,
        encoding: str = ENCODING,
        threads: int | None = None,
        memory: int | str | None = None,
        work_dir: StrPath | None = None,
        client: "Client | None" = None,
        progress: Progress | None = None,
    ) -> "Aligner":
        """Trains on text given as for `lexsel.align`. Later text is split in the same way."""
        workspace = Workspace(threads, memory, work_dir, client, progress)
        sides = _read_folded(source, target, TextReader(workspace, encoding, tokenized))
        return cls.from_corpora(sides, tokenized, workspace)

    @classmethod
    def from_corpora(
        cls, sides: tuple[Corpus, Corpus], tokenized: bool, workspace: Workspace
    ) -> "Aligner":
        """Trains on text that is already encoded and folded."""
        forms = Forms(0), Forms(1)
        words = forms[0].learn(sides[0].vocabulary), forms[1].learn(sides[1].vocabulary)
        return cls(forms, fit(*sides, words, workspace), tokenized)

    def align(
        self,
        source: Sentence,
        target: Sentence,
        *,
        method: str = METHOD,
        threshold: float = THRESHOLD,
        attach: bool = True,
    ) -> list[tuple[int, int]]:
        """The links of one sentence pair, each side a string or a list of words."""
        return list(
            self.probabilities(source, target, method=method, threshold=threshold, attach=attach)
        )

    def probabilities(
        self,
        source: Sentence,
        target: Sentence,
        *,
        method: str = METHOD,
        threshold: float = THRESHOLD,
        attach: bool = True,
    ) -> dict[tuple[int, int], float]:
        """The links that `align` gives, each with its probability."""
        rule = LinkRule(method, threshold, attach)
        source_text, source_length = self._encode(source, side=0)
        target_text, target_length = self._encode(target, side=1)
        if not source_length or not target_length:
            return {}
        lattice = Lattice(self._tables, source_text, target_text, max(source_length, target_length))
        links, _ = rule.apply(lattice, _FIRST_PAIR)
        return {(i, j): probability for i, j, probability in links.tolist()}

    def align_all(
        self,
        source: TextSource,
        target: TextSource | None = None,
        *,
        method: str = METHOD,
        threshold: float = THRESHOLD,
        attach: bool = True,
        encoding: str = ENCODING,
        threads: int | None = None,
        memory: int | str | None = None,
        work_dir: StrPath | None = None,
        client: "Client | None" = None,
        progress: Progress | None = None,
    ) -> Links:
        """The links of text given as for `lexsel.align`, with no further training."""
        rule = LinkRule(method, threshold, attach)
        workspace = Workspace(threads, memory, work_dir, client, progress)
        sides = _read_folded(source, target, TextReader(workspace, encoding, self.tokenized))
        return self.align_corpora(sides, rule, workspace)

    def align_corpora(
        self, sides: tuple[Corpus, Corpus], rule: LinkRule, workspace: Workspace
    ) -> Links:
        """The links of text that is already encoded and folded."""
        source, target = (self._forms[n].describe(sides[n].vocabulary) for n in (0, 1))
        return decode(self._parameters, (source, target), Bitext(*sides), rule, workspace)

    def write_lexicon(self, path: StrPath) -> None:
        """Writes the word pairs as TSV, with their counts and both translation probabilities."""
        write_word_pairs(path, self._forms, self._parameters)

    def save(self, path: StrPath) -> None:
        arrays = self._parameters.to_arrays() | self._forms[0].to_arrays()
        FORMAT.save(path, arrays | self._forms[1].to_arrays(), {"tokenized": self.tokenized})

    @classmethod
    def load(cls, path: StrPath) -> "Aligner":
        with FORMAT.open(path) as (arrays, metadata):
            forms = (Forms.from_arrays(0, arrays), Forms.from_arrays(1, arrays))
            parameters = Parameters.from_arrays(arrays, max(side.unit_limit() for side in forms))
            aligner = cls(forms, parameters, bool(metadata["tokenized"]))
        aligner.origin = arrays.origin
        return aligner

    def __reduce__(self) -> tuple[Any, ...]:
        if self.origin and self.origin.is_unchanged():
            return reopen, (Aligner.load, self.origin)
        return Aligner, (self._forms, self._parameters, self.tokenized)

    def _encode(self, sentence: Sentence, side: int) -> tuple[Text, int]:
        text, words = encode_block([sentence], self.tokenized)
        length = len(text.tokens)
        if length > MAX_LENGTH:
            raise LexselError(f"a sentence may have {MAX_LENGTH:,} words, not {length:,}; split it")
        return Text(as_words(map(self._describers[side], words)), text.tokens, text.offsets), length


def _remembering(describe: Callable[[str], bytes]) -> Callable[[str], bytes]:
    """Describing its words afresh would be most of the time for one pair."""
    return lru_cache(REMEMBERED_WORDS)(lambda word: describe(fold(word)))


def read_parallel(
    source: TextSource, target: TextSource | None, reader: TextReader
) -> tuple[Corpus, Corpus]:
    """Encodes two texts, or one file of `source ||| target`."""
    if target is not None:
        return reader.bitext(source, target)
    if isinstance(source, str | os.PathLike):
        return read_joined(source, reader)
    raise LexselError("give the target sentences too, or one file of 'source ||| target'")


def folded(sides: tuple[Corpus, Corpus], workspace: Workspace) -> tuple[Corpus, Corpus]:
    return sides[0].folded(workspace), sides[1].folded(workspace)


def _read_folded(
    source: TextSource, target: TextSource | None, reader: TextReader
) -> tuple[Corpus, Corpus]:
    return folded(read_parallel(source, target, reader), reader.workspace)
