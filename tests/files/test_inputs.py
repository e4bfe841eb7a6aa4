import bz2
import gzip
import lzma
import os
import subprocess
import sys

import pytest
from xopen import xopen

from colloc_fast.common.errors import InputError
from colloc_fast.files.inputs import find_inputs, open_text
from colloc_fast.files.streams import CHUNK_BYTES
from tests.systems import WINDOWS, needs_devices

JAPANESE = "表を見ると、ポイントは三つある。\n次の点が問題として挙げられる。\n"
ENGLISH = "They sell “soft” drinks such as café au lait, and it’s cheap.\n"


def compressed(kind, data, folder):
    if kind != "zst":
        return {"gz": gzip, "bz2": bz2, "xz": lzma}[kind].compress(data)
    with xopen(folder / "made.zst", "wb", threads=0) as file:
        file.write(data)
    return (folder / "made.zst").read_bytes()


@pytest.fixture
def read(tmp_path):
    def read(data, encoding=None):
        (tmp_path / "input").write_bytes(data)
        with open_text(tmp_path / "input", encoding) as file:
            return file.read()

    return read


def test_folders_give_their_visible_files_once_in_order(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("c", "a", "b/z", ".DS_Store", "Thumbs.db", "~$open.docx"):
        (tmp_path / name).touch()
    if not WINDOWS:
        (tmp_path / "b/up").symlink_to(tmp_path)
    found = find_inputs([tmp_path, tmp_path / "a", "-"])
    assert found == [*((tmp_path / name).as_posix() for name in ("a", "b/z", "c")), "-"]


def test_a_file_beside_its_own_compressed_copy_is_read_once(tmp_path, capsys):
    (tmp_path / "a").write_bytes(b"same")
    for name, kind, data in [("a", "gz", b"same"), ("a", "xz", b"other"), ("b", "gz", b"same")]:
        (tmp_path / f"{name}.{kind}").write_bytes(compressed(kind, data, tmp_path))
    assert find_inputs(tmp_path) == [(tmp_path / name).as_posix() for name in ("a", "a.xz", "b.gz")]
    [said] = capsys.readouterr().err.splitlines()
    assert "a.gz holds the same as" in said


def test_missing_inputs_are_named(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        find_inputs(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no files"):
        find_inputs(tmp_path)
    with pytest.raises(InputError, match="absent"):
        open_text(tmp_path / "absent")


@pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "zst"])
def test_archives_are_told_by_content(kind, tmp_path, read):
    archive = compressed(kind, JAPANESE.encode(), tmp_path)
    assert read(archive + archive) == JAPANESE * 2
    with pytest.raises(InputError, match="truncated"):
        read(archive[:-5])


def test_a_misleading_name_is_ignored(tmp_path):
    (tmp_path / "plain.gz").write_bytes(b"BZh is not bzip2")
    with open_text(tmp_path / "plain.gz") as file:
        assert file.read() == "BZh is not bzip2"


@pytest.mark.parametrize("path", ["-", pytest.param("/dev/stdin", marks=needs_devices)])
def test_pipes(path):
    code = f"from colloc_fast.files.inputs import *; print(open_text({path!r}).read(), end='')"
    done = subprocess.run(
        [sys.executable, "-c", code],
        input=gzip.compress(JAPANESE.encode("cp932")),
        capture_output=True,
        env={**os.environ, "PYTHONUTF8": "1"},
    )
    assert done.stdout.decode().splitlines() == JAPANESE.splitlines()


@pytest.mark.parametrize("times", [1, 20_000])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(JAPANESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "euc_jp", "cp932")]
    + [(JAPANESE, "iso2022_jp"), ("Съешь ещё этих мягких булок, да выпей чаю.\n", "cp1251")]
    + [("Wczoraj pojechaliśmy do Łodzi, gdzie zjedliśmy świetny obiad.\n", "cp1250")]
    + [("\x1b[32mcafé\x1b[0m\n", "utf-8")]
    + [(ENGLISH, name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32", "cp1252")],
)
def test_encodings_are_told_by_content(text, encoding, times, read):
    data = (text * times).replace("\n", "\r\n").encode(encoding)
    assert read(data) == read(data, encoding) == text * times


@pytest.mark.parametrize("line", ["Es ist „groß“.", "NESTLÉ’S.", "«\xa0Le café\xa0» ferme."])
def test_a_code_page_may_look_like_utf8_by_chance(line, read):
    text = ENGLISH * 2000 + line
    assert read(text.encode("cp1252")) == text


def test_a_long_ascii_opening_does_not_decide(read):
    text = "plain\n" * (CHUNK_BYTES // 3) + JAPANESE
    assert read(text.encode("euc_jp")) == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (ENGLISH.encode() * 2000 + ENGLISH.encode("cp1252"), "input:2001: "),
        (JAPANESE.encode() * 9 + b"\xff" + JAPANESE.encode(), "input:19: "),
        (ENGLISH.encode() + ENGLISH.encode("cp1252"), "input:2: "),
        (JAPANESE.encode()[:-2], "input:2: "),
        (JAPANESE.encode("cp932") * 9 + b"\x81 \n", "its encoding"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "image/png"),
        (bytes(range(256)) * 9, "binary"),
        (ENGLISH.encode("cp1252") * 2000 + ENGLISH.encode(), "input:2001: "),
        (ENGLISH.encode("cp1252") * 20_000 + JAPANESE.encode(), "input:20001: "),
        ("Znam już tę drogę.\n".encode() + b"It\x92s far.\n", "input:2: "),
    ],
    ids=range(10),
)
def test_text_is_never_garbled(data, message, read):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_unknown_encoding(name, read):
    with pytest.raises(InputError, match="unknown encoding"):
        read(b"text", name)
