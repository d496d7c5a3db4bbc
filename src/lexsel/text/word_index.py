"""The words and phrases of one language that a model knows.

A *form* is a folded token, and a *lemma* a set of forms. A *unit* is what is translated: a form,
the same form written like a name, or a phrase. An *entry* is a set of units that share candidates:
a lemma together with its phrasal verbs, or any other phrase alone.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lexsel.storage import require, require_indices, require_offsets
from lexsel.text._tokenizer import fold, is_capitalized, is_word
from lexsel.text._vocabulary import Vocabulary
from lexsel.text._word_index import EDGE, UNKNOWN, FormKind
from lexsel.text.sentences import RARE_WORD, Sentences

MAX_PHRASE_TOKENS = 24


class Grammar(Protocol):
    """What an index needs to know of folded words."""

    @property
    def function_words(self) -> Collection[str]: ...
    @property
    def determiners(self) -> Collection[str]: ...
    def lemma(self, word: str) -> str: ...
    def root(self, word: str) -> str: ...


@dataclass(frozen=True)
class WordIndex:
    """Forms with their lemmas, and a trie of phrases over those lemmas.

    The trie's nodes are the lemmas and then the phrases. Node n branches into the phrases
    `branch_offsets[n]:branch_offsets[n + 1]`, sorted by the lemma that each adds.
    """

    forms: Vocabulary
    bases: NDArray[np.int32]  # The form that each inflects: "building" for "buildings".
    lemmas: NDArray[np.int32]
    kinds: NDArray[np.uint8]
    lemma_count: int
    branch_offsets: NDArray[np.int32]
    branch_lemmas: NDArray[np.int32]
    phrase_entries: NDArray[np.int32]  # UNKNOWN for the mere start of a longer phrase.
    determiners: NDArray[np.int32]  # Forms, sorted.

    def __post_init__(self) -> None:
        phrases = len(self.branch_lemmas)
        for column in self.bases, self.lemmas, self.kinds:
            require(len(column) == len(self.forms), "forms are incomplete")
        require_indices("base forms", self.bases, len(self.forms))
        require_indices("determiners", self.determiners, len(self.forms))
        require(len(self.phrase_entries) == phrases, "phrases lack entries")
        require_indices("lemmas", self.lemmas, self.lemma_count)
        require_indices("phrase lemmas", self.branch_lemmas, self.lemma_count)
        require_indices("phrase entries", self.phrase_entries + 1, self.entry_count + 1)
        require_offsets("phrase branches", self.branch_offsets, self.entry_count, phrases)

    @property
    def entry_count(self) -> int:
        return self.lemma_count + len(self.branch_lemmas)

    @property
    def unit_count(self) -> int:
        return 2 * len(self.forms) + len(self.branch_lemmas)

    def unit_entries(self) -> NDArray[np.int32]:
        """Each unit's entry; the mere start of a phrase gets an entry with nothing in it."""
        own = np.arange(self.lemma_count, self.entry_count, dtype=np.int32)
        phrases = np.where(self.phrase_entries == UNKNOWN, own, self.phrase_entries)
        return np.concatenate([np.repeat(self.lemmas, 2), phrases])

    def token(self, written: str) -> int:
        """The token, and the unit, of a word as written; or UNKNOWN."""
        form = self.forms.find(fold(written))
        return 2 * form + is_capitalized(written) if form >= 0 else UNKNOWN

    def tokens_of(self, words: Iterable[str]) -> NDArray[np.int32]:
        return np.array([UNKNOWN if w == RARE_WORD else self.token(w) for w in words], np.int32)


def frame(text: Sentences, tokens: NDArray[np.int32]) -> NDArray[np.int32]:
    """The text with `tokens[w]` for its word w, and an EDGE before and after each sentence.

    Word i of sentence n lands at `offsets[n] + n + 1 + i`.
    """
    return np.insert(tokens[text.tokens], text.offsets, EDGE)


def build_word_index(
    language: Grammar, words: Iterable[str], phrases: Mapping[str, bool]
) -> tuple[WordIndex, dict[str, int]]:
    """Indexes folded words, most frequent first, and gives the unit of each phrase.

    `phrases` maps folded tokens joined by spaces to whether they are a phrasal verb.
    """
    forms = Vocabulary(words)
    for phrase in phrases:
        forms.add_all(phrase.split(" "))
    determiners = np.sort(forms.add_all(sorted(language.determiners)))
    bases = forms.find_all(map(language.lemma, forms))
    bases[bases < 0] = np.flatnonzero(bases < 0)
    roots = Vocabulary()
    lemmas = roots.add_all(map(language.root, forms))
    kinds = np.array([_kind(language, form) for form in forms], np.uint8)

    paths = {
        phrase: tuple(lemmas[forms.find_all(phrase.split(" "))].tolist()) for phrase in phrases
    }
    nodes, parents, branch_lemmas = _build_trie(set(paths.values()), len(roots))
    entries = np.full(len(parents), UNKNOWN, np.int32)
    for phrase in sorted(phrases, key=phrases.__getitem__):  # A verb wins a path that it shares.
        path = paths[phrase]
        entries[nodes[path] - len(roots)] = path[0] if phrases[phrase] else nodes[path]

    offsets = np.searchsorted(parents, np.arange(len(roots) + len(parents) + 1)).astype(np.int32)
    index = WordIndex(
        forms, bases, lemmas, kinds, len(roots), offsets, branch_lemmas, entries, determiners
    )
    first_unit = 2 * len(forms) - len(roots)
    return index, {phrase: first_unit + nodes[path] for phrase, path in paths.items()}


def _kind(language: Grammar, form: str) -> int:
    if form in language.function_words:
        return FormKind.FUNCTION_WORD
    if is_word(form):
        return FormKind.CONTENT_WORD
    return FormKind.NUMBER_OR_COMMA if form[:1].isdigit() or form == "," else FormKind.PUNCTUATION


def _build_trie(
    paths: set[tuple[int, ...]], lemma_count: int
) -> tuple[dict[tuple[int, ...], int], NDArray[np.int32], NDArray[np.int32]]:
    """Each prefix's node, and each phrase's parent and last lemma, in breadth-first order."""
    prefixes = {path[:length] for path in paths for length in range(2, len(path) + 1)}
    ordered = sorted(prefixes, key=lambda prefix: (len(prefix), prefix))
    nodes = {prefix: node for node, prefix in enumerate(ordered, start=lemma_count)}
    parents = [nodes.get(prefix[:-1], prefix[0]) for prefix in ordered]
    return nodes, np.array(parents, np.int32), np.array([path[-1] for path in ordered], np.int32)
