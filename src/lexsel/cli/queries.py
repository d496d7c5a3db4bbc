"""What `lexsel translate` and `lexsel gloss` share: the model, the input and the output."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import TYPE_CHECKING

from lexsel.cli.options import add_encoding
from lexsel.errors import encoding_option
from lexsel.files import ENCODING, read_blocks
from lexsel.model.results import Translation

if TYPE_CHECKING:
    from lexsel.model.model import Model


def add_query_arguments(parser: ArgumentParser, k: int) -> None:
    parser.add_argument("--model", metavar="FILE", help="default: the English-Spanish starter")
    parser.add_argument(
        "--glossary", metavar="FILE", help="a table of terms that override the model"
    )
    parser.add_argument("--glossary-encoding", default=ENCODING, metavar="NAME")
    parser.add_argument("-k", type=int, default=k, help=f"translations to show (default: {k})")
    parser.add_argument("--method", metavar="NAME", help="one of those that `lexsel info` lists")
    parser.add_argument(
        "--min-probability", type=float, default=0.0, metavar="P", help="hide less likely answers"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each input")
    add_encoding(parser)


def open_model(arguments: Namespace) -> "Model":
    from lexsel.model.model import load  # Not needed for --help.

    model = load(arguments.model)
    if arguments.glossary is None:
        return model
    with encoding_option("--glossary-encoding"):
        return model.with_glossary(arguments.glossary, encoding=arguments.glossary_encoding)


def input_batches(given: list[str], encoding: str) -> Iterator[list[str]]:
    """The arguments, or else the lines of standard input as they arrive."""
    if given and given != ["-"]:
        yield given
        return
    for block in read_blocks("-", encoding, eager=True):
        yield block.replace("\r\n", "\n").split("\n")[:-1]


def json_translations(translations: list[Translation]) -> str:
    """Spelled out here, since making dictionaries for `json` takes longer than translating."""
    items = [f'{{"word": {json_text(word)}, "probability": {p:.6f}}}' for word, p in translations]
    return f"[{', '.join(items)}]"


def json_text(text: str) -> str:
    """A JSON string that is readable, unless it could then drive a terminal."""
    return encode_basestring(text) if text.isprintable() else encode_basestring_ascii(text)
