"""Word classes as their users see them."""

from collections.abc import Iterator, Mapping

from lexsel.errors import LexselError
from lexsel.files import StrPath, create_binary


class WordClasses(Mapping[str, str]):
    """Maps each word, most frequent first, to the bit string of its class.

    The bits are the way down a binary tree, so classes that share a prefix are alike.
    `mutual_information` is in bits, between the classes of neighbours in the training text.
    """

    def __init__(
        self, paths: dict[str, str], counts: dict[str, int], mutual_information: float
    ) -> None:
        self._paths = paths
        self.counts = counts
        self.mutual_information = mutual_information

    def __getitem__(self, word: str) -> str:
        return self._paths[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def save(self, path: StrPath) -> None:
        """Writes brown-cluster's `paths` format: bit string, word and count, between tabs."""
        with create_binary(path) as stream:
            for word in sorted(self, key=self.__getitem__):
                if not set(word).isdisjoint("\t\r\n"):
                    raise LexselError(f"{path} cannot hold {word!r}: it has a tab or a line end")
                line = f"{self[word]}\t{word}\t{self.counts[word]}\n"
                stream.write(line.encode(errors="backslashreplace"))

    def __repr__(self) -> str:
        return f"<WordClasses: {len(self):,} words in {len(set(self.values())):,} classes>"
