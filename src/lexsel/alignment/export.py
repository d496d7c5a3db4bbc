"""The aligner's table of word pairs, as TSV."""

import numpy as np

from lexsel.alignment.estimation import DISCOUNT
from lexsel.alignment.forms import Forms
from lexsel.alignment.parameters import Parameters
from lexsel.files import StrPath, create_binary

HEADER = "source\ttarget\tcount\tp_target_given_source\tp_source_given_target\n"

# Only words that were given in a list can hold these.
_SPACED = str.maketrans("\t\n\r", "   ")


def write_word_pairs(path: StrPath, forms: tuple[Forms, Forms], parameters: Parameters) -> None:
    """Writes the most frequent source word first, and its likeliest translation first."""
    pairs = np.stack([parameters.owners(), parameters.partners])
    source, target = np.where(pairs[0] % 2, pairs[::-1], pairs) // 2 - 1
    source_words, target_words = ([w.translate(_SPACED) for w in f.levels[0]] for f in forms)
    order = np.lexsort((target, -parameters.counts, source))
    order = order[source[order] < len(source_words)]  # The rest are stems.
    source, target, counts = source[order], target[order], parameters.counts[order] + DISCOUNT
    forward = counts / np.bincount(source, counts)[source]
    reverse = counts / np.bincount(target, counts)[target]

    columns = (column.tolist() for column in (source, target, counts, forward, reverse))
    with create_binary(path) as file:
        file.write(HEADER.encode())
        for i, j, count, there, back in zip(*columns, strict=True):
            line = f"{source_words[i]}\t{target_words[j]}\t{count:.2f}\t{there:.4g}\t{back:.4g}\n"
            file.write(line.encode(errors="backslashreplace"))
