"""From aligned text and dictionaries to a lexicon, and to labelled occurrences of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexsel.errors import LexselError
from lexsel.lexicon.headwords import choose_headwords
from lexsel.lexicon.lexicon import Lexicon
from lexsel.lexicon.listings import Listings
from lexsel.lexicon.menus import pack_lexicon
from lexsel.lexicon.occurrences import Occurrences, label_occurrences
from lexsel.lexicon.priors import LinkCounts, estimate_priors, weigh_links
from lexsel.lexicon.targets import Targets
from lexsel.text._word_index import FormKind, units_at
from lexsel.text.corpus import Corpus
from lexsel.text.dictionaries import DictionaryRow
from lexsel.text.language import Language
from lexsel.text.word_index import WordIndex


@dataclass(frozen=True)
class LinkedText:
    """Parallel text as written, and at most one link for each source word."""

    source: Corpus
    target: Corpus
    sentences: NDArray[np.int64]
    source_positions: NDArray[np.int64]
    target_positions: NDArray[np.int64]
    sentence_corpora: NDArray[np.int32]
    corpus_weights: NDArray[np.float64]


def build_lexicon(
    text: LinkedText,
    source: Language,
    target: Language,
    dictionaries: Sequence[Sequence[DictionaryRow]],
) -> tuple[Lexicon, Occurrences]:
    """The lexicon, and the linked words whose translation is on their menu."""
    headwords = choose_headwords(source, text.source, (r for rows in dictionaries for r in rows))
    index = headwords.index
    listings = Listings(dictionaries, headwords, target)
    targets = Targets(target, listings)

    tokens = index.encode(text.source)
    positions = _encoded(text.source, text.sentences, text.source_positions)
    kinds = index.kinds[tokens[positions] >> 1]
    words = np.flatnonzero(kinds <= FormKind.FUNCTION_WORD)
    positions, sentences = positions[words], text.sentences[words]
    units = units_at(index, tokens, positions)
    ends = _encoded(text.target, sentences, text.target_positions[words])
    linked = targets.resolve(index, units, text.target, ends)

    links = LinkCounts.tally(units, linked, text.sentence_corpora[sentences])
    is_stray = _find_strays(index, targets, links)
    listed = _support_matrix(index, listings, targets)
    evidence = weigh_links(index, links, is_stray, text.corpus_weights, listed)
    if not evidence.nnz and not listed.nnz:
        raise LexselError("no word could be paired with a translation; give more parallel text")
    priors = estimate_priors(index, evidence, listed, targets.currency(text.target))
    lexicon, target_ids = pack_lexicon(index, targets, *priors)
    return lexicon, label_occurrences(lexicon, tokens, positions, target_ids[linked])


def _encoded(
    text: Corpus, sentences: NDArray[np.int64], positions: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Where `WordIndex.encode` puts these words."""
    return text.offsets[sentences] + sentences + 1 + positions


def _find_strays(index: WordIndex, targets: Targets, links: LinkCounts) -> NDArray[np.bool_]:
    """Marks links from a content word to a function word, a sign, or its untranslated self."""
    is_content = np.array([targets.is_content(key) for key in targets.keys], bool)
    copies = np.append(index.lemmas, -1)[index.forms.find_all(targets.keys)]
    is_copy = copies[links.targets] == index.unit_entries()[links.units]
    is_function = np.isin(links.units >> 1, np.flatnonzero(index.kinds == FormKind.FUNCTION_WORD))
    is_name = links.units % 2 == 1
    return np.asarray(~is_function & (~is_content[links.targets] | (is_copy & ~is_name)))


def _support_matrix(index: WordIndex, listings: Listings, targets: Targets) -> csr_array:
    units = np.array([unit for unit, _ in listings.support], np.int32)
    columns = targets.keys.find_all(key for _, key in listings.support)
    weights = np.array(list(listings.support.values()), np.float64)
    return csr_array((weights, (units, columns)), shape=(index.unit_count, len(targets.keys)))
