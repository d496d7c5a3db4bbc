"""Turns a user's glossary into a small lexicon, which queries read before the model's."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from lexsel.errors import LexselError
from lexsel.files import StrPath
from lexsel.lexicon._lexicon import MAX_CANDIDATES, MAX_CHOICES
from lexsel.lexicon.lexicon import Lexicon, offsets_of
from lexsel.model.contents import Contents
from lexsel.text._tokenizer import normalize
from lexsel.text._vocabulary import Vocabulary
from lexsel.text._word_index import FormKind
from lexsel.text.dictionaries import DictionaryRow, read_dictionary
from lexsel.text.parts_of_speech import OTHER
from lexsel.text.word_index import MAX_PHRASE_TOKENS, WordIndex, build_word_index

GlossarySource: TypeAlias = StrPath | Mapping[str, str | Iterable[str]]

_ACRONYM = re.compile("[A-Z]{2,3}")  # IT must not match "it".


def build_glossary(source: GlossarySource, model: Contents, encoding: str) -> Lexicon:
    """A term's translations are equally likely, and keep their order."""
    if isinstance(source, str | os.PathLike):
        rows = read_dictionary(source, model.source_lang, model.target_lang, encoding)
    else:
        rows = _rows_of(source)
    terms = [normalize(row.source) for row in rows]
    for term, row in zip(terms, rows, strict=True):
        if not term or term.count(" ") >= MAX_PHRASE_TOKENS:
            raise LexselError(
                f"a glossary term has 1 to {MAX_PHRASE_TOKENS} words, unlike {row.source!r:.80}"
            )
    words = dict.fromkeys(word for term in terms for word in term.split(" "))
    grammar = _Inflections(model.lexicon.source, list(words))
    phrases = {term: grammar.is_phrasal_verb(term) for term in terms if " " in term}
    index, phrase_units = build_word_index(grammar, [*words, *grammar.bases], phrases)

    menus: dict[int, dict[str, int]] = {}
    for term, row in zip(terms, rows, strict=True):
        is_acronym = term in grammar.function_words and _ACRONYM.fullmatch(row.source) is not None
        unit = phrase_units.get(term, 2 * index.forms.find(term) + is_acronym)
        menu = menus.setdefault(unit, {})
        menu[row.target] = menu.get(row.target, 0) | row.part_of_speech & ~OTHER
        if len(menu) > MAX_CHOICES:
            raise LexselError(f"{row.source!r} has more than {MAX_CHOICES} translations")
    return _pack(index, menus)


def _rows_of(glossary: Mapping[str, str | Iterable[str]]) -> list[DictionaryRow]:
    if not isinstance(glossary, Mapping):
        raise LexselError(f"a glossary is a file or a mapping, not {glossary!r:.80}")
    rows = []
    for term, given in glossary.items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        for translation in given if is_list else [given]:
            if not (isinstance(term, str) and isinstance(translation, str) and translation):
                raise LexselError(f"a glossary maps text to text, not {term!r} to {translation!r}")
            rows.append(DictionaryRow(term, translation))
    return rows


class _Inflections:
    """The forms that a model knows of a glossary's words."""

    def __init__(self, index: WordIndex, words: list[str]) -> None:
        ids = index.forms.find_all(words)
        inflected = np.isin(index.bases, ids)
        self.bases = {
            index.forms[form]: index.forms[index.bases[form]]
            for form in np.flatnonzero(inflected).tolist()
        }
        function_forms = np.flatnonzero(index.kinds == FormKind.FUNCTION_WORD)
        self.determiners = [index.forms[form] for form in index.determiners.tolist()]
        self.function_words = {index.forms[form] for form in function_forms.tolist()}

    def lemma(self, word: str) -> str:
        return self.bases.get(word, word)

    def root(self, word: str) -> str:
        return self.lemma(self.lemma(word))

    def is_phrasal_verb(self, phrase: str) -> bool:
        verb, *particles = phrase.split(" ")
        return verb not in self.function_words and self.function_words.issuperset(particles)


def _pack(index: WordIndex, menus: dict[int, dict[str, int]]) -> Lexicon:
    entries = index.unit_entries()
    units = sorted(menus, key=entries.__getitem__)
    sizes = np.array([len(menus[unit]) for unit in units], np.int32)
    candidate_entries = np.repeat(entries[units], sizes)
    candidate_offsets = offsets_of(candidate_entries, index.entry_count)
    members = np.arange(len(candidate_entries)) - candidate_offsets[candidate_entries]
    if members.max(initial=0) >= MAX_CANDIDATES:
        raise LexselError(f"a verb and its phrases have more than {MAX_CANDIDATES} translations")

    unit_menus = np.zeros(index.unit_count, np.int32)  # Menu 0 is empty.
    unit_menus[units] = 1 + np.arange(len(units))
    own, inherited = unit_menus[: 2 * len(index.forms) : 2], unit_menus[2 * index.bases]
    inherited[index.lemmas != index.lemmas[index.bases]] = 0
    unit_menus[: 2 * len(index.forms)] = np.repeat(np.where(own, own, inherited), 2)
    unit_menus[units] = 1 + np.arange(len(units))  # A capitalized form keeps a menu of its own.
    targets = Vocabulary()
    return Lexicon(
        source=index,
        targets=targets,
        candidate_offsets=candidate_offsets,
        candidate_targets=targets.add_all(word for unit in units for word in menus[unit]),
        candidate_classes=np.array([c for unit in units for c in menus[unit].values()], np.uint8),
        unit_menus=unit_menus,
        menu_offsets=np.cumsum([0, 0, *sizes], dtype=np.int32),
        menu_members=members.astype(np.uint8),
        menu_costs=np.zeros(len(members), np.uint8),
    )
