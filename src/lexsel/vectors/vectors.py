"""Words with their vectors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexsel.errors import LexselError, as_list, check_choice, check_integer
from lexsel.files import StrPath
from lexsel.storage import Origin, reopen
from lexsel.text._tokenizer import fold_phrase
from lexsel.text._vocabulary import Vocabulary
from lexsel.vectors._scoring import Recipe, SenseScorer
from lexsel.vectors.formats import FORMATS, format_for
from lexsel.vectors.reading import read_vectors
from lexsel.vectors.scoring import Similarity, Words, score_batch
from lexsel.vectors.writing import write_vectors

if TYPE_CHECKING:
    from lexsel.vectors.neighbours import NeighbourIndex

Neighbours: TypeAlias = list[tuple[str, float]]

UNICODE_ERRORS = ("strict", "replace", "ignore")


class UnknownWordError(LexselError, KeyError):
    """A word has no vector."""

    __str__ = LexselError.__str__  # KeyError's would put the message in quotes.


class Vectors:
    """Row n of the read-only `matrix` belongs to `words[n]`.

    A word is looked up as it is written, and failing that with its case and normal form folded.
    """

    losses: tuple[float, ...] = ()
    """The mean loss of each epoch, if these vectors come straight from training."""

    origin: Origin | None = None

    def __init__(self, words: Iterable[str], matrix: ArrayLike) -> None:
        self.vocabulary = words if isinstance(words, Vocabulary) else _distinct(words)
        self.matrix = _numbers("the matrix", matrix).view()
        self.matrix.flags.writeable = False
        if self.matrix.ndim != 2 or len(self.matrix) != len(self) or not self.dim:
            raise LexselError(
                f"the matrix needs a row for each of {len(self):,} words, "
                f"but its shape is {self.matrix.shape}"
            )
        if len(self) and not np.isfinite([self.matrix.min(), self.matrix.max()]).all():
            row = int(np.isfinite(self.matrix).all(1).argmin())
            raise LexselError(
                f"row {row + 1:,}: the vector of {self.vocabulary[row]!r} is not finite"
            )
        self._scorer = SenseScorer(self.vocabulary, self.matrix)

    @classmethod
    def load(
        cls,
        path: StrPath,
        format: str | None = None,
        *,
        limit: int | None = None,
        encoding: str = "utf-8",
        unicode_errors: str = "strict",
    ) -> Self:
        """Reads a file, compressed or not, whose format is told from its content unless given.

        `limit` keeps only the first rows. `encoding` and `unicode_errors` apply to the words.
        """
        if format is not None:
            check_choice("format", format, FORMATS)
        if limit is not None:
            limit = check_integer("limit", limit, 1, 2**63 - 1)
        check_choice("unicode_errors", unicode_errors, UNICODE_ERRORS)
        vocabulary, matrix, origin = read_vectors(path, format, limit, encoding, unicode_errors)
        try:
            vectors = cls(vocabulary, matrix)
        except LexselError as error:
            raise LexselError(f"{path}: {error}") from None
        vectors.origin = origin
        return vectors

    def __reduce__(self) -> tuple[Any, ...]:
        if self.origin and self.origin.is_unchanged():
            return reopen, (_load_rows, self.origin, type(self), len(self))
        return type(self), (self.vocabulary, self.matrix), {"losses": self.losses}

    def save(self, path: StrPath, format: str | None = None) -> None:
        """Writes "lexsel", word2vec "text" or "binary", or "glove".

        By default .txt and .vec are text, .bin is binary, and any other name is lexsel's format.
        """
        format = check_choice("format", format_for(path, format), FORMATS)
        write_vectors(path, format, self.vocabulary, self.matrix)

    @cached_property
    def words(self) -> list[str]:
        return list(self.vocabulary)

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    def find(self, word: str) -> int:
        """The word's row, or -1."""
        word = str.__str__(word)  # Native code takes no subclass, such as NumPy's strings.
        row = self.vocabulary.find(word)
        return row if row >= 0 else self.vocabulary.find(fold_phrase(word))

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.find(word) >= 0

    def __getitem__(self, words: str | Iterable[str]) -> NDArray[np.float32]:
        """A word's vector, or a matrix for several words."""
        rows = self._rows(words)
        return np.asarray(self.matrix[rows[0] if isinstance(words, str) else rows])

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim} dimensions>"

    def _rows(self, words: str | Iterable[str]) -> list[int]:
        rows = []
        for word in as_list(words):
            if not isinstance(word, str):
                raise LexselError(f"a word must be a string, not {word!r:.80}")
            rows.append(self.find(word))
            if rows[-1] < 0:
                raise UnknownWordError(f"the word {word!r} has no vector")
        return rows

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words' vectors."""
        rows = self._rows([first, second])
        return float(self.score(rows[:1], rows[1:])[0])

    def score(
        self,
        senses: Words,
        context: Words,
        scoring: str = "h1",
        similarity: Similarity = "cosine",
        normalize: bool = False,
        average: bool = False,
    ) -> NDArray[np.float32]:
        """How well each sense fits the context words; higher is better.

        "h1" adds up a sense's similarity to each word, and "h2" takes its similarity to their sum.
        `similarity` is "cosine", "euclidean" or "manhattan" (distances negated), or a function of
        two vectors, which Numba compiles. `normalize` first scales each word's vector to length 1,
        and `average` takes the mean over the context instead of the sum.

        Context words without a vector are skipped, and with none left a sense scores 0. A sense of
        several words is the mean of their vectors; one without any scores minus infinity.
        """
        return self._scorer.score(senses, context, scoring, similarity, normalize, average)

    def score_batch(
        self,
        senses: Words | Iterable[Words],
        contexts: Iterable[Words],
        scoring: str = "h1",
        similarity: Similarity = "cosine",
        normalize: bool = False,
        average: bool = False,
        *,
        threads: int | None = None,
    ) -> NDArray[np.float32]:
        """`score` for many contexts, on threads: a row for each, padded with minus infinity.

        `senses` is one list for all contexts, or a list for each. Either argument may be a matrix
        of ids padded with -1, which is the fastest.
        """
        recipe = Recipe(scoring, similarity, normalize, average)
        return score_batch(self._scorer, senses, contexts, recipe, threads)

    @cached_property
    def neighbour_index(self) -> "NeighbourIndex":
        """What `nearest` searches, for callers who want arrays."""
        from lexsel.vectors.neighbours import NeighbourIndex  # FAISS is slow to import.

        return NeighbourIndex(self.matrix)

    @overload
    def nearest(
        self,
        query: str | None = None,
        k: int = 10,
        *,
        positive: str | Iterable[str] = (),
        negative: str | Iterable[str] = (),
        approximate: bool = False,
        threads: int | None = None,
    ) -> Neighbours: ...

    @overload
    def nearest(
        self,
        query: Sequence[str] | ArrayLike,
        k: int = 10,
        *,
        approximate: bool = False,
        threads: int | None = None,
    ) -> list[Any]: ...

    def nearest(
        self,
        query: Sequence[str] | ArrayLike | None = None,
        k: int = 10,
        *,
        positive: str | Iterable[str] = (),
        negative: str | Iterable[str] = (),
        approximate: bool = False,
        threads: int | None = None,
    ) -> list[Any]:
        """The `k` words with the highest cosine, as (word, cosine), leaving out the words asked.

        The query is a word, a vector, or the sum of the `positive` words' unit vectors less the
        `negative` ones'. A list of words, or a matrix, is a batch, and gives a list for each.
        `approximate` searches an HNSW graph, which the first such call builds.
        """
        k = check_integer("k", k, 1, 2**63 - 1)
        added, taken = (self._rows(() if w is None else w) for w in (positive, negative))
        queries, asked = self._queries(query, added, taken)
        batch = np.atleast_2d(queries)
        if not (np.isfinite(batch).all() and batch.any(1).all()):
            raise LexselError("a query vector is zero or not finite, so it has no neighbours")
        wanted = max(min(k + max(map(len, asked), default=0), len(self)), 1)
        cosines, rows = self.neighbour_index.search(
            batch, wanted, approximate=approximate, threads=threads
        )
        results = []
        for found, scores, own in zip(rows.tolist(), cosines.tolist(), asked, strict=True):
            pairs = zip(found, scores, strict=True)
            new = [(row, cosine) for row, cosine in pairs if row >= 0 and row not in own]
            results.append([(self.vocabulary[row], cosine) for row, cosine in new[:k]])
        return results if queries.ndim == 2 else results[0]

    def _queries(
        self, query: Sequence[str] | ArrayLike | None, added: list[int], taken: list[int]
    ) -> tuple[NDArray[np.float32], list[list[int]]]:
        """A vector or a matrix to search for, and the rows to leave out of each result."""
        if isinstance(query, str):
            added, query = self._rows(query) + added, None
        if (query is None) != bool(added or taken):
            raise LexselError("give nearest either a query, or positive and negative words")
        if query is None:
            unit = self.neighbour_index.unit
            return unit[added].sum(0) - unit[taken].sum(0), [added + taken]
        if hasattr(query, "dtype") and query.dtype.kind in "UO":  # Strings in NumPy or pandas.
            query = np.asarray(query).tolist()
        if isinstance(query, Sequence) and all(isinstance(word, str) for word in query):
            rows = self._rows(map(str, query))
            return self.matrix[rows], [[row] for row in rows]
        queries = _numbers("a query", query)
        if queries.ndim > 2 or queries.shape[-1] != self.dim:
            raise LexselError(
                f"a query vector needs {self.dim} numbers, but its shape is {queries.shape}"
            )
        return queries, [[]] * (queries.size // self.dim)


def _load_rows(path: StrPath, kind: type[Vectors], rows: int) -> Vectors:
    return kind.load(path, limit=rows or None)


def _distinct(words: Iterable[str]) -> Vocabulary:
    vocabulary = Vocabulary()
    for row, word in enumerate(words):
        if not isinstance(word, str):
            raise LexselError(f"words must be strings, not {word!r}")
        if vocabulary.add(str(word)) != row:
            raise LexselError(f"the word {word!r} is listed twice")
    return vocabulary


def _numbers(name: str, values: object) -> NDArray[np.float32]:
    try:
        return np.ascontiguousarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise LexselError(f"{name} must hold only numbers: {error}") from None
