from lexsel.model._query import Translator
from lexsel.model.results import Influence

def find_influences(
    translator: Translator, text: str, word: str | tuple[int, int], pos: str | None
) -> list[Influence]: ...
