"""What the dictionaries say, in terms of a model's units and target words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from lexsel.lexicon.headwords import Headwords
from lexsel.text._tokenizer import normalize
from lexsel.text._word_index import UNKNOWN
from lexsel.text.dictionaries import DictionaryRow
from lexsel.text.language import Language

# A translation's support grows by these powers with its frequency in the target language, and with
# the agreement among senses and dictionaries.
FREQUENCY_POWER = 0.35
AGREEMENT_POWER = 1.3
UNSEEN_SENSE_USES = 0.5
# A variant joins its plainer word if that has this many times its votes. So "daughter" keeps "hija"
# though one dictionary also gives "hijo", and "result" keeps "resultado" beside "resultar".
PHRASE_VOTES, INFLECTION_VOTES, PARTICIPLE_VOTES = 0.3, 1.0, 2.5


class Listings:
    """Target words are folded tokens joined by spaces."""

    def __init__(
        self,
        dictionaries: Sequence[Sequence[DictionaryRow]],
        headwords: Headwords,
        target: Language,
    ) -> None:
        self.support: defaultdict[tuple[int, str], float] = defaultdict(float)
        """The weight of each (unit, target) beside the unit's other translations."""
        self.classes: dict[int, dict[str, int]] = {}
        """For each entry, its listed targets and their parts of speech."""
        self.votes: defaultdict[tuple[int, str], float] = defaultdict(float)
        """How many dictionaries, in effect, give each (entry, target)."""
        self.target_classes: dict[str, int] = {}
        self.spellings: dict[str, str] = {}

        self._language = target
        self._entries: list[int] = headwords.index.unit_entries().tolist()
        unit_of, key_of = cache(headwords.unit), cache(normalize)
        for rows in dictionaries:
            keyed = [(unit_of(row.source), key_of(row.target), row) for row in rows]
            self._add([(unit, key, row) for unit, key, row in keyed if unit != UNKNOWN and key])
        self._merge_variants()
        popularity = cache(self._popularity)
        for (unit, key), agreement in self.support.items():
            self.support[unit, key] = agreement**AGREEMENT_POWER * popularity(key)

    def _add(self, rows: list[tuple[int, str, DictionaryRow]]) -> None:
        """Gives each word one vote in this dictionary, shared by its senses and their targets."""
        sense_sizes = Counter((unit, row.gloss) for unit, _, row in rows)
        shares = [
            (row.uses + UNSEEN_SENSE_USES) / sense_sizes[unit, row.gloss] ** 0.5
            for unit, _, row in rows
        ]
        totals = np.bincount([unit for unit, _, _ in rows], shares).tolist() if rows else []
        for (unit, key, row), share in zip(rows, shares, strict=True):
            self.support[unit, key] += share / totals[unit]
            self.votes[self._entries[unit], key] += share / totals[unit]
            listed = self.classes.setdefault(self._entries[unit], {})
            listed[key] = listed.get(key, 0) | row.part_of_speech
            self.target_classes[key] = self.target_classes.get(key, 0) | row.part_of_speech
            self.spellings.setdefault(key, row.target)

    def _merge_variants(self) -> None:
        """Folds "niña" into "niño", and "después de" into "después", where a word lists both."""
        plainer_of = cache(self._plainer)
        merged = {
            (entry, key): plainer
            for (entry, key), votes in self.votes.items()
            for plainer, least_share in plainer_of(key)
            if self.votes.get((entry, plainer), 0) >= least_share * votes
            and (least_share != INFLECTION_VOTES or self._is_same_class(entry, key, plainer))
        }
        merged = {pair: word for pair, word in merged.items() if (pair[0], word) not in merged}
        for unit, key in list(self.support):
            if plainer := merged.get((self._entries[unit], key), ""):
                self.support[unit, plainer] += self.support.pop((unit, key))
        for (entry, key), plainer in merged.items():
            self.classes[entry][plainer] |= self.classes[entry].pop(key)
            self.votes[entry, plainer] += self.votes.pop((entry, key))

    def _plainer(self, key: str) -> list[tuple[str, float]]:
        """The words that a target may be a variant of, and the share of its votes they need."""
        language = self._language
        if " " in key:
            content = list(filter(language.is_content_word, key.split(" ")))
            return [(content[0], PHRASE_VOTES)] if len(content) == 1 else []
        lemma = language.table_lemmas.get(key, [language.lemma(key)])[0]
        verbs = [(verb, PARTICIPLE_VOTES) for verb in language.infinitives(key)]
        return verbs if lemma == key else [*verbs, (lemma, INFLECTION_VOTES)]

    def _is_same_class(self, entry: int, key: str, other: str) -> bool:
        first, second = self.classes[entry][key], self.classes[entry][other]
        return bool(first & second or not first | second)

    def _popularity(self, key: str) -> float:
        words = key.split(" ")
        frequency = min(self._language.frequencies.get(word, 0) for word in words)
        # A phrase is far rarer than its rarest word.
        return float((1 + frequency ** (1 / min(len(words), 2))) ** FREQUENCY_POWER)
