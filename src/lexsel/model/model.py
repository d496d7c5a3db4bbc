"""A trained model, and the questions that it answers."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath
from lexsel.model._gloss import gloss_text
from lexsel.model._influences import find_influences
from lexsel.model._query import Translator
from lexsel.model.contents import Contents, read_contents, write_contents
from lexsel.model.proposals import rank_proposals
from lexsel.model.results import Explanation, Gloss, Translation
from lexsel.parallel import for_each, spans, thread_count

if TYPE_CHECKING:
    from lexsel.model.glossary import GlossarySource

Word: TypeAlias = str | tuple[int, int]
"""A word, meaning its first whole-word match in any letter case, or a span of characters."""

STARTER = Path(__file__).parent.parent / "starter" / "en-es.lexsel"
REQUESTS_PER_CHUNK = 2048


def load(path: StrPath | None = None) -> "Model":
    """Opens a model file, or the English-Spanish starter that comes with lexsel."""
    return Model(read_contents(STARTER if path is None else path))


class Model:
    """Made by `lexsel.load` or `lexsel.train`. It never changes, so threads may share it."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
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
    ) -> list[list[Translation]]:
        """`translate` for each sentence and its word, on threads. `pos` may be given for each."""
        if isinstance(sentences, str) or isinstance(words, str):
            raise LexselError("sentences and words must be lists, not strings; see translate")
        texts, marks = tuple(sentences), tuple(words)
        classes = (pos,) * len(texts) if pos is None or isinstance(pos, str) else tuple(pos)
        for name, column in ("words", marks), ("parts of speech", classes):
            if len(column) != len(texts):
                raise LexselError(f"there are {len(texts):,} sentences but {len(column):,} {name}")
        translator = self._translators[method]

        def answer(span: tuple[int, int]) -> list[list[Translation]]:
            return translator.translate_many(texts, marks, classes, *span, k, min_probability)

        chunks = spans(len(texts), REQUESTS_PER_CHUNK)
        results: list[list[Translation]] = []
        for_each(answer, chunks, min(thread_count(threads), len(chunks) or 1), results.extend)
        return results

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
        return Model(replace(self.contents, glossary=built))

    def save(self, path: StrPath) -> None:
        """Writes the model to one file. A failure leaves an earlier file of that name whole."""
        write_contents(path, self.contents)

    def __reduce__(self) -> tuple[type["Model"], tuple[Contents]]:
        return Model, (self.contents,)

    def __repr__(self) -> str:
        return f"<lexsel.Model {self.source_lang}-{self.target_lang}: {', '.join(self.methods)}>"


class _Translators(dict[str | None, Translator]):
    """A translator for each method, and the default's under None."""

    def __init__(self, contents: Contents) -> None:
        for name, scorer in contents.scorers.items():
            self[name] = Translator(contents.lexicon, scorer, contents.glossary)
        self[None] = next(iter(self.values()))

    def __missing__(self, method: object) -> Translator:
        names = ", ".join(name for name in self if name)
        raise LexselError(f"method must be one of this model's ({names}), not {method!r}")
