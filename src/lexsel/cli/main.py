"""The `lexsel` command: picks a subcommand, and turns errors into one line."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from lexsel import LexselError, __version__
from lexsel.cli.display import note

# Each is a module beside this one, with add_arguments(parser) and run(arguments).
COMMANDS = {
    "translate": "translate a word in its sentence",
    "gloss": "translate every content word of a text",
    "train": "train a model from parallel text",
    "evaluate": "compare a model's methods on held-out text",
    "vectors": "train, search, convert and evaluate word vectors",
    "align": "link the words of parallel text",
    "semeval": "run and score the cross-lingual SemEval tasks",
    "classes": "group words into Brown classes, with bit-string paths",
    "info": "describe a model, and the kernels in use",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"lexsel: warning: {message}")
            arguments = _parser(chosen=words[0] if words else "").parse_args(words)
            arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (LexselError, OSError, MemoryError, UnicodeEncodeError) as error:
        note(f"lexsel: error: {_describe(error)}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lexsel", description="Picks the translation of a word that fits its sentence."
    )
    parser.add_argument("--version", action="version", version=f"lexsel {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:  # Importing the others would only slow the start.
            module = import_module(f"lexsel.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error) or "out of memory"
