"""Turns the target word at the end of a link into the answer that a user wants to see."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon.listings import Listings
from lexsel.text._tokenizer import fold
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.accents import without_accents
from lexsel.text.corpus import Corpus
from lexsel.text.language import Language
from lexsel.text.parts_of_speech import ADJECTIVE, NOUN
from lexsel.text.word_index import WordIndex, build_word_index

LONGEST_MATCHED_PHRASE = 5
SHORTEST_PLURAL = 4
STRESS_MARKS = "\u0300\u0301"  # Inflection moves these, where a tilde makes another word.
EXPECTED_READING = 4.0  # A reading that morphology expects needs this many times fewer votes.
RARE_RATE = 3e-6  # Shares of a text below this say little.

Profile: TypeAlias = defaultdict[
    int, float
]  # A unit's links, by the parts of speech of their ends.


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

    def index_text(self, text: Corpus) -> tuple[WordIndex, dict[tuple[int, int], int]]:
        """An index of the text's words and the listed phrases, to find the latter in the former.

        With it comes the target for each (source entry, unit of a phrase listed for it), in order.
        """
        phrases = [key for key in self.keys if 0 < key.count(" ") < LONGEST_MATCHED_PHRASE]
        index, units = build_word_index(
            self._language, map(fold, text.vocabulary), dict.fromkeys(phrases, False)
        )
        targets: dict[tuple[int, int], int] = {}
        for entry, unit, target in sorted(
            (entry, units[key], self.keys.find(key))
            for entry, listed in self._listings.classes.items()
            for key in listed
            if key in units
        ):
            targets.setdefault((entry, unit), target)
        return index, targets

    def resolve(
        self,
        source: WordIndex,
        target: WordIndex,
        units: NDArray[np.int64],
        forms: NDArray[np.int64],
        counts: NDArray[np.number],
    ) -> NDArray[np.int32]:
        """The target for each distinct pair of a unit and a linked form, sorted by unit."""
        words, chosen = list(target.forms), np.empty(len(units), np.int32)
        starts = np.flatnonzero(np.diff(units, prepend=-1))
        entries = source.unit_entries()[units[starts]].tolist()
        for entry, span in zip(entries, pairwise([*starts.tolist(), len(units)]), strict=True):
            own = slice(*span)
            linked = [words[form] for form in forms[own].tolist()]
            chosen[own] = self.keys.add_all(
                self._choose_lemmas(entry, linked, counts[own].tolist())
            )
        return chosen

    def _choose_lemmas(self, entry: int, forms: list[str], counts: list[float]) -> Iterator[str]:
        """A lemma for each form that one unit was linked to.

        Whether "acusado" is itself or a form of "acusar" is settled by the dictionaries, and by the
        parts of speech that the unit's unambiguous links have.
        """
        if entry not in self._listings.classes:
            return map(self._language.lemma, forms)
        readings = [self._readings(entry, form) for form in forms]
        profile: Profile = defaultdict(float)
        for words, count in zip(readings, counts, strict=True):
            if len(words) == 1:
                profile[self.classes(entry, words[0])] += count
        return (
            max(words, key=partial(self._strength, entry, form, profile)) if words[1:] else words[0]
            for form, words in zip(forms, readings, strict=True)
        )

    def _readings(self, entry: int, form: str) -> list[str]:
        """The entry's listed words that this could be a form of, or else just its lemma."""
        lemma = self._language.lemma(form)
        listed = self._listings.classes[entry]
        singulars = [form[:-1]] if len(form) >= SHORTEST_PLURAL else []
        words = dict.fromkeys([lemma, *self._language.table_lemmas.get(form, ()), form, *singulars])
        readings = [word for word in words if word in listed]
        variant = self._variants(entry).get(without_accents(lemma, STRESS_MARKS))
        verbs = self._language.infinitives(lemma)
        return readings or [variant or self._first_listed(entry, verbs) or lemma]

    def _strength(self, entry: int, form: str, profile: Profile, word: str) -> float:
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
        lemma = self._language.lemma
        return {without_accents(lemma(word), STRESS_MARKS): word for word in reversed(words)}
