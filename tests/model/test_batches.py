import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from lexsel import LexselError

SENTENCES = ["fish by the wet bank", None, "the rich bank", "a zzz", "a heron"]
WORDS = ["bank", "bank", None, "zzz", "heron"]
COLUMNS = {
    "objects": lambda values: pd.Series(values, dtype=object, index=range(len(values), 0, -1)),
    "strings": lambda values: pd.Series(values, dtype="string"),
    "categories": lambda values: pd.Series(values, dtype="category"),
    "backed by Arrow": lambda values: pd.Series(values, dtype=pd.ArrowDtype(pa.string())),
    "Arrow": pa.array,
    "chunked": lambda values: pa.chunked_array([values[:2], values[2:]], pa.string()),
    "dictionary": lambda values: pa.array(values).dictionary_encode(),
}


@pytest.fixture
def expected(model):
    pairs = zip(SENTENCES, WORDS, strict=True)
    return [model.translate(*pair, k=2) if all(pair) else [] for pair in pairs]


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_columns_with_missing_cells(model, expected, column):
    pos = column([None, "n", None, None, "n"])
    assert model.translate_batch(column(SENTENCES), column(WORDS), k=2, pos=pos) == expected


@pytest.mark.parametrize("column", [pa.array, pd.Series, np.array])
def test_a_column_of_spans(model, column):
    answers = model.translate_batch(np.array(["wet bank", "a dog"]), column([(4, 8), (2, 5)]), k=1)
    assert [answer[0].word for answer in answers] == ["orilla", "perro"]


def test_arrays_hold_what_lists_do(model, expected):
    copies = 1000  # More than one chunk.
    words, probabilities = model.translate_batch(
        SENTENCES * copies, WORDS * copies, k=2, strict=False, as_arrays=True
    )
    padded = [(answers + [(None, 0)] * 2)[:2] for answers in expected] * copies
    assert words.tolist() == [[word for word, _ in row] for row in padded]
    assert probabilities.tolist() == [[share for _, share in row] for row in padded]
    assert model.translate_batch([], [], k=3, as_arrays=True).words.shape == (0, 3)


def test_arrays_have_a_glossarys_words(model):
    custom = model.with_glossary({"dog": "can"})
    assert custom.translate_batch(["dog"], ["dog"], k=1, as_arrays=True).words.tolist() == [["can"]]


def test_what_is_no_column_is_refused(model):
    for sentences in "a dog", None:
        with pytest.raises(LexselError, match="a batch takes lists or columns"):
            model.translate_batch(sentences, ["dog"])


def test_only_a_strict_batch_needs_each_word_in_its_sentence(model):
    columns = pd.Series(["a dog", "a cat"]), pd.Series(["dog", "dog"])
    assert list(map(len, model.translate_batch(*columns, k=1, strict=False))) == [1, 0]
    assert model.translate_batch([np.nan], ["dog"], strict=False) == [[]]
    with pytest.raises(LexselError, match="item 1: 'dog' is not"):
        model.translate_batch(*columns)
