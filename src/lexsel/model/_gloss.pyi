from lexsel.model._query import Translator
from lexsel.model.results import Gloss

def gloss_text(
    translator: Translator, text: str, k: int, min_probability: float
) -> list[Gloss]: ...
