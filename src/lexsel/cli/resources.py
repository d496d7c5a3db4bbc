"""The options that say what a training command may use."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from lexsel.cli.display import note, progress_bars
from lexsel.cli.options import add_quiet, add_threads
from lexsel.errors import LexselError

if TYPE_CHECKING:
    from distributed import Client


def add_resources(parser: ArgumentParser) -> None:
    add_threads(parser)
    add = parser.add_argument
    add("--memory", metavar="SIZE", help="such as 2G (default: half of the machine's)")
    add("--work-dir", metavar="FOLDER", help="for what outgrows memory (default: a temporary one)")
    add("--scheduler", metavar="ADDRESS", help="count on this Dask cluster")
    add_quiet(parser)


@contextmanager
def resources(arguments: Namespace) -> Iterator[dict[str, Any]]:
    """Yields the keywords that `Workspace` and every training call take."""
    with ExitStack() as stack:
        address = arguments.scheduler
        client = stack.enter_context(_connect(address)) if address else None
        if not arguments.quiet:
            stack.enter_context(_showing_log())
        yield {
            "threads": arguments.threads,
            "memory": arguments.memory,
            "work_dir": arguments.work_dir,
            "client": client,
            "progress": stack.enter_context(progress_bars(arguments.quiet)),
        }


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise LexselError("--scheduler needs Dask: pip install 'lexsel[cluster]'") from None
    try:
        return Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise LexselError(f"no Dask scheduler answers at {address}: {error}") from None


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(f"lexsel: {record.getMessage()}")


@contextmanager
def _showing_log() -> Iterator[None]:
    log, handler = logging.getLogger("lexsel"), _Notes()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
