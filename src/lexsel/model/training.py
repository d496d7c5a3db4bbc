"""The training pipeline: text, links, lexicon, and then each method."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

import numpy as np

from lexsel.alignment.training import align_corpora
from lexsel.context._tables import MAX_DIM
from lexsel.context.counts.options import CountOptions
from lexsel.context.methods import METHODS
from lexsel.context.tables import DIM_MULTIPLE
from lexsel.context.training_data import TrainingData
from lexsel.errors import LexselError, as_list, check_choice, check_integer, check_number
from lexsel.files import ENCODING, Paths, StrPath, check_readable
from lexsel.lexicon.building import LinkedText, build_lexicon
from lexsel.lexicon.occurrences import label_examples, label_glosses
from lexsel.lexicon.priors import ranks_within
from lexsel.model.contents import Contents
from lexsel.model.inputs import (
    ParallelText,
    add_files,
    file_names,
    list_corpora,
    read_corpora,
)
from lexsel.model.model import Model
from lexsel.parallel import thread_count
from lexsel.progress import Progress, Stage
from lexsel.text.corpus import Corpus
from lexsel.text.dictionaries import read_dictionary, read_examples, read_lemmas
from lexsel.text.language import Language
from lexsel.text.language_codes import check_language
from lexsel.text.parallel_text import ParallelReader, ParallelSource
from lexsel.vectors.settings import Settings
from lexsel.vectors.training import fit_vectors
from lexsel.vectors.vectors import Vectors

# A mean posterior above one half needs both directions of the aligner to back the link.
LEAST_LINK_PROBABILITY = 0.55
VECTOR_WORDS = 32_000
SMALL_TEXT_TOKENS = 200_000  # Below this, vectors are learned from every token.


def train(
    corpora: StrPath | Iterable[ParallelSource],
    *,
    source_lang: str,
    target_lang: str,
    weights: Sequence[float] | None = None,
    dictionaries: Paths = (),
    lemmas: Paths = (),
    examples: Paths = (),
    source_text: Paths = (),
    target_text: Paths = (),
    methods: str | Iterable[str] = "senses",
    dim: int = 128,
    max_rows: int = 200_000,
    count_options: CountOptions | None = None,
    temperature: float = 1.0,
    notice: str = "",
    encoding: str = ENCODING,
    threads: int | None = None,
    seed: int = 1,
    progress: Progress | None = None,
) -> Model:
    """Trains a model from parallel text. docs/training.md describes each input.

    The first of `methods` is the model's default, and "prior" is always among them.
    """
    check_language("source_lang", source_lang)
    check_language("target_lang", target_lang)
    names = [check_choice("method", name, METHODS) for name in [*as_list(methods), "prior"]]
    settings = {
        "dim": check_integer("dim", dim, DIM_MULTIPLE, MAX_DIM),
        "max_rows": check_integer("max_rows", max_rows, 0, 2**30),
        "seed": check_integer("seed", seed, 0, 2**63 - 1),
    }
    temperature = check_number("temperature", temperature, 0.1, 10)
    if not isinstance(notice, str):
        raise LexselError(f"notice must be a string, not {notice!r:.80}")
    if dim % DIM_MULTIPLE:
        raise LexselError(f"dim must be a multiple of {DIM_MULTIPLE}, not {dim}")
    corpora = list_corpora(corpora)
    inputs = [
        as_list(paths) for paths in (dictionaries, lemmas, examples, source_text, target_text)
    ]
    dictionaries, lemmas, examples, source_text, target_text = inputs
    for path in chain(*inputs):
        check_readable(path)

    # Every file is read before the long stages, so that a fault in one costs no time.
    reader = ParallelReader(source_lang, target_lang, encoding, thread_count(threads), progress)
    text = read_corpora(reader, corpora, weights)
    entries = [read_dictionary(path, source_lang, target_lang, encoding) for path in dictionaries]
    lemma_table = [row for path in lemmas for row in read_lemmas(path, encoding)]
    labelled = [example for path in examples for example in read_examples(path, encoding)]
    all_source = add_files(reader, text.source, source_text)
    all_target = add_files(reader, text.target, target_text)

    linked = _link_words(text, reader.threads, progress)
    Stage(progress, "Choosing candidates")
    source = Language(source_lang, all_source)
    target = Language(target_lang, all_target, lemma_table)
    lexicon, links = build_lexicon(linked, source, target, entries)

    vectors_of = partial(_train_vectors, Settings(dim=dim, seed=seed), reader.threads, progress)
    data = TrainingData(
        lexicon=lexicon,
        source_language=source,
        target_language=target,
        links=links,
        examples=cache(partial(label_examples, lexicon, labelled)),
        glosses=cache(partial(label_glosses, lexicon, chain(*entries))),
        source_vectors=cache(partial(vectors_of, all_source)),
        target_vectors=cache(partial(vectors_of, all_target)),
        max_rows=max_rows,
        temperature=temperature,
        threads=reader.threads,
        seed=seed,
        progress=progress,
        count_options=count_options or CountOptions(),
    )
    scorers = {name: METHODS[name](data) for name in dict.fromkeys(names)}
    settings["sentence_pairs"] = len(text.source)
    sources = tuple(file_names(chain(corpora, *inputs)))
    description = settings, text.skipped(), sources, notice
    return Model(Contents(source_lang, target_lang, lexicon, scorers, *description))


def _link_words(text: ParallelText, threads: int, progress: Progress | None) -> LinkedText:
    """Aligns the text, and keeps each source word's surest link."""
    links = align_corpora(
        text.source.folded(), text.target.folded(), threads=threads, progress=progress
    )
    sentences = np.repeat(np.arange(len(text.source)), np.diff(links.offsets))
    words = text.source.offsets[sentences] + links.source
    is_surest = ranks_within(words, links.probability) == 0
    keep = is_surest & (links.probability >= LEAST_LINK_PROBABILITY)
    return LinkedText(
        text.source,
        text.target,
        sentences[keep],
        links.source[keep].astype(np.int64),
        links.target[keep].astype(np.int64),
        text.sentence_corpora,
        text.corpus_weights,
    )


def _train_vectors(
    settings: Settings, threads: int, progress: Progress | None, text: Corpus
) -> Vectors:
    text = text.folded()
    if np.diff(text.offsets).max() < 2:  # A word list has no contexts.
        words = list(text.vocabulary)[:VECTOR_WORDS]
        return Vectors(words, np.zeros((len(words), settings.dim), np.float32))
    if len(text.tokens) < SMALL_TEXT_TOKENS:
        settings = replace(settings, min_count=1, sample=0)
    vectors = fit_vectors(text, settings, threads=threads, progress=progress)
    return Vectors(vectors.words[:VECTOR_WORDS], vectors.matrix[:VECTOR_WORDS])
