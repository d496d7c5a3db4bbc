from collections.abc import Iterable

METHODS: tuple[str, ...]

def symmetrize(
    forward: Iterable[tuple[int, int]], reverse: Iterable[tuple[int, int]], method: str
) -> list[tuple[int, int]]: ...
