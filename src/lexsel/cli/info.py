"""`lexsel info`."""

from argparse import ArgumentParser, Namespace

from lexsel import __version__, _simd
from lexsel.cli.display import table


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(arguments: Namespace) -> None:
    kernels = f"{_simd.active()} (this CPU runs {', '.join(_simd.available())})"
    print(table([("lexsel", __version__), ("kernels", kernels)], "<<"))
