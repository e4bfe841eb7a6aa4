"""`index --add` against indexing afresh."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from colloc_fast import (
    CollocError,
    Dictionary,
    Edition,
    Settings,
    index_inputs,
    parse_text,
    read_corpus,
    sketch,
)
from colloc_fast.corpus.parse import run, texts
from colloc_fast.corpus.reading import read
from colloc_fast.indexing import splicing, updating
from colloc_fast.sketching.storing import is_complete
from tests.cli.running import colloc
from tests.corpus.samples import contents, documents, row

SENTENCES = [
    f"{who}は{count}個の{what}を{verb}。"
    for who in ("兄", "先生")
    for count in (2, 15)
    for what in ("箱", "りんご")
    for verb in ("買った", "わけた", "分けた")
] + ["……。"]


@pytest.fixture(autouse=True)
def parsed(tmp_path, monkeypatch):
    """The Japanese passages that reach the parser."""
    monkeypatch.chdir(tmp_path)
    seen, parse = [], run.parse_batch

    def watched(model, passages):
        seen.extend(passage for passage in passages if not passage.isascii())
        return parse(model, passages)

    monkeypatch.setattr(run, "parse_batch", watched)
    return seen


def write(name, *sentences):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(sentences), "utf-8")


def assert_as_afresh(paths, **options):
    index_inputs(paths, "afresh.colloc", **options)
    assert contents(read_corpus("a.colloc")) == contents(read_corpus("afresh.colloc"))


@pytest.mark.parametrize(
    "options", [{}, {"dedupe": True}, {"where": "document!=1.txt"}, {"open": "NUM"}], ids=str
)
def test_random_changes_give_what_indexing_afresh_does(options, monkeypatch):
    random = Random(str(options))
    monkeypatch.setattr(splicing, "SENTENCES_AT_ONCE", 5)

    def text():
        return "".join([random.choice(SENTENCES[:-1]), *random.choices(SENTENCES, k=3)])

    rows = [text() for _ in range(3)]
    for round in range(4):
        for _ in range(2):
            write(f"texts/{random.randrange(4)}.txt", text())
        Path(f"texts/{random.randrange(8)}.txt").unlink(missing_ok=True)
        rows.insert(random.randrange(len(rows)), text())
        write("texts/2.jsonl", *(json.dumps({"text": row, "size": len(row)}) for row in rows))
        index_inputs("texts", "a.colloc", add=True, **({} if round else options))
        assert_as_afresh("texts", **options)


@pytest.fixture
def opened(monkeypatch):
    """The files that are read again."""
    seen = []
    for module, name in (texts, "read_records"), (read, "small_block"):

        def watched(file, *rest, real=getattr(module, name), **options):  # noqa: B008
            seen.append(file)
            return real(file, *rest, **options)

        monkeypatch.setattr(module, name, watched)
    return seen


@pytest.mark.parametrize("seed", range(3))
def test_unchanged_files_are_not_read_and_every_look_up_is_as_afresh(seed, opened, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(splicing, "LONG_RUN", 3)
    monkeypatch.setattr(updating, "LARGE_INDEX", 0)
    monkeypatch.setattr(updating, "SMALL_CHANGE", 10)

    def change(name):
        lines = ["".join(random.choices(SENTENCES[:-1], k=3)), SENTENCES[-1], SENTENCES[seed]]
        random.shuffle(lines)
        write("new.jsonl", *(json.dumps({"text": line}) for line in lines))
        if name.endswith(".conllu"):
            Path(name).parent.mkdir(exist_ok=True)
            parse_text(Path("new.jsonl").replace(Path(name).stem + ".jsonl"), name)
        else:
            write(name, Path("new.jsonl").read_text())
        return name

    def answers(name):
        corpus = read_corpus(name)
        dictionary = Dictionary(corpus)
        rows = [list(dictionary.entries()), dictionary.lookup("箱", "分ける", "を").rows()]
        found = repr([*rows, *(list(sketch(corpus, word)) for word in ("箱", "わける", "買う"))])
        corpus.columns.file.close()  # or Windows would not replace it
        return found

    names = [f"{kind}/{n}.{kind}" for kind in ("conllu", "jsonl") for n in "abcde"]
    for name in names[1:4] + names[6:9]:
        change(name)
    index_inputs(["conllu", "jsonl"], "a.colloc")
    for _ in range(3):
        changed, gone = random.sample(names, 2)
        if len(os.listdir(Path(gone).parent)) > 1:
            Path(gone).unlink(missing_ok=True)
        change(changed)
        opened.clear()
        assert index_inputs("jsonl", "a.colloc", add=True).is_unfinished
        assert [*map(Path, opened)] == [Path(changed)]
        assert_as_afresh(["conllu", "jsonl"])
        assert answers("a.colloc") == answers("afresh.colloc")
    assert not index_inputs("jsonl", "a.colloc", add=True).is_unfinished
    finished = read_corpus("a.colloc")
    assert is_complete(finished)
    finished.columns.file.close()
    written = os.stat("a.colloc").st_mtime_ns
    assert index_inputs("jsonl", "a.colloc", add=True).reused
    assert os.stat("a.colloc").st_mtime_ns == written


@pytest.mark.parametrize(
    "files",
    [
        {"b.jsonl": json.dumps({"text": SENTENCES[1], "url": "https://example.com/"})},
        {"b.png": "\0" * 9},
        {"b.txt": SENTENCES[-1]},
    ],
    ids=["a namesake", "no text", "no words"],
)
def test_a_new_file_is_judged_with_the_others(files):
    write("texts/a.jsonl", json.dumps({"text": SENTENCES[0], "url": "https://example.com/"}))
    index_inputs("texts", "a.colloc")
    for name, text in [*files.items(), ("c.txt", SENTENCES[2])]:
        write(f"texts/{name}", text)
        index_inputs("texts", "a.colloc", add=True)
        assert_as_afresh("texts")


def test_columns_come_back_when_the_file_that_lacked_them_goes():
    cabocha = "* 0 -1D 0/0 0.0\n箱\t名詞,一般,*,*,*,*,箱,ハコ,ハコ\nEOS\n"
    os.mkdir("trees")
    write("texts/a.txt", SENTENCES[0])
    parse_text("texts", "trees/b.conllu")
    for paths in ["trees", "texts"], ["trees"]:
        write("trees/a.cabocha", cabocha)
        index_inputs(paths, "a.colloc")
        os.remove("trees/a.cabocha")
        assert "sentences; bunsetsu" in repr(index_inputs(paths, "a.colloc", add=True))
        assert_as_afresh(paths)


def test_files_whose_names_read_alike_are_told_apart():
    for name, copies in ("\u00e9", 2), ("e\u0301", 1), ("z", 1):
        sentence = row(1, "Owls", 2) + row(2, "hoot", 0)
        write(f"trees/{name}.conllu", *[sentence] * copies)
        index_inputs("trees", "a.colloc", add=True)
        assert_as_afresh("trees")


def test_documents_that_were_renamed_get_their_names_back():
    for name in "ab":
        write(f"trees/{name}.conllu", "# newdoc id = doc", row(1, name, 2) + row(2, "hoot", 0))
    index_inputs("trees", "a.colloc")
    os.remove("trees/a.conllu")
    index_inputs("trees", "a.colloc", add=True)
    assert_as_afresh("trees")


def test_only_new_and_changed_documents_are_parsed(parsed):
    for number in range(3):
        write(f"texts/{number}.txt", SENTENCES[number], SENTENCES[-1])
    index_inputs("texts", "a.colloc")
    write("texts/0.txt", SENTENCES[5])
    write("more/0.txt", SENTENCES[6])
    parsed.clear()
    assert index_inputs(["texts/0.txt", "more"], "a.colloc", add=True).reused == 2
    assert parsed == SENTENCES[5:7]
    assert_as_afresh(["texts", "more"])


def test_a_change_to_a_sentence_of_symbols_is_seen():
    for symbols in "😀😀", "😢", "$":
        write("texts/a.txt", SENTENCES[0], "", symbols)
        index_inputs("texts", "a.colloc", add=True)
        assert_as_afresh("texts")


def test_other_terms_parse_everything_again():
    write("texts/a.txt", "機械学習を使う。")
    write("terms.txt", "機械学習")
    index_inputs("texts", "a.colloc")
    index_inputs("texts", "a.colloc", add=True, terms="terms.txt")
    assert_as_afresh("texts", terms="terms.txt")
    assert read_corpus("a.colloc").reading.built_with == ("--terms terms.txt",)
    index_inputs("texts", "a.colloc", terms=["機械学習"])
    assert index_inputs("texts", "a.colloc", add=True).reused == 1


def test_the_documents_of_an_input_that_is_gone_stay():
    write("may/a.txt", *SENTENCES[:3])
    write("may/b.txt", *SENTENCES[3:6])
    index_inputs("may", "a.colloc")
    shutil.rmtree("may")
    write("june/a.txt", *SENTENCES[:2], SENTENCES[7])  # a new version
    write("june/b.txt", SENTENCES[8])  # only a namesake
    for _ in range(2):
        index_inputs("june", "a.colloc", add=True)
        corpus = read_corpus("a.colloc")
        assert corpus.strings("text").tolist() == [SENTENCES[n] for n in (3, 4, 5, 0, 1, 7, 8)]
        assert [*dict.fromkeys(documents(corpus))] == ["b.txt (earlier)", "a.txt", "b.txt"]
        corpus.columns.file.close()  # or Windows would not replace it
    with pytest.raises(CollocError, match="name all the inputs"):
        index_inputs("june", "a.colloc", add=True, open="NUM")


@pytest.mark.parametrize("june", ["june", "june/b.txt"])
def test_a_rewritten_document_is_replaced_though_another_input_is_gone(june):
    write("may/a.txt", SENTENCES[0])
    write("june/b.txt", SENTENCES[1])
    index_inputs(["may", june], "a.colloc")
    shutil.rmtree("may")
    write("june/b.txt", SENTENCES[2])
    index_inputs(june, "a.colloc", add=True)
    assert read_corpus("a.colloc").strings("text").tolist() == [SENTENCES[0], SENTENCES[2]]


def test_parsed_files_are_added_to_an_earlier_release_s_index():
    shutil.copy(Path(__file__).parent / "version-2" / "words.colloc", "a.colloc")
    write("new.conllu", row(1, "Owls", 2) + row(2, "hoot", 0))
    for _ in range(2):
        index_inputs("new.conllu", "a.colloc", add=True)
        assert read_corpus("a.colloc").strings("text").tolist() == ["Cafés open", "Owls hoot"]


def test_the_command_says_what_it_kept_and_took_out():
    for name in "ab":
        write(f"texts/{name}.txt", SENTENCES[ord(name) % 9])
    index_inputs("texts", "a.colloc", dedupe=True)
    os.remove("texts/b.txt")
    said = colloc("index", "texts", "-o", "a.colloc", "--add").stderr
    assert "Took out 1 document that the inputs now lack: b.txt" in said
    assert "Kept the parses of 1 unchanged document" in said
    assert "(index, bunsetsu, --dedupe)" in colloc("count", "箱", "a.colloc").stderr


def test_a_folder_may_hold_its_index_and_its_tables(monkeypatch):
    write("texts/a.txt", SENTENCES[0])
    write("texts/terms.txt", "りんご箱")
    write("texts/about.csv", "document,text", "a.txt,兄の話")
    monkeypatch.chdir("texts")
    index_inputs(".", "a.colloc", terms="terms.txt", metadata="about.csv")
    write("b.txt", SENTENCES[1])
    corpus = read_corpus("a.colloc")
    for ending in "xml", "html", "zip":
        Edition(Dictionary(corpus, Settings(min_count=1))).write(f"out.{ending}")
    corpus.columns.file.close()  # or Windows would not replace it
    write("review.csv", "text,uses,query", "箱を買う,3,(買う(箱))")
    said = colloc("index", ".", "-o", "a.colloc", "--add").stderr
    assert "from 2 sentences (documents, bunsetsu)" in said
    os.remove("about.csv")
    with pytest.raises(CollocError, match=r"made with about\.csv"):
        index_inputs(".", "a.colloc", add=True)


def test_an_index_that_is_moved_does_not_take_in_its_new_folder():
    write("texts/a.txt", SENTENCES[0])
    write("diary.txt", SENTENCES[1])
    index_inputs("texts", "texts/a.colloc")
    os.rename("texts/a.colloc", "a.colloc")
    os.rename("texts", "renamed")
    assert index_inputs("renamed", "a.colloc", add=True).dropped == ()
    assert_as_afresh("renamed")


KILLED = """
import os, sys
from colloc_fast import index_inputs
from colloc_fast.corpus.index.arrays import ArrayWriter

left, write = int(sys.argv[1]), ArrayWriter.write

def write_or_die(*arguments):
    global left
    write(*arguments)
    if not (left := left - 1):
        os._exit(9)

ArrayWriter.write = write_or_die
index_inputs("new.conllu", "a.colloc", add=True)
"""


def test_a_killed_update_leaves_the_old_index():
    write("old.conllu", row(1, "Owls", 2) + row(2, "hoot", 0))
    write("new.conllu", row(1, "Larks", 2) + row(2, "sing", 0))
    index_inputs("old.conllu", "a.colloc")
    before, random, arrays = Path("a.colloc").read_bytes(), Random(2), 0
    while (
        subprocess.run(
            [sys.executable, "-c", KILLED, str(arrays := arrays + random.randint(20, 60))]
        ).returncode
        == 9
    ):
        assert Path("a.colloc").read_bytes() == before
    assert arrays > 100
    assert sorted(os.listdir()) == ["a.colloc", "new.conllu", "old.conllu"]
    assert_as_afresh(["old.conllu", "new.conllu"])


def test_an_index_names_no_folder_above_its_inputs(tmp_path):
    write("trees/a.conllu", row(1, "Owls", 2) + row(2, "hoot", 0))
    write("texts/a.txt", SENTENCES[0])
    for folder in "trees", "texts":
        index_inputs(folder, "a.colloc")
        data = Path("a.colloc").read_bytes()
        assert not any(own.name.encode() in data for own in (tmp_path, tmp_path.parent))
