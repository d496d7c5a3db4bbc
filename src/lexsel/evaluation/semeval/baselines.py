"""The organisers' two baselines, which never look at the sentence."""

from collections.abc import Iterable
from functools import cache, partial

import numpy as np

from lexsel.evaluation.semeval.items import Item
from lexsel.evaluation.semeval.systems import System
from lexsel.files import ENCODING
from lexsel.text._tokenizer import tokenize
from lexsel.text.corpus import Corpus
from lexsel.text.dictionaries import DictionaryRow
from lexsel.text.parts_of_speech import OPEN_CLASSES
from lexsel.text.reading import TextReader, TextSource


def dict_system(dictionary: Iterable[DictionaryRow]) -> System:
    """DICT: the headword's translations for its part of speech, in the dictionary's order."""
    entries: dict[str, list[DictionaryRow]] = {}
    for row in dictionary:
        entries.setdefault(row.source, []).append(row)

    def rank(item: Item) -> list[str]:
        rows = entries.get(item.lemma, [])
        classes = (0, OPEN_CLASSES.get(item.pos or ""))
        return [row.target for row in [r for r in rows if r.part_of_speech in classes] or rows]

    return System(rank)


def dictcorp_system(
    dictionary: Iterable[DictionaryRow], text: TextSource, encoding: str = ENCODING
) -> System:
    """DICTCORP: the same translations, by their frequency in text of the target language."""
    listed = dict_system(dictionary).rank
    reader = TextReader(encoding=encoding)
    frequency = cache(partial(_frequency, reader.corpus(text).folded(reader.workspace)))
    return System(lambda item: sorted(listed(item), key=frequency, reverse=True))


def _frequency(text: Corpus, phrase: str) -> int:
    ids = text.vocabulary.find_all(tokenize(phrase)).tolist()
    if min(ids, default=-1) < 0:
        return 0
    if len(ids) == 1:
        return int(text.counts[ids[0]])
    starts = np.flatnonzero(text.tokens == ids[0])
    sentence_ends = text.offsets[np.searchsorted(text.offsets, starts, "right")]
    starts = starts[starts + len(ids) <= sentence_ends]
    for offset, id in enumerate(ids):
        starts = starts[text.tokens[starts + offset] == id]
    return len(starts)
