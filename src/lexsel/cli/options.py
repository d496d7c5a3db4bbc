"""Options that several commands share."""

from argparse import ArgumentParser

from lexsel.files import ENCODING


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: one for each core")


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", default=ENCODING, help="of the input (default: UTF-8)")


def add_quiet(parser: ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
