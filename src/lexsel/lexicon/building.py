"""From aligned text and dictionaries to a lexicon, and to labelled occurrences of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexsel.errors import LexselError
from lexsel.lexicon.endings import LinkReader, Lookup, count_links
from lexsel.lexicon.headwords import choose_headwords
from lexsel.lexicon.lexicon import Lexicon
from lexsel.lexicon.linked_text import LinkedShard, LinkedText
from lexsel.lexicon.listings import Listings
from lexsel.lexicon.menus import pack_lexicon
from lexsel.lexicon.occurrences import SHARD_BYTES, Occurrences, OccurrenceWriter, label_occurrences
from lexsel.lexicon.priors import LinkCounts, estimate_priors, weigh_links
from lexsel.lexicon.targets import Targets
from lexsel.parallel import for_each
from lexsel.text._word_index import FormKind
from lexsel.text.dictionaries import DictionaryRow
from lexsel.text.language import Language
from lexsel.text.word_index import WordIndex
from lexsel.workspace import Workspace


@dataclass(frozen=True)
class LabelledLexicon:
    lexicon: Lexicon
    links: Occurrences  # The linked words whose translation is on their menu.


def build_lexicon(
    text: LinkedText,
    source: Language,
    target: Language,
    dictionaries: Sequence[Sequence[DictionaryRow]],
    workspace: Workspace,
) -> LabelledLexicon:
    workspace.stage("Indexing words")
    headwords = choose_headwords(source, text.source, (r for rows in dictionaries for r in rows))
    index = headwords.index
    listings = Listings(dictionaries, headwords, target)
    targets = Targets(target, listings)
    reader = LinkReader.of(text, index, targets)

    links, linked = count_links(text, reader, targets, workspace)
    is_stray = _find_strays(index, targets, links)
    listed = _support_matrix(index, listings, targets)
    evidence = weigh_links(index, links, is_stray, text.corpus_weights, listed)
    del links
    if not evidence.nnz and not listed.nnz:
        raise LexselError("no word could be paired with a translation; give more parallel text")
    priors = estimate_priors(index, evidence, listed, targets.currency(text.target))
    lexicon, target_ids = pack_lexicon(index, targets, *priors)
    linked = Lookup(linked.keys, target_ids[linked.values])
    return LabelledLexicon(lexicon, _label_links(text, reader, lexicon, linked, workspace))


def _label_links(
    text: LinkedText, reader: LinkReader, lexicon: Lexicon, targets: Lookup, workspace: Workspace
) -> Occurrences:
    writer, stage = (
        OccurrenceWriter(workspace),
        workspace.stage("Labelling words", len(text.source)),
    )

    def label(shard: LinkedShard) -> tuple[int, Occurrences]:
        tokens, positions, pairs = reader.read(shard)
        return len(shard.source), label_occurrences(lexicon, tokens, positions, targets[pairs])

    def collect(result: tuple[int, Occurrences]) -> None:
        writer.add(result[1])
        stage.advance(result[0])

    for_each(label, text.shards(), workspace.threads_for(SHARD_BYTES), collect)
    return writer.finish()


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
