"""Turns the target word at the end of a link into the answer that a user wants to see."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon.listings import Listings
from lexsel.text._tokenizer import fold
from lexsel.text._vocabulary import Vocabulary
from lexsel.text._word_index import UNKNOWN, covering_phrases
from lexsel.text.corpus import Corpus
from lexsel.text.language import Language
from lexsel.text.parts_of_speech import ADJECTIVE, NOUN
from lexsel.text.word_index import WordIndex, build_word_index

LONGEST_MATCHED_PHRASE = 5
SHORTEST_PLURAL = 4
EXPECTED_READING = 4.0  # A reading that morphology expects needs this many times fewer votes.
RARE_RATE = 3e-6  # Shares of a text below this say little.


class Targets:
    """The target words of a model in training, with their spellings and parts of speech."""

    def __init__(self, language: Language, listings: Listings) -> None:
        self.keys = Vocabulary(listings.spellings)
        self._language = language
        self._listings = listings
        self._variants = cache(self._listed_variants)

    def spelling(self, key: str) -> str:
        return self._language.spellings.get(key) or self._listings.spellings.get(key, key)

    def is_content(self, key: str) -> bool:
        return any(map(self._language.is_content_word, key.split(" ")))

    def classes(self, entry: int, key: str) -> int:
        """The parts of speech of a target as a translation of this entry, or else of anything."""
        return (
            self._listings.classes.get(entry, {}).get(key)
            or self._listings.target_classes.get(key)
            or self._language.table_classes.get(key, 0)
        )

    def resolve(
        self,
        source: WordIndex,
        units: NDArray[np.int32],
        text: Corpus,
        positions: NDArray[np.int64],
    ) -> NDArray[np.int32]:
        """The target for each link from a unit to a position of the encoded `text`."""
        phrases = [key for key in self.keys if 0 < key.count(" ") < LONGEST_MATCHED_PHRASE]
        index, phrase_units = build_word_index(
            self._language, map(fold, text.vocabulary), dict.fromkeys(phrases, False)
        )
        tokens = index.encode(text)
        forms, unit_entries = list(index.forms), source.unit_entries()
        by_word, inverse = _distinct_pairs(units, tokens[positions] >> 1)
        links = [(unit, int(unit_entries[unit]), forms[form]) for unit, form in by_word]
        targets = self.keys.add_all(self._choose_lemmas(links, np.bincount(inverse)))[inverse]

        phrases_of_unit: dict[int, list[str]] = {}
        for phrase, unit in phrase_units.items():
            phrases_of_unit.setdefault(unit, []).append(phrase)
        covering = covering_phrases(index, tokens)[positions]
        inside = np.flatnonzero(covering != UNKNOWN)
        by_phrase, inverse = _distinct_pairs(unit_entries[units[inside]], covering[inside])
        listed = self.keys.find_all(
            self._first_listed(entry, phrases_of_unit[unit]) or "" for entry, unit in by_phrase
        )[inverse]
        targets[inside[listed >= 0]] = listed[listed >= 0]
        return targets

    def _choose_lemmas(
        self, links: list[tuple[int, int, str]], counts: NDArray[np.intp]
    ) -> Iterator[str]:
        """A lemma for each distinct (unit, entry, linked form).

        Whether "acusado" is itself or a form of "acusar" is settled by the dictionaries, and by the
        parts of speech that the unit's unambiguous links have.
        """
        readings = [self._readings(entry, form) for _, entry, form in links]
        profiles: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for (unit, entry, _), words, count in zip(links, readings, counts.tolist(), strict=True):
            if len(words) == 1:
                profiles[unit][self.classes(entry, words[0])] += count
        for (unit, entry, form), words in zip(links, readings, strict=True):
            strength = partial(self._strength, entry, form, profiles[unit])
            yield max(words, key=strength) if words[1:] else words[0]

    def _readings(self, entry: int, form: str) -> list[str]:
        """The entry's listed words that this could be a form of, or else just its lemma."""
        lemma = self._language.lemma(form)
        listed = self._listings.classes.get(entry)
        if listed is None:
            return [lemma]
        singulars = [form[:-1]] if len(form) >= SHORTEST_PLURAL else []
        words = dict.fromkeys([lemma, *self._language.table_lemmas.get(form, ()), form, *singulars])
        readings = [word for word in words if word in listed]
        variant = self._variants(entry).get(_without_accents(lemma))
        verbs = self._language.infinitives(lemma)
        return readings or [variant or self._first_listed(entry, verbs) or lemma]

    def _strength(self, entry: int, form: str, profile: Counter[int], word: str) -> float:
        classes = self._listings.classes[entry][word]
        support = 1 + sum(count for mask, count in profile.items() if mask & classes)
        tabled = self._language.table_lemmas.get(form)
        usual = self._language.table_classes[tabled[0]] if tabled else 0
        is_lemma = word == self._language.lemma(form)
        is_expected = classes & usual if usual in (NOUN, ADJECTIVE) else is_lemma
        return (
            self._listings.votes[entry, word] * support * (EXPECTED_READING if is_expected else 1)
        )

    def currency(self, bitext: Corpus) -> NDArray[np.float64]:
        """How much commoner each target is in the language at large than in the parallel text."""
        seen = self._rates(zip(map(fold, bitext.vocabulary), bitext.counts.tolist(), strict=True))
        rates = [self._rates(self._language.frequencies.items())] * 2
        if any(self._language.table_counts.values()):
            rates.append(self._rates(self._language.table_counts.items()))
        return np.asarray((np.mean(rates, axis=0) + RARE_RATE) / (seen + RARE_RATE))

    def _rates(self, counts: Iterable[tuple[str, float]]) -> NDArray[np.float64]:
        """Each target's share of the text, in all its forms."""
        totals = [0.0] * (len(self.keys) + 1)  # The last takes the words that are no target.
        for form, count in counts:
            for word in {
                form,
                self._language.lemma(form),
                *self._language.table_lemmas.get(form, ()),
            }:
                totals[self.keys.find(word)] += count
        return np.array(totals[:-1], np.float64) / float(max(sum(totals[:-1]), 1))

    def _first_listed(self, entry: int, keys: Iterable[str]) -> str | None:
        listed = self._listings.classes.get(entry, {})
        return next((key for key in keys if key in listed), None)

    def _listed_variants(self, entry: int) -> dict[str, str]:
        """The entry's listed words by their bare lemma, which finds "gafas" from "gafa"."""
        words = [key for key in self._listings.classes[entry] if " " not in key]
        return {_without_accents(self._language.lemma(word)): word for word in reversed(words)}


def _distinct_pairs(
    left: NDArray[np.int32], right: NDArray[np.int32]
) -> tuple[list[tuple[int, int]], NDArray[np.intp]]:
    keys, inverse = np.unique(left.astype(np.int64) << 32 | right, return_inverse=True)
    return list(zip((keys >> 32).tolist(), (keys & 0xFFFFFFFF).tolist(), strict=True)), inverse


def _without_accents(word: str) -> str:
    return unicodedata.normalize("NFD", word).replace("\u0301", "").replace("\u0300", "")
