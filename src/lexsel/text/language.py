"""What training knows about the words of one language: frequency, spelling, lemma and class."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import simplemma
from numpy.typing import NDArray
from simplemma.strategies import DefaultStrategy

from lexsel.text._tokenizer import fold, is_word
from lexsel.text.corpus import Corpus
from lexsel.text.dictionaries import LemmaRow
from lexsel.text.function_words import DETERMINERS, FUNCTION_WORDS
from lexsel.text.language_codes import base_language
from lexsel.text.sentences import Sentences

LEMMATIZER = f"simplemma {simplemma.__version__}"

# A word is written with a capital if it has one this often inside a sentence.
CAPITAL_SHARE = 0.85
# Without a list, the words that fill this share of a long enough text count as function words.
FUNCTION_SHARE = 0.003
FUNCTION_MIN_TOKENS = 100_000
LONGEST_LEMMATIZED = 60
# Lemmatizers leave a participle alone if it is also an adjective or a noun.
PARTICIPLES = {"es": [("ado", "ar"), ("ido", "er"), ("ido", "ir")]}


class Language:
    """Takes and returns folded words, except where it gives their spelling."""

    def __init__(self, tag: str, text: Corpus, lemma_table: Iterable[LemmaRow] = ()) -> None:
        """`text` is as written, not folded."""
        self._code = base_language(tag)
        self._strategy = DefaultStrategy()
        self._lemmas: dict[str, str] = {}
        self.frequencies: dict[str, int] = {}
        self.spellings = self._count_spellings(text)
        self.function_words = FUNCTION_WORDS.get(self._code) or self._most_frequent_words()
        self.determiners = DETERMINERS.get(self._code, frozenset())

        self.table_lemmas: dict[str, list[str]] = {}
        self.table_classes: dict[str, int] = {}
        self.table_counts: dict[str, float] = {}
        for row in sorted(lemma_table, key=lambda row: -row.uses):
            form, lemma = fold(row.form), fold(row.lemma)
            self.table_lemmas.setdefault(form, []).append(lemma)
            self.table_counts[form] = self.table_counts.get(form, 0) + row.uses
            self.table_classes[lemma] = self.table_classes.get(lemma, 0) | row.part_of_speech

    def lemma(self, word: str) -> str:
        if word not in self._lemmas:
            self._lemmas[word] = self._find_lemma(word)
        return self._lemmas[word]

    def root(self, word: str) -> str:
        """The lemma of the lemma, so that "meetings" and "meeting" both join "meet"."""
        return self.lemma(self.lemma(word))

    def infinitives(self, word: str) -> list[str]:
        """The verbs whose participle this would be, if they exist."""
        endings = PARTICIPLES.get(self._code, [])
        return [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]

    def is_content_word(self, word: str) -> bool:
        return is_word(word) and word not in self.function_words

    def _find_lemma(self, word: str) -> str:
        if not is_word(word) or len(word) > LONGEST_LEMMATIZED:
            return word
        spelling = self.spellings.get(word, word)
        lemma = None
        with suppress(ValueError):  # simplemma does not know the language.
            lemma = self._strategy.get_lemma(spelling, self._code)
        if lemma is None or " " in lemma:
            return self.table_lemmas.get(word, [word])[0]
        if spelling[0].isupper() and lemma[0].islower():  # A name: "París" is no form of "parir".
            return word
        if spelling[0].isupper():
            self.spellings.setdefault(fold(lemma), lemma)
        return fold(lemma)

    def _count_spellings(self, text: Corpus) -> dict[str, str]:
        """Adds up `frequencies`, and gives each word's usual spelling inside a sentence."""
        written = list(text.vocabulary)
        inner_counts = _counts_after_words(text, written)
        uses: dict[str, int] = {}
        capitals: dict[str, list[tuple[int, str]]] = {}
        for spelling, count, inner in zip(written, text.counts.tolist(), inner_counts, strict=True):
            word = fold(spelling)
            self.frequencies[word] = self.frequencies.get(word, 0) + count
            if inner:
                uses[word] = uses.get(word, 0) + inner
                if not spelling.islower() and spelling.lower() == word:
                    capitals.setdefault(word, []).append((inner, spelling))
        spellings = {word: word for word in uses}
        for word, variants in capitals.items():
            if sum(count for count, _ in variants) >= CAPITAL_SHARE * uses[word]:
                spellings[word] = max(variants)[1]
        return spellings

    def _most_frequent_words(self) -> frozenset[str]:
        tokens = sum(self.frequencies.values())
        least = FUNCTION_SHARE * tokens if tokens >= FUNCTION_MIN_TOKENS else np.inf
        return frozenset(word for word, count in self.frequencies.items() if count >= least)


def _counts_after_words(text: Corpus, written: list[str]) -> list[int]:
    """How often each word follows another, where a capital is not owed to its place."""
    are_words = np.array([is_word(word) for word in written], bool)

    def follows_no_word(shard: Sentences) -> NDArray[np.bool_]:
        opens = np.append(True, ~are_words[shard.tokens])
        opens[shard.offsets] = True
        return opens[:-1]

    return list((text.counts - text.count_where(follows_no_word)).tolist())
