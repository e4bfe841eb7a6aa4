import gzip
import io
import tarfile
import zipfile

import pytest

from colloc_fast import read_corpus
from colloc_fast.common.errors import InputError
from colloc_fast.files import archives
from colloc_fast.files.inputs import find_inputs, input_size, read_chunks

FILES = {"b.txt": b"bee", "a/z.txt.gz": gzip.compress(b"zed"), "__MACOSX/._b.txt": b"\0"}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, mode="w"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


PACKERS = {"x.zip": zipped, "x": tarred, "x.tgz": lambda files: tarred(files, "w:gz")}


def contents(path):
    return [
        (file.removeprefix(f"{path.as_posix()}/"), b"".join(read_chunks(file)))
        for file in find_inputs(path)
    ]


@pytest.mark.parametrize("outer", PACKERS)
@pytest.mark.parametrize("inner", PACKERS)
def test_an_archive_is_a_folder(tmp_path, outer, inner):
    (tmp_path / outer).write_bytes(PACKERS[outer]({inner: PACKERS[inner](FILES), "c": b"sea"}))
    assert contents(tmp_path / outer) == [
        ("c", b"sea"),
        (f"{inner}/a/z.txt.gz", b"zed"),
        (f"{inner}/b.txt", b"bee"),
    ]
    assert input_size(f"{tmp_path / outer}/{inner}/b.txt") == 3
    assert [path.name for path in tmp_path.iterdir()] == [outer]


@pytest.mark.parametrize("name", PACKERS)
def test_a_parsed_corpus_is_read_from_an_archive(tmp_path, name):
    files = {f"bank/{number}.txt": b"(a(b))\n" * number for number in range(1, 9)}
    (tmp_path / name).write_bytes(PACKERS[name](files))
    assert read_corpus(tmp_path / name, jobs=2).sentence_count == 36


def test_names_are_decoded_and_stay_inside(tmp_path):
    name = "資料/調査のまとめ.txt".encode("cp932")
    data = zipped({"n" * len(name): b"1", "../../up": b"2", "/etc/root": b"3"})
    (tmp_path / "x.zip").write_bytes(data.replace(b"n" * len(name), name))
    assert [name for name, _ in contents(tmp_path / "x.zip")] == [
        "__/__/up",
        "etc/root",
        "資料/調査のまとめ.txt",
    ]


@pytest.mark.parametrize("folder", [".", "x"])
def test_files_unpacked_beside_their_archive_are_read_once(tmp_path, folder, capsys):
    (tmp_path / "x.zip").write_bytes(zipped({"same": b"1", "edited": b"2"}))
    (tmp_path / folder).mkdir(exist_ok=True)
    (tmp_path / folder / "same").write_bytes(b"1")
    (tmp_path / folder / "edited").write_bytes(b"3")
    assert sorted(data for _, data in contents(tmp_path)) == [b"1", b"2", b"3"]
    assert "x.zip holds 1 file also found unpacked" in capsys.readouterr().err


def encrypted():
    data = bytearray(zipped(FILES))
    data[data.index(b"PK\1\2") + 8] |= 1
    return data


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("x.zip", zipped(FILES)[:-30], "truncated"),
        ("x.tar", tarred(FILES)[:1100], "truncated"),
        ("x.tgz", tarred(FILES, "w:gz")[:-20], "truncated"),
        ("x.zip", encrypted(), "encrypted"),
        ("x.zip", zipped({}), "holds no files"),
        ("x.zip", zipped({"a": zipped({"b": zipped({"c": zipped(FILES)})})}), "3 deep"),
        ("x.zip", zipped({"a": bytes(1 << 22)}), "past the limit"),
        ("x.tgz", tarred({"a": bytes(1 << 22)}, "w:gz"), "past the limit"),
        ("x.zip", zipped(dict.fromkeys("abcd", zipped({"a": bytes(1 << 19)}))), "past the limit"),
    ],
    ids=range(9),
)
def test_an_unreadable_archive_names_the_cause(tmp_path, monkeypatch, name, data, cause):
    monkeypatch.setattr(archives, "MAX_EXPANDED_BYTES", 1 << 20)
    (tmp_path / name).write_bytes(data)
    (tmp_path / "sound").touch()
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        find_inputs(tmp_path)
    failures = []
    assert find_inputs(tmp_path, failures) == [(tmp_path / "sound").as_posix()]
    assert cause in failures[0]
