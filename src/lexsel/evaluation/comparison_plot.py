"""Draws a comparison of methods. It needs matplotlib, which is an extra."""

import numpy as np
from matplotlib.figure import Figure

from lexsel.evaluation.comparison import Comparison


def plot_comparison(comparison: Comparison) -> Figure:
    """Bars for each band of contexts: the bits that each method saves, with intervals."""
    results = [result for result in comparison.results if result.method != comparison.baseline]
    bands = {result.seen: result.words for result in results}
    methods = list(dict.fromkeys(result.method for result in results))
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    axes = figure.subplots()
    width = 0.8 / max(len(methods), 1)
    for number, method in enumerate(methods):
        own = [result for result in results if result.method == method]
        axes.bar(
            np.arange(len(bands)) + (number - (len(methods) - 1) / 2) * width,
            [result.saved for result in own],
            width,
            yerr=[result.margin or 0 for result in own],
            error_kw={"linewidth": 0.8},
            label=method.replace("$", r"\$"),
        )
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set_xticks(
        range(len(bands)), [f"{seen}\n{words:,} words" for seen, words in bands.items()]
    )
    axes.set_xlabel("times that the word was seen after the same word")
    axes.set_ylabel(f"bits a word saved against {comparison.baseline}")
    axes.spines[["top", "right"]].set_visible(False)
    if methods:
        figure.legend(loc="outside right upper", frameon=False)
    return figure
