import gzip

import pytest

import lexsel
from tests.alignment.planted import planted

TEXT = planted(300, words=40)


def spelt(links):
    return "".join(" ".join(f"{i}-{j}" for i, j in pair) + "\n" for pair in links)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def files(write):
    return write("source", "\n".join(TEXT.source)), write("target", "\n".join(TEXT.target))


def test_both_input_formats_give_the_library_s_links(cli, files, write):
    lines = (f"{s} ||| {t}\r\n" for s, t in zip(TEXT.source, TEXT.target, strict=True))
    joined = write("joined", "\ufeff" + "".join(lines))
    assert cli("align", *files).out == cli("align", joined).out == spelt(lexsel.align(*files))


def test_probabilities(cli, files):
    links = lexsel.align(*files, threshold=0.01)
    lines = cli("align", *files, "--probabilities", "--threshold", 0.01).out.splitlines()
    assert len(lines) == len(links)
    for n, line in enumerate(lines):
        assert line == " ".join(f"{i}-{j}:{p:.3f}" for (i, j), p in links.probabilities(n).items())


def test_a_saved_aligner_repeats_its_links(cli, files, tmp_path):
    first = cli("align", *files, "--save", tmp_path / "saved", "--method", "union")
    options = ["--method", "union", "-o", tmp_path / "out.gz", "--lexicon", tmp_path / "words"]
    cli("align", *files, "--model", tmp_path / "saved", *options)
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()).decode() == first.out
    assert (tmp_path / "words").read_text(encoding="utf-8").startswith("source\ttarget\tcount")


def test_empty_sides_keep_their_lines_and_get_one_summary(cli, write):
    result = cli("align", write("joined", "dog ||| perro\n ||| gato\n\nsun ||| sol\n"))
    assert result.out == "0-0\n\n\n0-0\n"
    assert result.err.count("\n") == 1
    assert "2 of 4" in result.err


@pytest.mark.parametrize("line", ["a ||| b ||| c", "a|||b", "a\tb"])
def test_a_line_needs_exactly_one_separator(cli, write, line):
    result = cli("align", write("joined", f"a ||| b\n{line}\n"))
    assert (result.status, result.out) == (1, "")
    assert "joined, line 2" in result.err


def test_in_two_files_the_separator_is_a_word(cli, write):
    result = cli("align", write("source", "a ||| b\n"), write("target", "a ||| b\n"))
    assert result.out == "0-0 1-1 2-2\n"


def test_unequal_line_counts_leave_the_output_alone(cli, write):
    output = write("out", "earlier")
    result = cli("align", write("source", "a\nb\nc\n"), write("target", "a\nb\n"), "-o", output)
    assert (result.status, output.read_text()) == (1, "earlier")
    assert "has 3 lines" in result.err
    assert "has 2" in result.err


@pytest.mark.parametrize("stray", ["\r", "\x0b", "\x0c", "\x1c", "\x85", "\u2028", "\0"])
def test_a_stray_control_character_shifts_no_pair(cli, write, stray):
    two = cli("align", write("source", f"a{stray}b\nc d\n"), write("target", "a\nc d\n"))
    one = cli("align", write("joined", f"a{stray}b ||| a\nc d ||| c d\n"))
    assert one.out == two.out
    assert one.out.split("\n")[1:] == ["0-0 1-1", ""]


def test_an_empty_file_is_an_error(cli, write):
    assert "is empty" in cli("align", write("joined", "")).err


def test_an_output_never_replaces_an_input(cli, files):
    assert "named twice" in cli("align", *files, "-o", files[1]).err
    assert "named twice" in cli("align", *files, "--tokens", files[1]).err
    assert files[1].read_text(encoding="utf-8") == "\n".join(TEXT.target)


def test_raw_text_comes_back_as_the_tokens_that_the_links_count(cli, write, tmp_path):
    joined = write("joined", "Tom, Ann. ||| Tom, Ann.\n")
    result = cli("align", joined, "--no-tokenized", "--tokens", tmp_path / "tokens")
    assert (tmp_path / "tokens").read_text() == "Tom , Ann . ||| Tom , Ann .\n"
    assert result.out == "0-0 1-1 2-2 3-3\n"


def test_gold_links_score_the_last_pairs(cli, files, write):
    gold = write("gold", spelt(lexsel.align(*files, attach=False)[-3:]))
    result = cli("align", *files, "--no-attach", "--gold", gold)
    assert "error rate 0.00%" in result.err
    assert "last 3 pairs" in result.err


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ("0-99\n", "line 1"),
        ("0-0\n" * 301, "301 lines"),
        ("0-0\n\n", "line 2"),
        ("0-0\r1-1\r", "CR alone"),
    ],
)
def test_gold_links_for_other_text_are_refused(cli, files, write, gold, message):
    result = cli("align", *files, "--gold", write("gold", gold))
    assert (result.status, result.out) == (1, "")
    assert message in result.err
