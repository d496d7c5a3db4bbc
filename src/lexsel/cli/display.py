"""What commands show: tables and notes with users' text kept inert, and progress bars."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from lexsel.progress import Progress

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {code: chr(code).encode("unicode_escape").decode() for code in _CONTROLS}


def printable(text: str) -> str:
    """Spells out the characters that could drive a terminal, or that UTF-8 cannot hold."""
    if text.isprintable():
        return text
    return text.translate(_ESCAPES).encode(errors="backslashreplace").decode()


def note(message: str) -> None:
    """Tells the user something without disturbing standard output."""
    print(printable(message), file=sys.stderr)


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Lines of padded columns; `align` has "<" or ">" for each."""
    if not "".join(map("".join, rows)).isprintable():
        rows = [[printable(cell) for cell in row] for row in rows]
    line = _line_format(align, *[max(map(len, column)) for column in zip(*rows, strict=True)])
    return "\n".join([(line % tuple(row)).rstrip() for row in rows])


@lru_cache(maxsize=4096)
def _line_format(align: str, *widths: int) -> str:
    signs = ("-" if side == "<" else "" for side in align)
    return "  ".join(f"%{sign}{width}s" for sign, width in zip(signs, widths, strict=False))


@contextmanager
def progress_bars(quiet: bool) -> Iterator[Progress | None]:
    """Draws a bar for each stage on standard error, if that is a terminal."""
    if quiet or not sys.stderr.isatty():
        yield None
        return

    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as display:

        def finish_last_bar() -> None:
            for task in display.tasks[-1:]:
                display.update(task.id, total=1, completed=1)

        def report(stage: str, done: int, total: int | None) -> None:
            if not display.tasks or display.tasks[-1].description != stage:
                finish_last_bar()
                display.add_task(stage, total=total)
            display.update(display.task_ids[-1], completed=done, total=total)

        yield report
        finish_last_bar()
