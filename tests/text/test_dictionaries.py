import pytest

from lexsel import LexselError
from lexsel.text.dictionaries import DictionaryRow, read_dictionary, read_examples
from lexsel.text.parts_of_speech import NOUN, VERB

ROWS = [DictionaryRow("bank", "orilla", NOUN), DictionaryRow("take off", "despegar, irse", VERB)]


def read(tmp_path, text):
    (tmp_path / "words").write_bytes(text.encode())
    return read_dictionary(tmp_path / "words", "en", "es-MX")


@pytest.mark.parametrize(
    "text",
    [
        "source\ttarget\tpos\nbank\torilla\tn\ntake off\tdespegar, irse\tv\n",
        '\ufeffSource,Target,POS\r\nbank,orilla,n\r\ntake off,"despegar, irse",v',
        "My terms;;\n;;\npos;Spanish;English\nNoun;orilla;bank\n\n;;\nv.;despegar, irse;take off\n",
        'sep=,\n"en", "es-MX", "pos"\n"bank", "orilla", "n"\n"take  off", "despegar, irse", "v"\n',
        'My terms\n\n bank \torilla\tn\nuntranslated\t\t\ntake off\t"despegar, irse"\tv\n',
        '"id, old",es_ES,English (US),pos\nT1,orilla,bank,n.f.\nT2,"despegar, irse",take off,vi',
        "Spanish term;English term;pos\norilla;bank;nf\ndespegar, irse;take off;v\n",
        "Source;Inglés;es-ES;es_MX;pos\nIATE;bank;ribera;orilla;s.f.\n;take off;;despegar, irse;v",
        "No;SPA;ENG;pos\n1;orilla;bank;n\n2;despegar, irse;take off;v",
        "Target language;Source language;pos\norilla;bank;n\ndespegar, irse;take off;v",
        '"bank"\t"orilla"\t"n"\n"take off"\t"despegar, irse"\t"v"',
        "bank;orilla;n\ntake off;despegar, irse;v\n",
    ],
)
def test_a_dictionary_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == ROWS


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "is empty"),
        ("a\tb\rc\td\r", "bare carriage returns"),
        ("source;target;count\na;b;1.500\n", "line 2: the count '1.500'"),
        ("en,es-ES,es-AR\na,b,c\n", "'es-ES' and 'es-AR' could both be the column target"),
        ("Castellano,English\nbanco,bank\n", "'English' seems to head a column"),
        ("source,target\na,b,c\n", "put a cell that holds ',' in quotation marks"),
        ('a\tb\t"a note\nof two lines"\n', "line 2: .* save the table as CSV"),
        ("source,target\n", "is empty"),
        ("source,target\nbank,\n", "no row with both"),
        ("bank orilla\n", "line 1: expected the columns source, target"),
        ("source,target\na,b\nbank;orilla\n", "line 3: expected the columns"),
        ('source,target\n"bank,orilla\na,b\n', "line 3: unexpected end"),
        ("source,target,count\na,b,many\n", "line 2: the count 'many'"),
    ],
)
def test_a_bad_dictionary_is_explained(tmp_path, text, problem):
    with pytest.raises(LexselError, match=problem):
        read(tmp_path, text)


def test_entries_that_look_like_headings_or_labels(tmp_path):
    assert read(tmp_path, "English,inglés\n") == [DictionaryRow("English", "inglés")]
    assert read(tmp_path, "in,en,a small word\n") == [DictionaryRow("in", "en")]


def test_a_language_code_that_also_heads_row_numbers(tmp_path):
    (tmp_path / "words").write_text("id,English,translation\n1,dog,anjing\n")
    assert read_dictionary(tmp_path / "words", "en", "id") == [DictionaryRow("dog", "anjing")]


def test_examples_keep_their_quotes_and_check_their_spans(tmp_path):
    path = tmp_path / "examples"
    path.write_text('sentence\tstart\tend\ttargets\n"A bank"\t3\t7\ta|b\nshort\t3\t9\ta\n')
    examples = read_examples(path)
    assert next(examples) == ('"A bank"', 3, 7, ("a", "b"))
    with pytest.raises(LexselError, match="line 3: start '3' and end '9'"):
        next(examples)


def test_examples_lose_a_spreadsheets_quotes(tmp_path):
    path = tmp_path / "examples"
    path.write_text('sentence\tstart\tend\ttargets\n"Yes, ""the bank"""\t10\t14\ta\n')
    assert next(read_examples(path)).sentence == 'Yes, "the bank"'
