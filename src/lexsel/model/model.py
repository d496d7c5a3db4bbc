"""A trained model, and the questions that it answers."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack, overload

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath
from lexsel.lexicon.lexicon import Lexicon
from lexsel.model._gloss import gloss_text
from lexsel.model._influences import find_influences
from lexsel.model._query import Translator
from lexsel.model.batches import Batch
from lexsel.model.contents import Contents, read_contents, write_contents
from lexsel.model.proposals import rank_proposals
from lexsel.model.results import Explanation, Gloss, Translation, TranslationArrays
from lexsel.storage import Origin, reopen

if TYPE_CHECKING:
    from lexsel.model.glossary import GlossarySource

Word: TypeAlias = str | tuple[int, int]
"""A word, meaning its first whole-word match in any letter case, or a span of characters."""

STARTER = Path(__file__).parent.parent / "starter" / "en-es.lexsel"


class _BatchOptions(TypedDict, total=False):
    pos: str | Iterable[str | None] | None
    method: str | None
    min_probability: float
    threads: int | None
    strict: bool


def load(path: StrPath | None = None) -> "Model":
    """Opens a model file, or the English-Spanish starter that comes with lexsel."""
    return Model(*read_contents(STARTER if path is None else path))


class Model:
    """Made by `lexsel.load` or `lexsel.train`. It never changes, so threads may share it."""

    def __init__(self, contents: Contents, origin: Origin | None = None) -> None:
        self.contents = contents
        self.origin = origin
        self._base: Model | None = None  # The one that this adds a glossary to.
        self._translators = _Translators(contents)

    @property
    def source_lang(self) -> str:
        return self.contents.source_lang

    @property
    def target_lang(self) -> str:
        return self.contents.target_lang

    @property
    def methods(self) -> tuple[str, ...]:
        """The names that `method` takes, with the default first."""
        return tuple(self.contents.scorers)

    @property
    def skipped(self) -> dict[str, int]:
        """How many sentence pairs training left out, by reason."""
        return dict(self.contents.skipped)

    def translate(
        self,
        sentence: str,
        word: Word,
        k: int = 5,
        *,
        pos: str | None = None,
        method: str | None = None,
        min_probability: float = 0.0,
        candidates: Iterable[str] | None = None,
    ) -> list[Translation]:
        """The `k` likeliest translations of a word in its sentence, best first.

        `pos` is "n", "v", "a" or "r"; without it the context decides. `candidates` are ranked in
        place of the model's own. A word that the model cannot translate gives an empty list, and
        one that is not in the sentence raises `LexselError`.
        """
        translator = self._translators[method]
        if candidates is None:
            return translator.translate(sentence, word, k, pos, min_probability)
        return rank_proposals(translator, sentence, word, candidates, k, pos, min_probability)

    @overload
    def translate_batch(
        self,
        sentences: Iterable[str],
        words: Iterable[Word],
        k: int = 5,
        *,
        as_arrays: Literal[False] = False,
        **options: Unpack[_BatchOptions],
    ) -> list[list[Translation]]: ...

    @overload
    def translate_batch(
        self,
        sentences: Iterable[str],
        words: Iterable[Word],
        k: int = 5,
        *,
        as_arrays: Literal[True],
        **options: Unpack[_BatchOptions],
    ) -> TranslationArrays: ...

    def translate_batch(
        self,
        sentences: Iterable[str],
        words: Iterable[Word],
        k: int = 5,
        *,
        pos: str | Iterable[str | None] | None = None,
        method: str | None = None,
        min_probability: float = 0.0,
        threads: int | None = None,
        strict: bool = True,
        as_arrays: bool = False,
    ) -> list[list[Translation]] | TranslationArrays:
        """`translate` for each sentence and its word, on threads. `pos` may be given for each.

        The arguments may be pandas or Arrow columns, where a missing cell gets no translation.
        Without `strict`, neither does a word that is not in its sentence.
        """
        columns = sentences, words, pos
        batch = Batch(self._translators[method], columns, k, min_probability, strict, threads)
        return batch.arrays() if as_arrays else batch.lists()

    def gloss(
        self, text: str, k: int = 3, *, method: str | None = None, min_probability: float = 0.0
    ) -> list[Gloss]:
        """Every content word or known phrase of a text, in order, with its translations."""
        return gloss_text(self._translators[method], text, k, min_probability)

    def explain(
        self,
        sentence: str,
        word: Word,
        k: int = 5,
        *,
        pos: str | None = None,
        method: str | None = None,
    ) -> Explanation:
        """`translate`, and how far the best answer's probability falls when each word is hidden."""
        translator = self._translators[method]
        influences = find_influences(translator, sentence, word, pos)
        influences.sort(key=lambda influence: -abs(influence.shift))
        return Explanation(translator.translate(sentence, word, k, pos, 0.0), influences)

    def with_glossary(self, glossary: "GlossarySource", *, encoding: str = ENCODING) -> "Model":
        """This model, answering from a glossary where it has the word, in place of any earlier one.

        The glossary is a dictionary file, or a mapping from terms to one translation or several.
        """
        from lexsel.model.glossary import build_glossary  # Too slow for every start-up.

        built = build_glossary(glossary, self.contents, encoding)
        return self._with_terms(built)

    def save(self, path: StrPath) -> None:
        """Writes the model to one file. A failure leaves an earlier file of that name whole."""
        write_contents(path, self.contents)

    def _with_terms(self, glossary: Lexicon) -> "Model":
        model = Model(replace(self.contents, glossary=glossary))
        model._base = self._base or self
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        if self._base:
            return Model._with_terms, (self._base, self.contents.glossary)
        if self.origin is None or not self.origin.is_unchanged():
            return Model, (self.contents,)
        if self.origin.path == STARTER.resolve():  # Where that is differs between machines.
            return _starter, (self.origin.checksum,)
        return reopen, (load, self.origin)

    def __repr__(self) -> str:
        return f"<lexsel.Model {self.source_lang}-{self.target_lang}: {', '.join(self.methods)}>"


def _starter(checksum: str) -> Model:
    model: Model = reopen(load, Origin(STARTER.resolve(), checksum))
    return model


class _Translators(dict[str | None, Translator]):
    """A translator for each method, and the default's under None."""

    def __init__(self, contents: Contents) -> None:
        for name, scorer in contents.scorers.items():
            self[name] = Translator(contents.lexicon, scorer, contents.glossary)
        self[None] = next(iter(self.values()))

    def __missing__(self, method: object) -> Translator:
        names = ", ".join(name for name in self if name)
        raise LexselError(f"method must be one of this model's ({names}), not {method!r}")
