"""Every saved form of a corpus reads as the plain one does."""

import gzip
import io
import zipfile

import pytest

from lexsel import LexselError
from lexsel.text.parallel_text import ParallelReader
from lexsel.text.reading import TextReader

PAIRS = [("Yes, the bank", "Sí, el banco"), ("a dog", ""), ('say "sun"', 'di "sol"')]
READER = ParallelReader("en", "es", TextReader())

TMX = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="ES-mx"><seg>Sí, <hi>el <!-- note -->banco</hi></seg></tuv>
    <tuv xml:lang="de"><seg>Ja</seg></tuv>
    <tuv xml:lang="en-US"><note>no</note>
    <seg>Yes, the <bpt i="1">&lt;b></bpt>b<ept i="1">&lt;/b></ept>ank</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>a dog</seg></tuv></tu>
<tu><tuv lang="EN"><seg>say<ph>{{1}}</ph>"sun"</seg></tuv>
    <tuv lang="ES"><seg>di "sol"</seg></tuv></tu>
</body></tmx>"""

PO = r"""msgid ""
msgstr "Language: es_ES\n"

msgid "Yes, the _bank"
msgstr "Sí, "
"el b_anco"

#, fuzzy
msgid "a dog"
msgstr "un gato"

msgid "say \"sun\""
msgstr "di \"sol\""

#~ msgid "old"
#~ msgstr "viejo"
"""


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return stream.getvalue()


def lines(separator):
    return "".join(f"{source}{separator}{target}\n" for source, target in PAIRS)


SIDES = ["\n".join(side) for side in zip(*PAIRS, strict=True)]
OPUS = {"README": "", "B.en-es.es": SIDES[1], "B.en-es.en": SIDES[0], "__MACOSX/._B.en-es.en": ""}
FILES = {
    "a.tsv": lines("\t"),
    "a.txt": lines("\t").replace("\n", "\tCC BY\r\n"),
    "quoted.tsv": 'Yes, the bank\t"Sí,\tel banco"\na dog\t\n"say ""sun"""\t"di ""sol"""\n',
    "joined": lines(" ||| "),
    "a.csv": 'Title\nid,Spanish,English\n1,"Sí, el banco","Yes, the bank"\n2,,a dog\n\n'
    '3,"di ""sol""","say\n""sun"""\n',
    "a.tmx": TMX.format("UTF-8"),
    "wide.TMX": TMX.format("UTF-16").encode("utf-16"),
    "a.tmx.gz": gzip.compress(TMX.format("UTF-8").encode()),
    "a.po": "\ufeff" + PO.replace("\n", "\r\n"),
    "en-es.txt.zip": zipped(OPUS),
}


def read(source, reader=READER):
    return [[side.sentence(n) for n in range(len(side))] for side in reader.read(source)]


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_files(tmp_path, name):
    assert read(saved(tmp_path, name, FILES[name])) == read(PAIRS)


@pytest.mark.parametrize("name", ["a.csv", "a.tmx", "a.po", "en-es.txt.zip"])
def test_files_that_name_their_languages_read_in_either_direction(tmp_path, name):
    backward = ParallelReader("es", "en", TextReader())
    assert read(saved(tmp_path, name, FILES[name]), backward) == read(PAIRS)[::-1]


def test_a_sentences_own_quotes_and_commas_stay(tmp_path):
    pairs = [('"Yes, sir"', '"Sí, señor"'), ("No, sir", ""), ('"Go, now', '"Vete')]
    assert read(saved(tmp_path, "a.tsv", "\n".join(map("\t".join, pairs)))) == read(pairs)


def test_a_catalog_between_two_regions_keeps_names_whole(tmp_path):
    catalog = 'msgid ""\nmsgstr "Language: pt_BR\\n"\n\nmsgid "ecrã AT&T"\nmsgstr "tela AT&T"\n'
    sides = read(saved(tmp_path, "a.po", catalog), ParallelReader("pt-BR", "pt-PT", TextReader()))
    assert sides == read([("tela AT&T", "ecrã AT&T")])


def test_objects(tmp_path):
    expected = read(tuple(zip(*PAIRS, strict=True)))
    assert expected[0][0] == ["Yes", ",", "the", "bank"]
    assert read(iter(PAIRS)) == expected
    assert read([saved(tmp_path, str(n), side) for n, side in enumerate(SIDES)]) == expected
    assert read(PAIRS[:2]) == [side[:2] for side in expected]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.tmx", TMX.format("UTF-8")[:-20], "line 10: broken XML"),
        (
            "a.tmx",
            TMX.format("UTF-8").replace('"ES', '"fr'),
            "no unit in both .* de, en, en-US, fr",
        ),
        ("a.tmx", "<tmx>" + "<hi>" * 5000, "broken XML"),
        ("a.tmx", "", "broken XML"),
        ("a.po", PO.replace("es_ES", "fr"), "into fr, not es"),
        ("a.po", "msgid nonsense\nmore", "not a valid PO file"),
        ("a.po", PO.encode("latin-1"), "line 5: .* encoding option"),
        ("a.zip", zipped({"a.en": "a", "a.fr": "b"}), r"ends in \.es"),
        ("a.zip", zipped({"a.en": "a\nb", "a.es": "b"}), "has 2 lines but"),
        ("a.zip", zipped(OPUS)[:-30], "cannot be read as a zip"),
        ("a.csv", "Yes, the bank,Sí\n", "line 1: expected the columns"),
        ("a.tsv", "1\tdog\tperro\n2\tcat\tgato\n", "add a header"),
        ("a.tsv", "1.06\tdog\tperro\n1.05\tcat\tgato\n", "add a header"),
        ("a.en", "one side\nonly\n", "line 1: expected the columns"),
        ("a", "a ||| b ||| c\n", "line 1: expected one"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_bad_file_is_explained(tmp_path, name, content, problem):
    with pytest.raises(LexselError, match=problem):
        read(saved(tmp_path, name, content))


def test_no_external_entity_is_resolved(tmp_path):
    outside = saved(tmp_path, "outside", "outside words")
    declaration = f'[<!ENTITY x SYSTEM "{outside.as_uri()}">]'
    text = TMX.format("UTF-8").replace('SYSTEM "tmx14.dtd"', declaration).replace("a dog", "&x;")
    with pytest.raises(LexselError, match="broken XML: Entity 'x' not defined"):
        read(saved(tmp_path, "a.tmx", text))
