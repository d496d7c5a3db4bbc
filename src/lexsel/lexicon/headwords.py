"""Decides which source words and phrases a model knows."""

from collections.abc import Iterable
from dataclasses import dataclass

from lexsel.text._tokenizer import fold, is_capitalized, normalize
from lexsel.text._word_index import UNKNOWN
from lexsel.text.corpus import Corpus
from lexsel.text.dictionaries import DictionaryRow
from lexsel.text.language import Language
from lexsel.text.parts_of_speech import ADVERB, VERB
from lexsel.text.word_index import MAX_PHRASE_TOKENS, WordIndex, build_word_index

# Words that have no translation are still kept as context if they are this frequent.
CONTEXT_WORDS = 40_000
PUNCTUATION = ".,;:!?\"'()[]-"


@dataclass(frozen=True)
class Headwords:
    index: WordIndex
    phrase_units: dict[str, int]

    def unit(self, term: str) -> int:
        """The unit of a dictionary's word or phrase as written, or UNKNOWN."""
        key = normalize(term)
        if " " in key:
            return self.phrase_units.get(key, UNKNOWN)
        form = self.index.forms.find(key)
        return 2 * form + is_capitalized(term) if form >= 0 else UNKNOWN


def choose_headwords(
    language: Language, bitext: Corpus, rows: Iterable[DictionaryRow]
) -> Headwords:
    """Indexes what can be translated, its inflections in any text, and frequent context words."""
    classes: dict[str, int] = {}
    for term, word_class in dict.fromkeys((row.source, row.part_of_speech) for row in rows):
        if key := normalize(term):
            classes[key] = classes.get(key, 0) | word_class

    listed = [key for key in classes if " " not in key]
    roots = {language.root(word) for word in [*map(fold, bitext.vocabulary), *listed]}
    ranked = sorted(language.frequencies, key=language.frequencies.__getitem__, reverse=True)
    rare = [word for word in ranked[CONTEXT_WORDS:] if language.root(word) in roots]
    words = [
        *ranked[:CONTEXT_WORDS],
        *rare,
        *listed,
        *sorted(language.function_words),
        *PUNCTUATION,
    ]
    phrases = {
        key: _is_phrasal_verb(language, key, classes)
        for key in classes
        if 0 < key.count(" ") < MAX_PHRASE_TOKENS
    }
    return Headwords(*build_word_index(language, words, phrases))


def _is_phrasal_verb(language: Language, phrase: str, classes: dict[str, int]) -> bool:
    verb, *particles = phrase.split(" ")
    if not language.is_content_word(verb) or (classes[phrase] and not classes[phrase] & VERB):
        return False
    return all(
        word in language.function_words or (classes[phrase] and classes.get(word, 0) & ADVERB)
        for word in particles
    )
