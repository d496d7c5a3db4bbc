"""The training pipeline: text, links, lexicon, and then each method."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from lexsel.context._tables import MAX_DIM
from lexsel.context.counts.options import CountOptions
from lexsel.context.methods import METHODS
from lexsel.context.tables import DIM_MULTIPLE, Scorer
from lexsel.context.training_data import TrainingData
from lexsel.errors import (
    LexselError,
    as_list,
    check_choice,
    check_integer,
    check_number,
    encoding_option,
)
from lexsel.files import ENCODING, Paths, StrPath, check_readable
from lexsel.lexicon.building import LabelledLexicon, build_lexicon
from lexsel.lexicon.occurrences import label_examples, label_glosses
from lexsel.model.contents import Contents
from lexsel.model.inputs import file_names, list_corpora, read_corpora
from lexsel.model.model import Model
from lexsel.model.preparation import link_words, word_vectors
from lexsel.model.stages import Stages
from lexsel.model.vocabularies import add_text, limit_words
from lexsel.progress import Progress
from lexsel.text.dictionaries import read_dictionary, read_examples, read_lemmas
from lexsel.text.language import LEMMATIZER, Language
from lexsel.text.language_codes import check_language
from lexsel.text.parallel_text import ParallelReader, ParallelSource
from lexsel.text.reading import TextReader
from lexsel.vectors.settings import Settings
from lexsel.workspace import Workspace

if TYPE_CHECKING:
    from distributed import Client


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
    table_encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: StrPath | None = None,
    client: "Client | None" = None,
    seed: int = 1,
    progress: Progress | None = None,
) -> Model:
    """Trains a model from parallel text. docs/training.md describes each input.

    The first of `methods` is the model's default, and "prior" is always among them. With a
    `work_dir`, a run takes up the stages that an earlier one finished; see docs/scaling.md.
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
    workspace = Workspace(threads, memory, work_dir, client, progress)
    reader = TextReader(workspace, encoding)
    text = read_corpora(ParallelReader(source_lang, target_lang, reader), corpora, weights)
    tables = table_encoding or encoding
    with encoding_option("for tables, table_encoding (--table-encoding)"):
        entries = [read_dictionary(path, source_lang, target_lang, tables) for path in dictionaries]
        lemma_table = [row for path in lemmas for row in read_lemmas(path, tables)]
        labelled = [example for path in examples for example in read_examples(path, tables)]
    more_source, more_target = (reader.corpus(map(Path, paths)) for paths in inputs[-2:])

    # Keys are of the whole text, so that a run with less memory can take up one with more.
    stages = Stages(workspace)
    source_key, target_key = stages.key(text.source), stages.key(text.target)
    text = limit_words(text, list(chain(*entries)), workspace)
    linked = link_words(text, stages, source_key + target_key)

    source_key, target_key = (
        stages.key(source_key, more_source),
        stages.key(target_key, more_target),
    )
    all_source = add_text(text.source, more_source, workspace)
    all_target = add_text(text.target, more_target, workspace)
    source = Language(source_lang, all_source)
    target = Language(target_lang, all_target, lemma_table)
    corpus_key = stages.key(source_key, target_key, text.corpus_ends, text.corpus_weights)
    key = stages.key(corpus_key, source_lang, target_lang, entries, lemma_table, LEMMATIZER)
    build = partial(build_lexicon, linked, source, target, entries, workspace)
    built = stages.run("lexicon", key + stages.checksum("links"), LabelledLexicon, build)

    vectors_of = partial(word_vectors, Settings(dim=dim, seed=seed), stages)
    data = TrainingData(
        lexicon=built.lexicon,
        source_language=source,
        target_language=target,
        links=built.links,
        examples=cache(partial(label_examples, built.lexicon, labelled)),
        glosses=cache(partial(label_glosses, built.lexicon, chain(*entries))),
        source_vectors=cache(partial(vectors_of, "source-vectors", source_key, all_source)),
        target_vectors=cache(partial(vectors_of, "target-vectors", target_key, all_target)),
        max_rows=max_rows,
        temperature=temperature,
        seed=seed,
        workspace=workspace,
        count_options=count_options or CountOptions(),
    )
    key = stages.key(
        stages.checksum("lexicon"), labelled, settings, temperature, data.count_options
    )
    scorers = {
        name: stages.run(name, key, Scorer, partial(METHODS[name], data))
        for name in dict.fromkeys(names)
    }
    settings["sentence_pairs"] = len(text.source)
    sources = tuple(file_names(chain(corpora, *inputs)))
    description = settings, text.skipped(), sources, notice
    return Model(Contents(source_lang, target_lang, built.lexicon, scorers, *description))
