"""The training pipeline: text, links, lexicon, and then each method."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from lexsel.context._tables import MAX_DIM
from lexsel.context.counts.options import CountOptions
from lexsel.context.methods import METHODS
from lexsel.context.tables import DIM_MULTIPLE, Scorer
from lexsel.context.training_data import MethodOptions
from lexsel.errors import LexselError, as_list, check_choice, check_integer, check_number
from lexsel.files import ENCODING, Paths, StrPath
from lexsel.model.contents import Contents
from lexsel.model.inputs import Files, file_names, list_corpora, read_inputs
from lexsel.model.model import Model
from lexsel.model.preparation import prepare
from lexsel.model.stages import Stages
from lexsel.progress import Progress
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
    files = Files(*map(as_list, (dictionaries, lemmas, examples, source_text, target_text)))
    workspace = Workspace(threads, memory, work_dir, client, progress)
    reader = ParallelReader(source_lang, target_lang, TextReader(workspace, encoding))
    inputs = read_inputs(reader, corpora, weights, files, table_encoding or encoding)

    stages = Stages(workspace)
    options = MethodOptions(max_rows, temperature, seed, count_options or CountOptions())
    data = prepare(inputs, Settings(dim=dim, seed=seed), options, stages)
    key = stages.key(stages.checksum("lexicon"), inputs.examples, dim, options)
    scorers = {
        name: stages.run(name, key, Scorer, partial(METHODS[name], data))
        for name in dict.fromkeys(names)
    }
    settings["sentence_pairs"] = len(inputs.text.source)
    description = settings, inputs.text.skipped(), file_names(chain(corpora, *files)), notice
    return Model(Contents(source_lang, target_lang, data.lexicon, scorers, *description))
