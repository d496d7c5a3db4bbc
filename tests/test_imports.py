"""Imports point one way."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "src" / "lexsel"
LAYERS = ["text", "vectors", "alignment", "lexicon", "context", "model", "evaluation", "cli"]
ENTRY_POINTS = {SOURCE / "__init__.py", SOURCE / "__main__.py"}


@pytest.mark.parametrize("layer", ["", *LAYERS])
def test_no_layer_imports_a_later_one(layer):
    later = LAYERS[LAYERS.index(layer) + 1 :] if layer else LAYERS
    paths = (SOURCE / layer).rglob("*.p[yx]*") if layer else SOURCE.glob("*.p[yx]*")
    sources = [path for path in paths if path.parent.name != "__pycache__"]
    assert sources
    for path in set(sources) - ENTRY_POINTS:
        imported = re.findall(
            r"(?:from|import) lexsel(?:\.| import )(\w+)", path.read_text("utf-8")
        )
        assert not set(imported) & set(later), path
