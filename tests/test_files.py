import pytest

from lexsel import LexselError
from lexsel.files import check_writable, create_binary, read_lines, replacing

SUFFIXES = [".gz", ".bz2", ".xz", ".zst"]


@pytest.mark.parametrize("suffix", ["", *SUFFIXES])
def test_compressed_files_open_like_plain_ones(tmp_path, suffix):
    path = tmp_path / f"text{suffix}"
    with create_binary(path) as stream:
        stream.write("\ufeffuno\r\n\nniño".encode())
    assert list(read_lines(path)) == ["uno", "", "niño"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: data[:12] + data[20:]])
def test_a_damaged_archive_is_named(tmp_path, suffix, damage):
    path = tmp_path / f"text{suffix}"
    with create_binary(path) as stream:
        stream.write(str(list(range(2000))).encode())
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(LexselError, match=f"text{suffix}"):
        list(read_lines(path))


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 3), ("utf-16", 1)])
def test_the_wrong_encoding_names_the_line_and_the_option(tmp_path, encoding, line):
    path = tmp_path / "text"
    path.write_text("a\nb\nniño\n", encoding)
    with pytest.raises(LexselError, match=f"line {line}: .* encoding option"):
        list(read_lines(path))
    assert list(read_lines(path, encoding)) == ["a", "b", "niño"]


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def write_half(path):
        with replacing(path) as temporary:
            temporary.write_text("half")
            raise KeyboardInterrupt

    path = tmp_path / "out"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_half(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_replacing_keeps_permissions_and_links(tmp_path):
    private, link = tmp_path / "private", tmp_path / "link"
    private.touch(0o600)
    link.symlink_to(private)
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_unwritable_path_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere/out"):
        check_writable(tmp_path / "nowhere" / "out")
    with pytest.raises(IsADirectoryError):
        check_writable(tmp_path)


def test_an_open_descriptor_is_appended_to_and_never_replaced(tmp_path):
    with (tmp_path / "log").open("ab", buffering=0) as log:
        log.write(b"earlier ")
        with create_binary(f"/dev/fd/{log.fileno()}") as stream:
            stream.write(b"later")
    assert (tmp_path / "log").read_text() == "earlier later"
