"""The aligner's public face: `align` and `Aligner`."""

import os
from functools import partial

import numpy as np

from lexsel.alignment._lattice import MAX_LENGTH, Lattice, Tables, Text
from lexsel.alignment.bitext import Bitext, Side
from lexsel.alignment.decoding import METHOD, THRESHOLD, LinkRule, decode
from lexsel.alignment.export import write_word_pairs
from lexsel.alignment.forms import Forms
from lexsel.alignment.links import Links
from lexsel.alignment.parameters import Parameters
from lexsel.alignment.training import align_corpora, fit, learn_forms
from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath
from lexsel.parallel import thread_count
from lexsel.progress import Progress
from lexsel.storage import Format
from lexsel.text._encoder import Encoder
from lexsel.text._tokenizer import fold
from lexsel.text.corpus import Corpus
from lexsel.text.joined import read_joined
from lexsel.text.reading import Sentence, TextSource, read_bitext

FORMAT = Format("aligner", 1)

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
    progress: Progress | None = None,
) -> Links:
    """Trains on parallel text and returns its links: `links[n]` is `[(i, j), ...]`.

    Give two files or iterables of sentences, or one file of `source ||| target`. Positions count
    the words between white space, or with `tokenized=False` the tokens of lexsel's tokenizer.
    With `attach`, an article or preposition that has no counterpart shares the next word's links.
    """
    rule = LinkRule(method, threshold, attach)
    corpora = folded(read_parallel(source, target, tokenized, encoding, threads, progress))
    return align_corpora(*corpora, rule=rule, threads=threads, progress=progress)


class Aligner:
    """A trained aligner, from `train` or `load`. Threads may share one."""

    def __init__(self, forms: tuple[Forms, Forms], parameters: Parameters, tokenized: bool) -> None:
        self.tokenized = tokenized
        self._forms = forms
        self._parameters = parameters
        self._tables = Tables(parameters)

    @classmethod
    def train(
        cls,
        source: TextSource,
        target: TextSource | None = None,
        *,
        tokenized: bool = True,
        encoding: str = ENCODING,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> "Aligner":
        """Trains on text given as for `lexsel.align`. Later text is split in the same way."""
        corpora = folded(read_parallel(source, target, tokenized, encoding, threads, progress))
        return cls.from_corpora(*corpora, tokenized, threads, progress)

    @classmethod
    def from_corpora(
        cls,
        source: Corpus,
        target: Corpus,
        tokenized: bool,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> "Aligner":
        """Trains on text that is already encoded and folded."""
        forms, bitext = learn_forms(source, target)
        return cls(forms, fit(bitext, thread_count(threads), progress), tokenized)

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
        source_text, source_length = self._encode(source, self._forms[0])
        target_text, target_length = self._encode(target, self._forms[1])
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
        progress: Progress | None = None,
    ) -> Links:
        """The links of text given as for `lexsel.align`, with no further training."""
        rule = LinkRule(method, threshold, attach)
        corpora = folded(read_parallel(source, target, self.tokenized, encoding, threads, progress))
        return self.align_corpora(*corpora, rule, threads, progress)

    def align_corpora(
        self,
        source: Corpus,
        target: Corpus,
        rule: LinkRule,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Links:
        """The links of text that is already encoded and folded."""
        bitext = Bitext(
            Side(source, self._forms[0].describe(source.vocabulary)),
            Side(target, self._forms[1].describe(target.vocabulary)),
        )
        return decode(self._tables, bitext, rule, thread_count(threads), progress)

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
            return cls(forms, parameters, bool(metadata["tokenized"]))

    def __reduce__(self) -> tuple[type["Aligner"], tuple[tuple[Forms, Forms], Parameters, bool]]:
        return Aligner, (self._forms, self._parameters, self.tokenized)

    def _encode(self, sentence: Sentence, forms: Forms) -> tuple[Text, int]:
        encoder = Encoder(self.tokenized)
        try:
            encoder.add_sentences([sentence])
        except TypeError as error:
            raise LexselError(f"a sentence must be a string or a list of them: {error}") from error
        tokens = encoder.tokens()
        if len(tokens) > MAX_LENGTH:
            raise LexselError(
                f"a sentence may have {MAX_LENGTH:,} words, not {len(tokens):,}; split it"
            )
        words = forms.describe(map(fold, encoder.vocabulary))
        return Text(words, tokens, np.array([0, len(tokens)], np.int64)), len(tokens)


def read_parallel(
    source: TextSource,
    target: TextSource | None,
    tokenized: bool,
    encoding: str,
    threads: int | None,
    progress: Progress | None,
) -> tuple[Corpus, Corpus]:
    """Encodes two texts, or one file of `source ||| target`."""
    if target is not None:
        read = partial(read_bitext, source, target)
    elif isinstance(source, str | os.PathLike):
        read = partial(read_joined, source)
    else:
        raise LexselError("give the target sentences too, or one file of 'source ||| target'")
    return read(tokenized=tokenized, encoding=encoding, threads=threads, progress=progress)


def folded(corpora: tuple[Corpus, Corpus]) -> tuple[Corpus, Corpus]:
    return corpora[0].folded(), corpora[1].folded()
