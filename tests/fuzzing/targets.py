"""What the fuzzer feeds. Each target takes any bytes, and may raise only `LexselError`."""

import json
import struct
import warnings
from functools import cache
from pathlib import Path

import numpy as np

import lexsel
from lexsel.alignment._symmetrize import METHODS
from lexsel.alignment.aligner import FORMAT as ALIGNER
from lexsel.model.contents import FORMAT as MODEL
from lexsel.text._tokenizer import fold, normalize, token_spans, tokenize
from lexsel.text.reading import encode_block
from lexsel.vectors.formats import FORMATS, OWN_FORMAT

STORED = Path(__file__).parent.parent / "stored"
SENTENCE = "The wet banks take off, a point of view by the river: widget heron loan zzz."

EDIT = struct.Struct("<BHIq")  # How, which array or leaf, where, and a value.
DTYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
LEAVES = [None, True, "", [], {}, 0.5, -1e300, float("nan"), 2**31, 2**64, "model.lexicon.targets"]


def tokenizer(data, path):
    encoding = ("utf-8", "latin-1", "utf-16-le", "utf-32-le")[len(data) % 4]
    try:
        text = data.decode(encoding, "surrogatepass")
    except UnicodeError:
        text = data.decode(encoding, "replace")
    spans = token_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert tokenize(text) == [fold(text[start:end]) for start, end in spans]
    normalize(text)
    for tokenized in False, True:
        assert len(encode_block(text + "\n", tokenized)[0]) == text.count("\n") + 1
    model = _glossing_model()
    for word, start, end, _ in model.gloss(text):
        assert text[start:end] == word
    middle = len(text) // 2
    model.translate_batch([text] * 2, [text[middle:], (middle, len(text))], strict=False)
    model.explain(text, text[:middle])


def vector_file(data, path):
    choice = len(data) % 8
    if choice == 7:
        _write_edited(OWN_FORMAT, "vectors", data, path)
    else:
        path.write_bytes(data)
    with warnings.catch_warnings(action="ignore"):
        vectors = lexsel.Vectors.load(path, FORMATS[choice] if choice < len(FORMATS) else None)
    assert np.isfinite(vectors.matrix).all()
    vectors.score(vectors.words[:3], vectors.words[-3:])


def model_file(data, path):
    _write_edited(MODEL, "model", data, path)
    model = lexsel.load(path)
    for method in model.methods:
        for gloss in model.gloss(SENTENCE, method=method):
            assert all(0 <= share <= 1.001 for _, share in gloss.translations)
        model.explain(SENTENCE, "banks", pos="n", method=method)
        model.translate(SENTENCE, "banks", method=method, candidates=["perro", "orillas"])
    model.with_glossary({"bank": "ribera"}).translate_batch([SENTENCE], ["banks"], as_arrays=True)


def aligner_file(data, path):
    _write_edited(ALIGNER, "aligner", data, path)
    aligner = lexsel.Aligner.load(path)
    for method in METHODS:
        found = aligner.probabilities(
            "the river dog dog zzz .", "el perro río zzz .", method=method
        )
        assert all(i < 6 and j < 5 and 0 <= share <= 1 for (i, j), share in found.items())


TARGETS = {target.__name__: target for target in (tokenizer, vector_file, model_file, aligner_file)}


@cache
def _glossing_model():
    return lexsel.load(STORED / "model-1.lexsel")


@cache
def _stored(file_format, kind):
    with file_format.open(STORED / f"{kind}-1.lexsel") as (arrays, metadata):
        return dict(arrays), json.dumps(metadata)


def _write_edited(file_format, kind, data, path):
    """Reads `data` as edits to a stored file. Most come before the checksum, and so get past it."""
    arrays, metadata = _stored(file_format, kind)
    arrays, root, names = dict(arrays), [json.loads(metadata)], sorted(arrays)
    edits = list(EDIT.iter_unpack(data[: len(data) - len(data) % EDIT.size]))
    for how, which, where, value in edits:
        if how < 192:
            name = names[which % len(names)]
            arrays[name] = _edited(arrays[name], how % 8, where, value)
        elif how < 240:
            slots = list(_slots(root))
            parent, key = slots[which % len(slots)]
            choices = [
                value % 300 - 2,
                value,
                LEAVES[value % len(LEAVES)],
                names[value % len(names)],
            ]
            parent[key] = json.loads(json.dumps(choices[how % 4]))
    file_format.save(path, arrays, root[0])
    for how, _, where, value in edits:
        if how >= 240:
            content = bytearray(path.read_bytes())
            content[where % len(content)] = value % 256
            path.write_bytes(content)


def _edited(array, how, where, value):
    if how == 0:
        return np.resize(array, (max(len(array) + value % 7 - 3, 0), *array.shape[1:]))
    if how == 1:
        return np.resize(array, [value % 5, where % 70][: 1 + where % 2])
    array = array.copy()
    with np.errstate(all="ignore"):
        if how == 2:
            return array.astype(DTYPES[value % len(DTYPES)])
        flat = array.reshape(-1)
        places = slice(None) if how == 3 else slice(where % (len(flat) or 1), None, 2**40)
        if how == 4:
            flat[places] += np.array(value % 5 - 2).astype(array.dtype)
        else:
            flat[places] = np.frombuffer(struct.pack("<q", value), array.dtype)[0]
    return array


def _slots(node):
    """Each (container, key) in a tree of JSON."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _slots(node[key])
