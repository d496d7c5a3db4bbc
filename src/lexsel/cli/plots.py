"""Saves the charts of commands. matplotlib is an extra, so it is checked before any long work."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lexsel.errors import LexselError, check_choice
from lexsel.files import check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (".svg", ".png", ".pdf")


def check_plot(path: str) -> None:
    check_choice(f"the ending of {path}", Path(path).suffix.lower(), SUFFIXES)
    if find_spec("matplotlib") is None:
        raise LexselError("a plot needs matplotlib; install it with: pip install 'lexsel[plot]'")
    check_writable(path)


def save_plot(figure: "Figure", path: str) -> None:
    with replacing(path) as temporary:
        figure.savefig(temporary)
