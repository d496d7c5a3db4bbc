"""Saves charts. matplotlib is an extra, so it is checked before any long work."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lexsel.errors import LexselError, check_choice
from lexsel.files import StrPath, check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (".svg", ".png", ".pdf")


def check_plot(path: StrPath) -> None:
    check_choice("a plot's suffix", Path(path).suffix.lower(), SUFFIXES)
    if find_spec("matplotlib") is None:
        raise LexselError("plots need matplotlib: pip install 'lexsel[plot]'")
    check_writable(path)


def save_plot(figure: "Figure", path: StrPath) -> None:
    with replacing(path) as temporary:
        figure.savefig(temporary)
